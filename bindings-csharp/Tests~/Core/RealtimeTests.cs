using System;
using System.Collections.Generic;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>What holds in both real-time modes.</summary>
    internal static class RealtimeTests
    {
        private static readonly Netcode[] Both = { Netcode.Lockstep, Netcode.StateSync };

        public static void OnABadLinkEachTapCountsOnceAndTheLastHeldInputArrives() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            TimeSpan delay = TimeSpan.FromMilliseconds(40);
            race.Network.SetConditions(new() { Delay = delay, Jitter = delay, LossPerMillion = 100_000 });
            race.Play(21);
            race.End(race.Guest, 1);
            Assert.Equal((race.Guest.Taps[1], race.Guest.Speeds[1]), (21, 21));
            Assert.True(race.Guest.Places[2] < 0, "the AI did not play its seat");
            Assert.Equal((race.Guest.Timing.Netcode, race.Guest.Timing.Rate), (netcode, Racer.Rate));
            race.AssertNoTrouble();
        });

        public static void AHostNeedsNoSeat() => Array.ForEach(Both, netcode =>
        {
            using var race = new Race(netcode, players: 3);
            race.Start(isDedicated: true);
            race.Play(5);
            race.Run(Race.Second);
            race.End(race.Guest, 0);
            Assert.Equal(string.Join(" ", race.Host.Taps), "5 5 0");
            race.AssertNoTrouble();
        });

        public static void ASaveIsResumedOnlyByItsOwnKindOfLoop() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            using Save save = race.Host.Loop.Save();
            using var table = Table.InLobby(1);
            Exception refusal = Assert.Throws<InvalidOperationException>(() => table.Host.Loop.Resume(save));
            Assert.Contains(refusal.Message, $"is of {netcode}");
        });

        public static void AHostEndsAMatchWithTheSameWritesAsItsMembers() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            race.Play(3);
            bool hasEnded = false;
            race.Until(() => hasEnded = hasEnded || race.Host.Loop.TryEnd(), "the last entry");
            race.Until(() => race.Players.All(it => it.Match.Phase == MatchPhase.None), "the end");
            Assert.Equal((race.Host.WroteEverything, race.Guest.State), (false, race.Host.State));
            race.AssertNoTrouble();
        });

        public static void ALateJoinerLoadsAndKeepsUp() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            race.Play(5);
            Racer late = race.Add();
            race.Join(late);
            race.Play(10);
            race.End(race.Host, 0);
            Assert.Equal(late.Loads.Single(), LoadCause.Join);
            race.AssertNoTrouble();
        });

        public static void EveryoneHearsOfAPauseAndOfAnotherSpeed() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            var heard = new List<TempoChange>();
            race.Guest.Peer.Events.TempoChanged += heard.Add;
            Assert.True(!race.Guest.Match.TrySetTempo(isPaused: true), "a member paused the match");
            Assert.True(race.Host.Match.TrySetTempo(isPaused: true, speedPercent: 200), "the host could not pause");
            race.Run(Race.Second);
            ulong paused = race.Guest.Timing.Frame;
            race.Run(Race.Second);
            Assert.Equal((race.Guest.Timing.IsPaused, race.Guest.Timing.Frame), (true, paused));

            Assert.Equal(race.Guest.Timing.TimeScale, 0f);
            Assert.True(race.Host.Match.TrySetTempo(isPaused: false), "the host could not go on");
            race.Run(2 * Race.Second);
            Assert.Equal((race.Guest.Timing.SpeedPercent, race.Guest.Timing.TimeScale), (200, 2f));
            Assert.True(race.Guest.Timing.Frame > paused + 3 * Racer.Rate, "it is no faster");
            Assert.Equal(string.Concat(heard.Select(it => (it.IsPaused, it.SpeedPercent))), "(True, 200)(False, 200)");
            Assert.True(heard[0].Version < heard[1].Version, "the changes have no order");
        });

        public static void ABadInputIsRefusedAndAFullQueueIsNoError() => Array.ForEach(Both, netcode =>
        {
            using var race = new Race(netcode);
            (Match match, byte[] tap) = (race.Guest.Match, new[] { Racer.Tap });
            Assert.True(!match.TrySetInput(1, tap) && !match.TrySendInput(1, tap), "an input with no match was taken");
            Assert.True(match.Timing == null, "there is timing with no match");
            race.Start();
            Assert.Refused(() => match.TrySetInput(0, tap), Status.BadArgument, "seat");
            Assert.Refused(() => match.TrySendInput(1, new byte[Match.MaxInputBytes + 1]), Status.LimitExceeded, "1025");
            Assert.True(!match.TryPropose(1, tap), "an action was taken");

            int taken = Enumerable.Range(0, 100).Count(_ => match.TrySendInput(1, tap));
            race.Run(Race.Second);
            // In state sync the first leaves at once.
            Assert.Equal((taken, race.Host.Taps[1]), netcode == Netcode.Lockstep ? (32, 32) : (33, 33));
        });

        public static void TheLargestInputsOfManySeatsStayWholeInOneFrame() => Array.ForEach(Both, netcode =>
        {
            using var race = new Race(netcode, players: 1);
            Seat[] seats = Enumerable.Range(0, 9).Select(seat => new Seat((uint)seat, race.Host.Peer.Id)).ToArray();
            race.Host.Loop.Start(1, seats);
            race.Run(Race.Second);
            byte[][] sent = seats.Select(it => Enumerable.Repeat((byte)(10 + it.Number), 1000).ToArray()).ToArray();
            Assert.True(seats.All(it => race.Host.Match.TrySendInput(it.Number, sent[it.Number])), "one was refused");
            race.Run(Race.Second);
            Assert.True(race.Host.Inputs.SelectMany(it => it).SequenceEqual(sent.SelectMany(it => it)), "they differ");
        });

        public static void ASaveResumesInItsModeAndSurvivesAReload() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode);
            race.Play(3);
            race.Run(Race.Second);
            using Save save = race.Guest.Loop.Save();
            race.End(race.Host, 0);
            race.Host.Loop.Resume(save);
            race.Run(Race.Second);
            race.Play(2);
            race.End(race.Guest, 1);
            Assert.Equal((race.Guest.Taps[1], race.Guest.Timing.Netcode), (5, netcode));
            race.AssertNoTrouble();

            Racer tester = race.Add();
            using SyncTestResult result = SyncTest.Reload(tester.Peer, save, () => tester);
            Assert.True(result.IsPassed, "the save changed in loading");
        });

        public static void ChoicesAreJudgedInTheLobby() => Array.ForEach(Both, netcode =>
        {
            using var race = new Race(netcode);
            race.Host.Loop.CheckChoice = (ulong _, ReadOnlySpan<byte> choice, out uint why) => (why = choice[0]) == 0;
            Assert.True(race.Finish(race.Guest.Peer.Lobby.ChooseAsync(new byte[] { 0 })).IsApplied, "0 was refused");
            Assert.Equal(race.Finish(race.Guest.Peer.Lobby.ChooseAsync(new byte[] { 7 })).GameCode, 7u);
        });

        public static void WhatAHostOrAMemberThrowsIsReportedAndPlayGoesOn()
        {
            foreach ((Netcode netcode, int player, string method) in new[]
            {
                (Netcode.Lockstep, 0, "Simulate"), (Netcode.Lockstep, 1, "Simulate"),
                (Netcode.Lockstep, 0, "WriteState"), (Netcode.Lockstep, 1, "Present"),
                (Netcode.StateSync, 0, "Simulate"), (Netcode.StateSync, 0, "WriteState"),
                (Netcode.StateSync, 1, "Apply"), (Netcode.StateSync, 1, "Present"),
            })
            {
                using Race race = Race.Running(netcode);
                Racer racer = race.Players[player];
                race.Play(3);
                racer.ThrowOnceIn(method);
                race.Run(2 * Race.Second);
                race.Play(3);
                race.End(race.Guest, 1);
                Assert.Equal(racer.Faults.Single().InnerException!.Message, $"planted in {method}");
                Assert.Equal((netcode, method, racer.Loads.Count), (netcode, method, method == "Present" ? 1 : 2));
            }
        }

        public static void AHostThatAlwaysThrowsStillReturnsFromEachUpdate() => Array.ForEach(Both, netcode =>
        {
            using Race race = Race.Running(netcode, players: 1);
            race.Host.Trap = method => Assert.True(method != nameof(Racer.Simulate), "planted");
            race.Run(Race.Second);
            Assert.True(race.Host.Faults.Count is > 0 and <= 50, $"{race.Host.Faults.Count} faults in 50 updates");
        });

        public static void ALoopOfTheOtherModeSaysSo()
        {
            using var race = new Race(Netcode.StateSync, players: 1);
            race.Join(race.Add(Netcode.Lockstep));
            race.Host.Loop.Start(1, new Seat(0, race.Host.Peer.Id));
            race.Until(() => race.Guest.Faults.Count > 0, "a fault");
            Assert.Contains(race.Guest.Faults[0].ToString(), "The match is of StateSync, and this loop is for Lockstep");
        }
    }
}
