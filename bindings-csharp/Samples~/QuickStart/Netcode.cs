#nullable enable
using System;
using System.Buffers;
using System.Linq;

namespace Instep.QuickStart
{
    internal sealed class Netcode : ITurnGame
    {
        private readonly Peer peer;
        private readonly TurnLoop loop;
        private readonly Action<Pig> show;
        private Pig game = Pig.For(1);

        public Netcode(Peer peer, Action<Pig> show)
        {
            (this.peer, this.show) = (peer, show);
            loop = new TurnLoop(peer, this);
        }

        // The host calls this. Each member gets a seat, and the AI gets the last.
        public void Start(ulong seed)
        {
            if (peer.Match.Phase != MatchPhase.None) return;
            ulong[] holders = peer.Lobby.GetMembers().Select(member => member.Id).Append(Seat.AI).ToArray();
            game = Pig.For(holders.Length);
            loop.Start(seed, holders.Select((holder, seat) => new Seat((uint)seat, holder)).ToArray());
        }

        // The player's input. It takes effect when it comes back to Execute, on every peer.
        public bool CanMove => peer.Match.CanAct(game.Player);
        public void Move(byte move) => peer.Match.TryPropose(game.Player, stackalloc[] { move });

        public Turn Turn => new Turn(game.Turn, game.Player);
        public bool IsLegal(GameAction action, out uint gameCode)
        {
            gameCode = 0;
            return action.Bytes.Length == 1 && game.Allows(action.Bytes[0]);
        }

        public void Execute(GameAction action) => game.Play(action.Bytes[0], peer.Random);
        public void Present(GameAction action) => show(game);
        public void LoadState(Store store, LoadCause cause) => show(game = Pig.Read(store.Read("game", 0)));

        public void WriteState(Store store, bool everything)
        {
            using RecordWriter record = store.Open("game", 0);
            game.Write(record); // Or MemoryPackSerializer.Serialize(record, game).
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action)
        {
            if (game.IsOver) return Owed.End;
            if (!match.IsAI(game.Player)) return Owed.Nothing;
            action.Write(stackalloc[] { game.Advise() });
            return Owed.Action(game.Player);
        }
    }
}
