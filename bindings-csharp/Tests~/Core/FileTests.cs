using System;
using System.IO;
using System.Linq;

namespace Instep.Tests
{
    internal static class FileTests
    {
        public static void ASaveResumesUnderAnotherHostAndCanBeUpgraded()
        {
            using var table = Table.Playing();
            table.Host.Loop.Checkpoints = Checkpoints.EveryTurn;
            table.Move(table.Host, Player.Pass);
            table.Move(table.Guest, Player.Stir);
            string path = Path.Combine(Path.GetTempPath(), $"存档 {Guid.NewGuid()}.save");
            using (Save made = table.Guest.Loop.Save())
            {
                made.ExportFile(path);
            }
            using Save save = Save.OpenFile(path, new OpenOptions { Game = "tests" });
            File.Delete(path);
            long sum = table.Guest.Sum;
            Assert.Equal((save.Seed, save.Version, save.TurnId, save.GetActiveSeats().Single()), (42UL, 3UL, 1UL, 1u));
            Assert.Equal((string.Join(" ", save.GetTables()), save.GetIds("回合").Single()), ("sum 回合", 7UL));
            Assert.Equal((save.GetMemberName(save.GetSeats()[0].Holder), BitConverter.ToInt64(save.Read("sum", 0))),
                ("玩家 0", sum));
            Assert.Equal(save.GetBans().Length + save.GetSettings().Length, 0);

            table.Players.ForEach(player => player.Peer.Lobby.Leave());
            table.Finish(table.Guest.Peer.Lobby.CreateAsync());
            table.Join(table.Host);
            table.Guest.Loop.Resume(save, upgrade: (old, store) =>
                store.Write("sum", 0, BitConverter.GetBytes(BitConverter.ToInt64(old.Read("sum", 0)) + 1)));
            table.Until(() => table.Guest.Match.CanAct(1), "the resumed turn");
            Assert.Equal(table.Host.Sum, sum + 1);
        }

        public static void ASaveIsNotResumedWithNoneOfItsPlayers()
        {
            using var table = Table.Playing();
            using Save save = table.Host.Loop.Save();
            Player stranger = table.Add();
            table.Finish(stranger.Peer.Lobby.CreateAsync());
            Exception refusal = Assert.Throws<InstepException>(() => stranger.Loop.Resume(save));
            Assert.Contains(refusal.Message, "give the seats");
            stranger.Loop.Resume(save, new[] { new Seat(0, stranger.Peer.Id), new Seat(1, Seat.AI) });
            table.Until(() => stranger.Match.CanAct(0), "the resumed turn");
        }

        public static void AnImportedStateKeepsItsVersion()
        {
            using var table = Table.InLobby(1);
            table.Host.Seats = 2;
            table.Host.Loop.StartImported(1, 500, new Seat(0, table.Host.Peer.Id), new Seat(1, 777));
            table.Until(() => table.Host.Match.CanAct(0), "the start");
            Assert.Equal((table.Host.Match.Info!.Value.Oldest, table.Host.Match.IsAI(1)), (500UL, true));
        }

        public static void ABadFileSaysWhatIsWrongWithIt()
        {
            using var table = Table.Playing(1);
            using Save save = table.Host.Loop.Save();
            byte[] bytes = save.Export();
            using (Save again = Save.Open(bytes))
            {
                Assert.Equal(again.StateHash.ToString(), table.Host.Peer.Store.GetHashText());
            }
            Assert.Refused(() => Save.Open(bytes.AsSpan(0, bytes.Length - 1)), Status.FileTruncated, "");
            Assert.Refused(() => Save.Open(bytes, new OpenOptions { Game = "other" }), Status.FileOfOtherGame, "tests");
            Assert.Refused(() => Report.Open(bytes), Status.FileOfOtherKind, "save");
            Assert.Refused(() => Report.OpenFile("no such.report"), Status.NotFound, "no such.report");
        }

