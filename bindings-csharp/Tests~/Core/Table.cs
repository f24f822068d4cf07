using System;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>Players of a match of turns.</summary>
    internal sealed class Table : Party<Player>
    {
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

        public void AssertInStep()
        {
            Run(TimeSpan.FromSeconds(1));
            Assert.Equal(Live.Select(it => (it.Sum, it.TurnNumber, it.Match.Info!.Value.StateHash)).Distinct().Count(),
                1);
        }

        protected override Peer PeerOf(Player player) => player.Peer;
    }
}
