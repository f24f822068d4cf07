using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Instep;
using Instep.Tests;

namespace Arena.Tests
{
    /// <summary>Players in a lobby on a bad link, each of whom steers by what is drawn.</summary>
    internal sealed class Table : Party<Game>
    {
        public static readonly Netcode[] Modes = { Netcode.Lockstep, Netcode.StateSync };

        private readonly Netcode netcode;
        private readonly List<string> troubles = new();

        public Table(Netcode netcode, int peers)
        {
            this.netcode = netcode;
            Network.SetConditions(new() { Delay = 3 * StepTime, Jitter = StepTime, LossPerMillion = 50_000 });
            Finish(Add().Peer.Lobby.CreateAsync(new LobbyOptions { LateJoin = true }));
            while (Players.Count < peers)
            {
                Join(Add());
            }
        }

        public DedicatedHost? Server { get; set; }

        /// <summary>What a player does with the controls. By default, it runs for the nearest gem.</summary>
        public Action<Game> Hands { get; set; } = Chase;

        public Game Add()
        {
            var peer = new Peer(new PeerConfig("arena") { Platform = Platform.Memory, Network = Network });
            peer.Faulted += fault => troubles.Add(fault.ToString());
            peer.Events.Desync += _ => troubles.Add("a desync");
            peer.Events.LoadDiffers += _ => troubles.Add("a load that differs");
            Players.Add(Game.Of(netcode, peer));
            return Players[^1];
        }

        public void UntilAll(MatchPhase phase) => Until(() => Live.All(it => it.Peer.Match.Phase == phase), $"{phase}");

        /// <summary>Plays to the end, where all must show the same scores and gems. Gives the scores.</summary>
        public int[] PlayOut()
        {
            UntilAll(MatchPhase.None);
            Assert.Equal(string.Join("\n", troubles), "");
            Assert.Equal(string.Join("\n", Live.Select(Describe).Distinct()), Describe(Guest));
            int[] scores = Guest.Fighters.Select(it => it.Score).ToArray();
            Assert.Equal(scores.Count(score => score >= Game.Goal), 1);
            return scores;
        }

        protected override Peer PeerOf(Game player) => player.Peer;

        protected override void Update(Game player)
        {
            player.Peer.Update();
            Server?.Update();
            Hands(player);
            player.Draw((float)StepTime.TotalSeconds);
        }

        private static string Describe(Game game) => string.Join(" ", game.Fighters.Select(it => $"{it.Score}")
            .Concat(game.Gems.Select(it => $"{it.Position}").OrderBy(it => it, StringComparer.Ordinal)));

        private static void Chase(Game game)
        {
            if (game.OwnSeat is uint seat && game.Gems.Count > 0)
            {
                Vector2 own = game.Fighters[(int)seat].Position;
                Vector2 way = game.Gems.Select(it => it.Position - own).OrderBy(it => it.Length()).First();
                game.Steer(Math.Sign((int)(2 * way.X)), Math.Sign((int)(2 * way.Y)), dashes: way.Length() > 6);
            }
        }
    }
}
