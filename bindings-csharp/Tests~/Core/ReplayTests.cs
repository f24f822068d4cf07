using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Instep.Tests
{
    internal static class ReplayTests
    {
        public static void AGuestRecordsAMatchAndAnotherPeerWatchesIt()
        {
            using var table = Table.InLobby();
            table.Host.Peer.Lobby.SetSettings(new byte[] { 9 });
            table.Run(TimeSpan.FromSeconds(1));
            var recordings = new List<RecordingEnd>();
            table.Guest.Peer.Events.RecordingEnded += recordings.Add;
            using var file = Recorded.At(table, () =>
            {
                Assert.True(table.Guest.Peer.Recording.Path != null, "the guest does not say that it records");
                table.Stir(2);
                table.Move(table.Host, Player.Pass);
                table.Move(table.Guest, Player.Stir);
            });
            table.Step();
            RecordingEnd end = recordings.Single();
            Assert.Equal((end.Path, end.LastVersion, end.Error), (file.Path, 7UL, null));
            Assert.Equal(table.Guest.Peer.Recording.Path, null);

            Player viewer = table.Add();
            using (Replay replay = file.Open())
            {
                Assert.Equal((replay.Game, replay.GameVersion, replay.Seed, replay.RecordedBy),
                    ("tests", "", 42UL, table.Guest.Peer.Id));
                Assert.Equal((replay.FirstVersion, replay.LastVersion, replay.ActionCount), (0UL, 7UL, 6L));
                Assert.Equal((replay.IsFinished, replay.HasGaps, replay.Damage), (true, false, null));
                Assert.Equal((replay.GetMemberName(replay.GetSeats()[0].Holder), replay.GetSettings()[0]), ("玩家 0", 9));
                Assert.Equal((replay.ChainHash, replay.Duration.Seconds), (table.Host.Match.Info!.Value.ChainHash, 2));
                viewer.Peer.Playback.Start(replay);
            }
            table.Until(() => viewer.Shown.Count == 1, "the first action");
            Assert.Equal(viewer.Peer.Info.Mode, Mode.Replay);
            Assert.Equal(viewer.Peer.Lobby.GetMember(table.Guest.Peer.Id).Name, "玩家 1");
            table.Until(() => viewer.Heard.Contains(EventKind.MatchEnded), "the end");
            Assert.Equal(string.Join(" ", viewer.Shown), string.Join(" ", table.Guest.Shown));
            Assert.Equal((viewer.Sum, viewer.Peer.Store.Digest), (table.Host.Sum, table.Host.Peer.Store.Digest));
        }

        public static void TheDevelopmentCheckPassesOverAReplaysActionThatIsNoCheckpoint()
        {
            using var table = Table.InLobby();
            table.Host.Loop.Checkpoints = Checkpoints.EveryTurn;
            using var file = Recorded.Stirring(table, 3);
            Player viewer = Watch(table, file, new PlaybackOptions { IsPaused = true });
            viewer.Peer.Playback.Step();
            table.Until(() => viewer.Shown.Count == 1, "the first action");
            Assert.Equal((viewer.Match.Phase, viewer.Loop.CheckState()), (MatchPhase.Playing, null));
        }

        public static void APlayerCannotActInItsOwnReplay()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 1);
            using Replay replay = file.Open();
            table.Host.Peer.Lobby.Leave();
            table.Host.Peer.Playback.Start(replay, new PlaybackOptions { IsPaused = true });
            table.Until(() => table.Host.Match.Phase == MatchPhase.Playing, "the replay");
            Assert.Equal((table.Host.Match.IsActive(0), table.Host.Match.CanAct(0)), (true, false));
            Assert.True(!table.Move(table.Host, Player.Stir).IsApplied, "the replay took an action");
        }

        public static void SeekingEitherWayShowsNothingOnTheWayAndLeavesTheScreenRight()
        {
            using var table = Table.InLobby();
            var sums = new List<long> { table.Host.Sum };
            using var file = Recorded.At(table, () =>
            {
                while (sums.Count <= 30)
                {
                    table.Stir(1);
                    sums.Add(table.Host.Sum);
                }
            });
            Player viewer = Watch(table, file, new PlaybackOptions { IsPaused = true });
            foreach (int version in new[] { 5, 29, 3, 20, 22, 0, 29 })
            {
                viewer.Peer.Playback.Seek((ulong)version);
                table.Until(() => !InfoOf(viewer).IsSeeking, "the seek");
                Assert.Equal((InfoOf(viewer).Version, viewer.SumOnScreen), ((ulong)version, sums[version]));
            }
            Assert.Equal((viewer.Shown.Count, viewer.Heard.Contains(EventKind.Desync)), (0, false));

            viewer.Peer.Playback.Resume();
            table.Until(() => viewer.Match.Phase == MatchPhase.None, "the end");
            viewer.Peer.Playback.Seek(1);
            table.Until(() => viewer.SumOnScreen == sums[2], "play after the end");
        }

        public static void ItKeepsTheRecordedPaceAndCanPauseStepAndHurry()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 20);
            Player viewer = Watch(table, file, new PlaybackOptions { HoldsAtEnd = true });
            Playback playback = viewer.Peer.Playback;
            int ShownAfter(double seconds)
            {
                table.Run(TimeSpan.FromSeconds(seconds));
                return viewer.Shown.Count;
            }
            Assert.Equal(ShownAfter(3.5), 3);
            playback.Pause();
            Assert.Equal((ShownAfter(5), InfoOf(viewer).IsPaused), (3, true));
            playback.Step();
            Assert.Equal(ShownAfter(5), 4);
            playback.SetSpeed(250);
            playback.Resume();
            Assert.Equal((ShownAfter(2.05), InfoOf(viewer).SpeedPercent), (9, 250));
            Assert.Contains(Assert.Throws<ArgumentOutOfRangeException>(() => playback.SetSpeed(0)).Message, "pause");

            playback.SetSpeed(Playback.FullSpeed);
            Assert.Equal((ShownAfter(0.02), InfoOf(viewer).SpeedPercent), (21, Playback.FullSpeed));
            Assert.Equal((InfoOf(viewer).IsAtEnd, viewer.Match.Phase), (true, MatchPhase.Playing));
            playback.Stop();
            Assert.Equal((playback.Info, viewer.Match.Phase), (null, MatchPhase.None));
        }

        public static void ACutFilePlaysUpToTheCutAndSaysWhere()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 20);
            byte[] whole = File.ReadAllBytes(file.Path);
            Assert.Refused(() => Replay.Open(whole.AsSpan(0, 30)), Status.FileTruncated, "");
            using Replay cut = Replay.Open(whole.AsSpan(0, whole.Length * 2 / 3));
            Assert.Equal((cut.Damage!.Status, cut.IsFinished), (Status.FileTruncated, false));

            Player viewer = table.Add();
            (PlaybackEnd end, MatchEnd how) = (default, default);
            viewer.Peer.Events.PlaybackEnded += it => end = it;
            viewer.Peer.Events.MatchEnded += it => how = it;
            viewer.Peer.Playback.Start(cut, new PlaybackOptions { SpeedPercent = Playback.FullSpeed });
            table.Until(() => how == MatchEnd.ReplayEnded, "the cut");
            Assert.True(viewer.Shown.Count is > 5 and < 20, $"it showed {viewer.Shown.Count} actions");
            Assert.Equal((end.Version, end.Damage!.Message), ((ulong)viewer.Shown.Count, cut.Damage.Message));
        }

        public static void AnotherBuildPlaysItOnlyWhenToldTo()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 1);
            using Replay replay = file.Open();
            Player viewer = table.Add(config => config.GameVersion = "2.0");
            Assert.Refused(() => viewer.Peer.Playback.Start(replay), Status.FileOfOtherBuild, "2.0");
            Assert.Refused(() => table.Host.Peer.Playback.Start(replay), Status.WrongPhase, "leave first");
            viewer.Peer.Playback.Start(replay, new PlaybackOptions { AnyBuild = true });
            table.Until(() => viewer.Sum == table.Host.Sum, "the end");
        }

        public static void ARecordingContinuesAcrossASaveAndVerifiesAsOne()
        {
            using var table = Table.InLobby();
            using var file = new Recorded();
            var ends = new List<RecordingEnd>();
            table.Host.Peer.Events.RecordingEnded += ends.Add;
            table.Host.Peer.Recording.Start(file.Path);
            table.Start();
            table.Stir(3);
            using Save save = table.Host.Loop.Save();
            table.Stir(2);
            table.Players.ForEach(player => player.Peer.Lobby.Leave());

            table.Host.Peer.Recording.Start(file.Path, continues: file.Path);
            table.Finish(table.Host.Peer.Lobby.CreateAsync());
            table.Join(table.Guest);
            Assert.Equal((ends.Single().LastVersion, table.Host.Peer.Recording.Path), (5UL, file.Path));
            table.Host.Loop.Resume(save);
            table.Until(() => table.Host.Match.CanAct(0), "the resumed turn");
            table.End();
            table.Host.Peer.Recording.Stop();
            Verification found = table.Add().Loop.VerifyFile(file.Path, new VerifyOptions { Seed = 42 });
            Assert.Equal((found.Verdict, found.FinalDigest), (Verdict.Verified, table.Guest.Peer.Store.Digest));
        }

        public static void ARecordingThatCannotBeginSaysWhy()
        {
            using var table = Table.InLobby();
            using var file = Recorded.Stirring(table, 1);
            Recording recording = table.Host.Peer.Recording;
            InstepException noFolder = Assert.Throws<InstepException>(() => recording.Start(file.Path + "s/match"));
            Assert.Contains(noFolder.Message, "match");
            Assert.Equal(recording.Path, null);

            RecordingEnd? end = null;
            table.Host.Peer.Events.RecordingEnded += it => end = it;
            recording.Start(file.Path, continues: file.Path);
            Assert.Refused(() => recording.Start(file.Path), Status.WrongPhase, "already recording");
            table.Host.Loop.Start(43, new Seat(0, table.Host.Peer.Id));
            Assert.Refused(recording.Stop, Status.BadArgument, "another match");
            table.Step();
            Assert.Equal((end!.Value.LastVersion, end.Value.Error!.Status), (null, Status.BadArgument));
            using Replay kept = file.Open();
            Assert.Equal((kept.Seed, kept.IsFinished), (42UL, true));
        }

        public static void DisposingInTheMiddleKeepsTheRecordingAndEndsThePlayback()
        {
            using var table = Table.InLobby();
            using var file = new Recorded();
            table.Host.Peer.Recording.Start(file.Path);
            table.Start();
            table.Stir(6);
            table.Host.Peer.Dispose();
            using Replay replay = file.Open();
            Assert.Equal((replay.ActionCount, replay.Damage, replay.IsFinished), (6L, null, false));

            Player viewer = Watch(table, file, new PlaybackOptions());
            viewer.Peer.Playback.Seek(5);
            viewer.Trap = method => (method == nameof(Player.Execute) ? viewer.Peer : null)?.Dispose();
            table.Until(() => viewer.Peer.IsDisposed, "the first action");
            Assert.Equal(viewer.Faults.Count, 0);
            Assert.Throws<ObjectDisposedException>(viewer.Peer.Playback.Pause);
            replay.Dispose();
            Assert.Throws<ObjectDisposedException>(() => table.Add().Peer.Playback.Start(replay));
        }

        private static PlaybackInfo InfoOf(Player viewer) => viewer.Peer.Playback.Info!.Value;

        private static Player Watch(Table table, Recorded file, PlaybackOptions options)
        {
            Player viewer = table.Add();
            using Replay replay = file.Open();
            viewer.Peer.Playback.Start(replay, options);
            return viewer;
        }
    }
}
