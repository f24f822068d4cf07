using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Instep;
using Instep.Tests;

namespace Arena.Tests
{
    internal static class MatchTests
    {
        private static readonly TimeSpan Second = TimeSpan.FromSeconds(1);

        public static void ThreePlayersTheAIAndALateSpectatorEndAlike() => Array.ForEach(Table.Modes, netcode =>
        {
            using var table = new Table(netcode, peers: 3);
            table.Host.Start(seed: 1);
            table.Run(3 * Second);
            table.Join(table.Add());
            table.UntilAll(MatchPhase.Playing);
            Assert.True(table.PlayOut().All(score => score > 0), "a seat took no gem");
            Assert.Equal(string.Join(",", table.Players.Select(it => it.OwnSeat)), "0,1,2,");
        });

        public static void ADedicatedHostWaitsForItsPlayersAndTakesNoSeat() => Array.ForEach(Table.Modes, netcode =>
        {
            using var table = new Table(netcode, peers: 2);
            table.Server = new DedicatedHost(table.Host, players: 2);
            table.Run(Second);
            Assert.Equal(table.Host.Peer.Match.Phase, MatchPhase.None);
            table.Join(table.Add());
            table.UntilAll(MatchPhase.Playing);
            Assert.Equal(string.Join(",", table.Players.Select(it => it.OwnSeat)), ",0,1");

            DedicatedHost server = table.Server;
            table.Server = null;
            Assert.True(table.PlayOut().Take(2).All(score => score > 0), "a player took no gem");
            table.Server = server;
            table.UntilAll(MatchPhase.Playing);
            Assert.True(table.Guest.Fighters.All(it => it.Score < Game.Goal), "the next match is decided already");
        });

        public static void InputThatMakesNoSenseGainsNothing() => Array.ForEach(Table.Modes, netcode =>
        {
            using Table table = Standing(netcode);
            Vector2 start = table.Host.Fighters[1].Position;
            foreach (byte[] input in new[] { Array.Empty<byte>(), new byte[1000], new byte[] { 128, 0 } })
            {
                Assert.True(table.Guest.Peer.Match.TrySendInput(1, input), "it was not sent");
            }
            table.Run(Second);
            Assert.True(start.X - table.Host.Fighters[1].Position.X is > 3 and < 6, "it did not go at the usual speed");
        });

        public static void InStateSyncOurFighterMovesBeforeTheHostKnowsAndOthersGlide()
        {
            using Table table = Standing(Netcode.StateSync);
            Vector2 start = table.Host.Fighters[1].Position;
            table.Hands = game => game.Steer(0, 1, dashes: false);
            table.Run(Second / 20);
            Assert.Equal(table.Host.Fighters[1].Position, start);
            Assert.True(table.Guest.Fighters[1].Position.Y > start.Y + 0.1f, "it waited for the host");
            AssertGlidesUpwards(table, seat: 1);
            AssertGlidesUpwards(table, seat: 0);
        }

        public static void InLockstepAFighterIsDrawnBetweenFrames()
        {
            using Table table = Standing(Netcode.Lockstep);
            table.Hands = game => game.Steer(0, 1, dashes: false);
            table.Run(Second / 2);
            AssertGlidesUpwards(table, seat: 0);
        }

        public static void ALockstepMatchOutlivesItsHostAndItsReplayPassesTheSyncTest()
        {
            using var table = new Table(Netcode.Lockstep, peers: 3);
            string path = Path.GetTempFileName();
            try
            {
                table.Guest.Peer.Recording.Start(path);
                table.Host.Start(seed: 2);
                table.Run(3 * Second);
                table.Crash(table.Host);
                _ = table.PlayOut();
                table.Guest.Peer.Recording.Stop();

                using Replay replay = Replay.OpenFile(path);
                var tester = (LockstepGame)table.Add();
                using SyncTestResult result = SyncTest.Run(tester.Peer, replay, () => tester);
                Assert.True(result.IsPassed && tester.IsOver, $"it stopped after {result.Steps} steps");
            }
            finally
            {
                File.Delete(path);
            }
        }

        private static Table Standing(Netcode netcode)
        {
            var table = new Table(netcode, peers: 2) { Hands = _ => { } };
            table.Host.Start(seed: 3);
            table.Run(2 * Second);
            return table;
        }

        /// <summary>On the guest's screen, which is drawn more often than the game is simulated.</summary>
        private static void AssertGlidesUpwards(Table table, int seat)
        {
            for (int step = 0; step < 30; step++)
            {
                float before = table.Guest.Fighters[seat].Position.Y;
                table.Step();
                float moved = table.Guest.Fighters[seat].Position.Y - before;
                Assert.True(moved is > 0 and < 0.3f, $"seat {seat} moved by {moved} in step {step}");
            }
        }
    }
}
