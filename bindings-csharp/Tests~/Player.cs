using System;
using System.Collections.Generic;
using System.Text;

namespace Instep.Tests
{
    /// <summary>
    /// A peer and its game. The state is one number, into which an action stirs its bytes and a shared die.
    /// An empty action is illegal. Two seats take turns.
    /// </summary>
    internal sealed class Player : IDisposable
    {
        public const uint EmptyAction = 451;

        public Player(string name) =>
            Peer = new Peer(new PeerConfig("tests") { PlayerName = name, ListenAddress = "127.0.0.1:0", NoSearch = true });

        public Peer Peer { get; }

        public ulong Id => Peer.GetInfo().Id;

        public long State { get; set; }

        public bool FailsNextEntry { get; set; }

        /// <summary>The events that no test has awaited yet.</summary>
        public List<(PeerEvent Event, string Text)> Events { get; } = new();

        public void Dispose() => Peer.Dispose();

        public void WriteState() => Peer.Write("game", 0, BitConverter.GetBytes(State));

        public void Execute(ReadOnlySpan<byte> action)
        {
            State = State * 31 + BitConverter.ToInt32(Library.Hash(action)) + Peer.RandomRange(1, 7);
            WriteState();
        }

        public void CommitTurn()
        {
            ulong turnId = Peer.GetMatchInfo().TurnId + 1;
            Peer.Commit(stackalloc[] { (uint)(turnId % 2) }, turnId);
        }

        public void PlayFrame()
        {
            Peer.Update();
            while (Peer.TryNextEvent(out PeerEvent next, out ReadOnlySpan<byte> text))
            {
                Events.Add((next, Encoding.UTF8.GetString(text)));
                if (next.Kind == EventKind.Load)
                {
                    Load(next.Load);
                }
            }
            while (Peer.TryNextRequest(out _, out ReadOnlySpan<byte> action))
            {
                Answer(action);
            }
            while (Peer.TryNextEntry(out Entry entry, out ReadOnlySpan<byte> action))
            {
                Apply(entry, action);
            }
        }

        private void Load(ulong load)
        {
            Assert.True(Peer.TryRead("game", 0, out ReadOnlySpan<byte> record), "the store has no state");
            State = BitConverter.ToInt64(record);
            Peer.Loaded(load);
        }

        private void Answer(ReadOnlySpan<byte> action)
        {
            if (action.IsEmpty)
            {
                Peer.Reject(EmptyAction);
                return;
            }
            Peer.BeginRequest(action);
            Execute(action);
            CommitTurn();
        }

        private void Apply(Entry entry, ReadOnlySpan<byte> action)
        {
            if (FailsNextEntry)
            {
                FailsNextEntry = false;
                Peer.Failed();
                return;
            }
            if (entry.Kind == EntryKind.Action)
            {
                Execute(action);
            }
            Peer.Applied();
        }
    }
}
