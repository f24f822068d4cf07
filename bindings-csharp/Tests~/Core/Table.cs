using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Instep.Tests
{
    /// <summary>Players on a simulated network. The first is the host.</summary>
    internal sealed class Table : IDisposable
    {
        private static readonly TimeSpan Frame = TimeSpan.FromMilliseconds(20);

        public MemoryNetwork Network { get; } = new(seed: 5, new NetworkConditions { Delay = Frame });

        public List<Player> Players { get; } = new();

        public Player Host => Players[0];

        public Player Guest => Players[1];

        private IEnumerable<Player> Live => Players.Where(player => !player.Peer.IsDisposed);

        public static Table InLobby(int players = 2)
        {
            var table = new Table();
            table.Finish(table.Add().Peer.Lobby.CreateAsync());
            while (table.Players.Count < players)
            {
                table.Join(table.Add());
            }
            return table;
        }

        /// <summary>A match with a seat for each player, and then those of the AI.</summary>
        public static Table Playing(int players = 2, int ai = 0)
        {
            Table table = InLobby(players);
            table.Start(ai);
            return table;
        }

        public Player Add(Action<PeerConfig>? configure = null)
        {
            var config = new PeerConfig("tests") { Platform = Platform.Memory, Network = Network };
            config.PlayerName = $"玩家 {Players.Count}";
            configure?.Invoke(config);
            Players.Add(new Player(config));
            return Players[^1];
        }

        public void Join(Player player) =>
            Finish(player.Peer.Lobby.JoinAsync(Live.First(it => it.Peer.Lobby.IsHost).Peer.Lobby.GetInvite()));

        public void Start(int ai = 0)
        {
            ulong[] holders = Players.Select(player => player.Peer.Id).Concat(Enumerable.Repeat(Seat.AI, ai)).ToArray();
            Host.Seats = holders.Length;
            Host.Loop.Start(42, holders.Select((holder, seat) => new Seat((uint)seat, holder)).ToArray());
            Until(() => Players.All(player => player.Match.Phase == MatchPhase.Playing), "the start");
        }

        /// <summary>Has a player ask for a move of its seat, and lets everyone catch up.</summary>
        public Outcome Move(Player player, byte move, Waivers waivers = Waivers.None)
        {
            uint seat = player.Match.GetSeats().First(it => it.Holder == player.Peer.Id).Number;
            Outcome outcome = Finish(player.Match.ProposeAsync(seat, new[] { move }, waivers));
            Run(TimeSpan.FromMilliseconds(400));
            return outcome;
        }

        /// <summary>The host stirs, once a second.</summary>
        public void Stir(int times)
        {
            for (int time = 0; time < times; time++)
            {
                Run(TimeSpan.FromSeconds(1));
                Assert.True(Host.Loop.TryExecute(Host.ActiveSeat, new[] { Player.Stir }), "the host could not stir");
            }
        }

        /// <summary>The active seat resigns, unless one has, and the match ends.</summary>
        public void End()
        {
            Assert.True(Host.IsOver || Host.Loop.TryExecute(Host.ActiveSeat, new[] { Player.Resign }), "no resigning");
            Until(() => Live.All(player => player.Match.Phase == MatchPhase.None), "the end");
        }

        public void Crash(Player player)
        {
            Players.ForEach(other => Network.SetCut(player.Peer.Id, other.Peer.Id, other != player));
            player.Peer.Dispose();
            Players.ForEach(other => Network.SetCut(player.Peer.Id, other.Peer.Id, false));
        }

        public void Step()
        {
            Network.Advance(Frame);
            foreach (Player player in Live.ToArray())
            {
                player.Peer.Update();
            }
        }

        public void Run(TimeSpan time)
        {
            for (; time > TimeSpan.Zero; time -= Frame)
            {
                Step();
            }
        }

        public void Until(Func<bool> isDone, string what)
        {
            for (int frames = 0; !isDone(); frames++)
            {
                Assert.True(frames < 5000, $"gave up waiting for {what}");
                Step();
            }
        }

        public void Finish(Task task)
        {
            Until(() => task.IsCompleted, "a task");
            task.GetAwaiter().GetResult();
        }

        public T Finish<T>(Task<T> task)
        {
            Finish((Task)task);
            return task.Result;
        }

        public void AssertInStep()
        {
            Run(TimeSpan.FromSeconds(1));
            Assert.Equal(Live.Select(it => (it.Sum, it.TurnNumber, it.Match.Info!.Value.StateHash)).Distinct().Count(),
                1);
        }

        public void Dispose()
        {
            Players.ForEach(player => player.Peer.Dispose());
            Network.Dispose();
        }
    }
}
