using System;
using System.Collections.Generic;
using System.Linq;
using static Instep.Tests.Depot;

namespace Instep.Tests
{
    internal static class SyncTests
    {
        // Crate 9 takes the slot that crate 1 left, and so comes before crate 2 until a reload.
        private static readonly byte[] Script =
            { Add, 1, Charge, 0, Add, 2, Charge, 0, Remove, 1, Add, 9, ShipFirst, 0, Charge, 0 };

        public static void ASoundGamePassesOnAReplayAndOnASave()
        {
            using Peer peer = Offline();
            using SyncTestResult replayed = Test(Flaw.None), shortened = Test(Flaw.KeepsACache, maxSteps: 3);
            Assert.Equal((replayed.IsPassed, replayed.Steps), (true, 8L));
            Assert.Equal((shortened.IsPassed, shortened.Steps), (true, 3L));
            using var file = new Recorded();
            using Save save = Play(Flaw.None, file);
            using SyncTestResult saved = SyncTest.Reload(peer, save, () => new Depot(Flaw.None));
            using SyncTestResult lossy = SyncTest.Reload(peer, save, () => new Depot(Flaw.LosesGoldInLoading));
            Assert.Equal((saved.IsPassed, lossy.Report!.Differences.Single().Key.Table), (true, "gold"));
        }

        public static void ACacheThatTheSaveOmitsIsFoundAtItsFirstStep()
        {
            using SyncTestResult result = Test(Flaw.KeepsACache);
            Report report = result.Report!;
            Assert.Equal((result.Steps, report.Version, report.Cause), (3L, 4UL, DesyncCause.SyncTest));
            Assert.Equal(Sides(report), "gold: the original run 2, the reloaded run 3");
            Assert.Equal(report.GetAction()![0], Charge);
        }

        public static void ADictionaryThatHasHadRemovalsIteratesDifferentlyAfterAReload()
        {
            using SyncTestResult result = Test(Flaw.TrustsDictionaryOrder);
            Assert.Equal(result.Report!.Version, 7UL);
            Assert.Equal(Sides(result.Report), "crates: the original run 2, the reloaded run 9");
        }

        public static void AStateThatDoesNotSurviveALoadIsFound()
        {
            using SyncTestResult result = Test(Flaw.LosesGoldInLoading);
            Assert.Equal((result.Report!.Version, result.Report.Cause), (2UL, DesyncCause.Reload));
            Assert.Equal(Sides(result.Report), "gold: the loaded state 1, the rewritten state 0");
        }

        public static void AnActionThatThrowsAfterAReloadFailsTheTest()
        {
            var faults = new List<GameException>();
            using SyncTestResult result = Test(Flaw.NeedsWhatItNeverWrote, faults: faults);
            Assert.Equal((result.Report!.Version, result.Report.Cause), (2UL, DesyncCause.Failure));
            Assert.Equal(faults.Single().InnerException!.Message, "no price");
        }

        public static void AGamesOwnSaveIsTestedWithOnlyItsSerializer()
        {
            byte[] save = { 3, 1, 2 };
            using SyncTestResult kept = SyncTest.Reload(save, bytes => new List<byte>(bytes).ToArray());
            using SyncTestResult sorted = SyncTest.Reload(save, bytes => new SortedSet<byte>(bytes).ToArray());
            Assert.True(kept.IsPassed, "a list lost its order");
            Assert.Equal(Sides(sorted.Report!), "save: the loaded state 3 1 2, the rewritten state 1 2 3");
            GameException error =
                Assert.Throws<GameException>(() => SyncTest.Reload(save, _ => throw new FormatException("too old")));
            Assert.Equal(error.InnerException!.Message, "too old");
        }

        private static Peer Offline() => new(new PeerConfig("depot") { Platform = Platform.Offline });

        private static string Sides(Report report)
        {
            Difference only = report.Differences.Single();
            string Side(ReportSide side) => $"{report.GetSideName(side)} {string.Join(" ", only.GetContent(side)!)}";
            return $"{only.Key.Table}: {Side(ReportSide.Host)}, {Side(ReportSide.Member)}";
        }

        private static Save Play(Flaw flaw, Recorded file)
        {
            using Peer peer = Offline();
            var loop = new TurnLoop(peer, new Depot(flaw)) { Budget = TimeSpan.FromHours(1) };
            peer.Recording.Start(file.Path);
            _ = peer.Lobby.CreateAsync();
            peer.Update();
            loop.Start(1, new Seat(0, peer.Id));
            peer.Update();
            for (int at = 0; at < Script.Length; at += 2)
            {
                Assert.True(loop.TryExecute(0, Script.AsSpan(at, 2)), "the player could not act");
            }
            return loop.Save();
        }

        private static SyncTestResult Test(Flaw flaw, int maxSteps = 0, List<GameException>? faults = null)
        {
            using var file = new Recorded();
            Play(flaw, file).Dispose();
            using Replay replay = file.Open();
            using Peer peer = Offline();
            peer.Faulted += fault => faults?.Add(fault);
            return SyncTest.Run(peer, replay, () => new Depot(flaw), maxSteps);
        }
    }
}