        public static void ADesyncIsRepairedAndItsReportHasBothRecords()
        {
            using var table = Table.Playing();
            Report? report = null;
            RecordKey[]? changed = null;
            byte[]? retained = null;
            table.Host.Peer.Events.Desync += desync =>
                retained = table.Host.Peer.Store.ReadAt(desync.Version, "sum", 0);
            table.Host.Peer.Events.ReportReady += desync => report = table.Host.Match.GetDesyncReport(desync.Member.Id);
            table.Guest.Peer.Events.Load += _ => changed = table.Guest.Peer.Store.GetChanged();
            table.Guest.Sum++;
            table.Move(table.Host, Player.Stir);
            table.AssertInStep();
            Assert.Equal(BitConverter.ToInt64(retained), table.Host.Sum);
            Assert.Contains(string.Join(" ", changed!), "sum/0");

            using Report made = report!, opened = Report.Open(made.Export());
            Difference sum = opened.Differences.Single();
            Assert.Equal((opened.Cause, opened.Version, opened.MemberId, opened.ActionSeat),
                (DesyncCause.Mismatch, 1UL, table.Guest.Peer.Id, 0u));
            Assert.Equal(BitConverter.ToInt64(sum.GetContent(ReportSide.Member)) - BitConverter.ToInt64(
                sum.GetContent(ReportSide.Host)), 31L);
            Assert.Equal((sum.Key.Table, sum.HostLength, sum.GetRanges()[0].HostStart), ("sum", (int?)8, 0));
            Assert.Equal(opened.Witnesses.Select(it => it.StateHash).Distinct().Count(), 2);
            Assert.Equal(opened.GetAction()!.Single(), Player.Stir);
            Assert.Contains(opened.GetText(), "玩家 1");
        }

        public static void TheDevelopmentCheckSaysWhenItCannotTell()
        {
            using var table = Table.Playing();
            table.Host.Loop.Checkpoints = Checkpoints.EveryTurn;
            table.Stir(1);
            Exception refusal = Assert.Throws<InvalidOperationException>(() => table.Host.Loop.CheckState());
            Assert.Contains(refusal.Message, "EveryAction");
        }

        public static void AnOfflinePeerHasNoIdentityToKeepAndAnEmptyOneIsRefused()
        {
            var config = new PeerConfig("tests") { Platform = Platform.Offline };
            using var peer = new Peer(config);
            Assert.Equal((peer.GetIdentity(), peer.Store.GetHashText()), (null, null));
            config.Identity = Array.Empty<byte>();
            Assert.Contains(Assert.Throws<ArgumentException>(() => new Peer(config).Dispose()).Message, "is empty");
        }

        public static void AHostEndsAMatchToLoadAnother()
        {
            using var table = Table.Playing();
            using Save save = table.Host.Loop.Save();
            table.Stir(2);
            Assert.Equal((table.Guest.Loop.TryEnd(), table.Host.Loop.TryEnd()), (false, true));
            table.Until(() => table.Players.All(player => player.Match.Phase == MatchPhase.None), "the end");
            table.Host.Loop.Resume(save);
            table.AssertInStep();
            Assert.Equal(table.Guest.Match.Info!.Value.StateHash, save.StateHash);
        }

        public static void TheDevelopmentCheckFindsAChangeOutsideAnAction()
        {
            using var table = Table.InLobby();
            Assert.Equal(table.Guest.Loop.CheckState(), null);
            table.Start();
            Assert.Equal(table.Guest.Loop.CheckState(), null);
            table.Guest.MovesThisTurn = 9;
            using Report report = table.Guest.Loop.CheckState()!;
            Assert.Equal((report.Cause, report.Differences.Single().Key.ToString()), (DesyncCause.Check, "回合/7"));

            table.Guest.MovesThisTurn = 0;
            table.Guest.ThrowOnceIn("WriteState");
            Assert.Throws<FormatException>(() => table.Guest.Loop.CheckState());
            table.Move(table.Host, Player.Stir);
            table.AssertInStep();
        }

        public static void AStateThatDoesNotSurviveALoadIsReported()
        {
            using var table = Table.Playing();
            string lost = "";
            table.Guest.Peer.Events.LoadDiffers += difference => lost = $"{difference.Count} {difference.First}";
            table.Guest.Trap = method => table.Guest.MovesThisTurn = method == "WriteState" ? 5 : 0;
            table.Host.Match.PushForceUpdate();
            table.Until(() => lost != "", "the report");
            Assert.Equal((lost, table.Guest.Loads[^1]), ("1 回合/7", LoadCause.ForceUpdate));
        }

        public static void TheLogCanBeReadBack()
        {
            using var table = Table.Playing();
            table.Move(table.Host, Player.Pass);
            Entry entry = table.Guest.Match.ReadLog(1, out byte[] action);
            Assert.Equal((entry.Kind, entry.MemberId, entry.Seat, action.Single()),
                (EntryKind.Action, table.Host.Peer.Id, 0u, Player.Pass));
            Assert.Equal(table.Guest.Match.GetActiveSeats().Single(), 1u);
            Assert.Refused(() => table.Guest.Match.ReadLog(9, out _), Status.NotFound, "not 9");
        }
    }
}
