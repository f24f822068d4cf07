using System;
using System.IO;
using System.Linq;

namespace Instep.Tests
{
    internal static class LockstepTests
    {
        public static void ACorruptedMemberIsReportedAndRepaired()
        {
            using Race race = Race.Running(Netcode.Lockstep);
            race.Play(3);
            race.Guest.Places[0] += 1000;
            race.Until(() => race.Host.Heard.Contains(EventKind.ReportReady), "the report");
            using Report report = race.Host.Match.GetDesyncReport(race.Guest.Peer.Id)!;
            Assert.Contains(report.GetText(), "runners");
            race.Play(10);
            race.End(race.Guest, 1);
            Assert.Equal(race.Guest.Loads[^1], LoadCause.Repair);
        }

        public static void TheSurvivorsOfAHostPlayOnAndTheAITakesItsSeat()
        {
            using Race race = Race.Running(Netcode.Lockstep, players: 3);
            race.Play(3);
            race.Crash(race.Host);
            race.Until(() => race.Guest.Match.IsAI(0), "the takeover");
            race.Run(Race.Second);
            int place = race.Guest.Places[0];
            race.Play(3);
            race.End(race.Guest, 1);
            Assert.True(race.Guest.Places[0] < place, "the AI did not run");
            race.AssertNoTrouble();
        }

        public static void TimingFollowsTheLinkAndMovesBetweenFrames()
        {
            using var race = new Race(Netcode.Lockstep);
            race.Network.SetConditions(new NetworkConditions { Delay = TimeSpan.FromMilliseconds(100) });
            race.Start();
            race.Play(40);
            Assert.True(race.Guest.Timing.InputDelay > race.Host.Timing.InputDelay, "the delay ignores the link");
            Assert.True(race.Guest.Timing.Buffer < Race.Second, "the buffer is not in microseconds");

            Timing before = race.Guest.Timing;
            race.Step();
            Timing after = race.Guest.Timing;
            Fixed moved = (int)(after.Frame - before.Frame) + after.Fraction - before.Fraction;
            Assert.True(Fixed.Abs(moved - Fixed.Half) < Fixed.Half / 4, $"half a frame's time moved it by {moved}");
            Assert.True(after.Received >= after.Frame && after.Stalls == before.Stalls, "it ran dry");
        }

        public static void AnUpdateCatchesUpByNoMoreThanItsCap()
        {
            using var race = new Race(Netcode.Lockstep, players: 1);
            race.Join(race.Add(framesPerUpdate: 2));
            race.Start();
            race.Run(Race.Second);
            race.Guest.Loop.IsBusy = () => true;
            race.Run(2 * Race.Second);
            race.Guest.Loop.IsBusy = null;
            race.Network.Advance(Race.Second);
            int simulated = race.Guest.Simulated;
            race.Step();
            Assert.Equal(race.Guest.Simulated - simulated, 2);
            race.Until(() => race.Host.Timing.Frame - race.Guest.Timing.Frame < 5, "catching up");
        }

        public static void AReplayPlaysAtTheMatchsRateAndSeeksUnseen()
        {
            using var race = new Race(Netcode.Lockstep);
            using Recorded file = Record(race);
            using Replay replay = file.Open();
            Racer viewer = race.Add();
            Playback playback = viewer.Peer.Playback;
            playback.Start(replay, new PlaybackOptions { HoldsAtEnd = true });
            race.Run(Race.Second);
            Assert.True(Math.Abs(viewer.Shown - Racer.Rate) <= 2, $"{viewer.Shown} frames in a second");

            int shown = viewer.Shown;
            playback.Seek(replay.LastVersion - 2);
            race.Until(() => playback.Info!.Value.IsAtEnd, "the end");
            Assert.Equal(viewer.State, race.Host.State);
            Assert.True(viewer.Shown - shown < 10, "the seek was shown");
            race.AssertNoTrouble();
        }

        public static void AReplayIsVerifiedUnlessTheRulesGiveAnotherState()
        {
            using var race = new Race(Netcode.Lockstep);
            using Recorded file = Record(race);
            Racer judge = race.Add();
            var loop = (LockstepLoop)judge.Loop;
            Verification honest = loop.VerifyFile(file.Path, new VerifyOptions { Seed = 42 });
            Assert.Equal((honest.Verdict, honest.FinalDigest), (Verdict.Verified, race.Host.Peer.Store.Digest));
            Assert.Equal((judge.State, judge.Shown), (race.Host.State, 0));

            judge.Trap = method => judge.Places[1] += method == nameof(Racer.Simulate) ? 1 : 0;
            Assert.Equal(loop.Verify(File.ReadAllBytes(file.Path)).Verdict, Verdict.Diverged);
        }

        public static void TheSyncTestFindsWhatAFrameUsesAndNeverWrites()
        {
            using var race = new Race(Netcode.Lockstep);
            using Recorded file = Record(race);
            using Replay replay = file.Open();
            Racer tester = race.Add();
            using SyncTestResult sound = SyncTest.Run(tester.Peer, replay, () => tester);
            Assert.True(sound.IsPassed && sound.Steps >= race.Host.Simulated, $"it stopped after {sound.Steps}");

            using SyncTestResult flawed = SyncTest.Run(tester.Peer, replay, () =>
            {
                int unwritten = 0;
                tester.Trap = method => tester.Places[0] += method == nameof(Racer.Simulate) ? unwritten++ : 0;
                return tester;
            });
            Assert.Contains(flawed.Report!.GetText(), "runners");
        }

        /// <summary>The guest starts to record at the last moment that gives it the whole match.</summary>
        private static Recorded Record(Race race)
        {
            var file = new Recorded();
            race.Guest.Peer.Events.Load += _ => race.Guest.Peer.Recording.Start(file.Path, keyframeEntries: 20);
            race.Start();
            race.Play(30);
            race.End(race.Guest, 1);
            race.Guest.Peer.Recording.Stop();
            Assert.Equal(race.Guest.Loads.Single(), LoadCause.Start);
            return file;
        }
    }
}
