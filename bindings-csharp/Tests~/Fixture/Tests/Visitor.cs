using System;
using System.Buffers;
using System.Collections.Generic;
using System.Threading.Tasks;
using TH1_Logic.Net;
using UnityStubs;

namespace Instep.Tests
{
    /// <summary>
    /// A member with no game, who can send any bytes. The game's singletons allow one player to a process, so it stays
    /// in step by copying the host's records.
    /// </summary>
    internal sealed class Visitor : ITurnGame
    {
        private static readonly List<Visitor> All = new();

        public Visitor(string name)
        {
            Peer = new Peer(Config(name));
            _ = new TurnLoop(Peer, this);
            All.Add(this);
        }

        public static MemoryNetwork Network { get; private set; }

        public Peer Peer { get; }

        public List<LoadCause> Loads { get; } = new();

        public Turn Turn => default;

        /// <summary>Starts the game on a simulated network, where a frame takes 20 ms.</summary>
        public static void LaunchGame()
        {
            All.Clear();
            Player.Launch(() =>
            {
                Network.Advance(TimeSpan.FromMilliseconds(20));
                All.ForEach(visitor => visitor.Peer.Update());
            });
            Network = new MemoryNetwork(1, new NetworkConditions { Delay = TimeSpan.FromMilliseconds(30) });
            LobbyManager.Instance.Init(Config("Ann"));
            Engine.Log.Clear();
        }

        public static Visitor Join(string name)
        {
            var visitor = new Visitor(name);
            Finish(visitor.Peer.Lobby.JoinAsync(Player.Room.GetRoomCode()));
            return visitor;
        }

        public static void Finish(Task task)
        {
            Player.Until("a visitor has its answer", () => task.IsCompleted);
            task.GetAwaiter().GetResult();
        }

        public static Refusal RefusalOf(Task<Outcome> request)
        {
            Finish(request);
            Assert.Equal(request.Result.Rejection, request.Result.IsApplied ? Rejection.None : Rejection.ByGame);
            return (Refusal)request.Result.GameCode;
        }

        public bool IsLegal(GameAction action, out uint gameCode) => (gameCode = 0) != 0;

        public void Execute(GameAction action)
        {
        }

        public void Present(GameAction action)
        {
        }

        public void WriteState(Store store, bool everything)
        {
            Store hosts = LobbyManager.Instance.Peer.Store;
            foreach (string table in everything ? Array.Empty<string>() : hosts.GetTables())
            {
                foreach (ulong id in hosts.GetIds(table))
                {
                    if (hosts.ReadAt(Peer.Match.Info.Value.Applied + 1, table, id) is byte[] content)
                    {
                        store.Write(table, id, content);
                    }
                }
            }
        }

        public void LoadState(Store store, LoadCause cause) => Loads.Add(cause);

        public Owed NextOwed(Match match, IBufferWriter<byte> action) => Owed.Nothing;

        private static PeerConfig Config(string name)
        {
            PeerConfig config = GameHooks.NewConfig();
            (config.Platform, config.Network, config.PlayerName) = (Platform.Memory, Network, name);
            return config;
        }
    }
}
