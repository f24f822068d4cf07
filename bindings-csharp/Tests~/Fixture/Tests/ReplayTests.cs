using System.IO;
using System.Linq;
using MemoryPack;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.Core;
using TH1_Logic.Net;
using static Instep.Tests.Player;

namespace Instep.Tests
{
    /// <summary>Recording the game, and going through what was recorded.</summary>
    public static class ReplayTests
    {
        private const string Path = "latest.replay";

        public static void ASaveFromBeforeThePortSurvivesAReload()
        {
            using var file = new MemoryStream();
            typeof(Main).Assembly.GetManifestResourceStream("before-the-port.sav").CopyTo(file);
            byte[] saved = file.ToArray();
            using SyncTestResult result = SyncTest.Reload(
                saved,
                bytes => MemoryPackSerializer.Serialize(MemoryPackSerializer.Deserialize<MapData>(bytes)));
            string difference = result.Report?.GetText();
            Assert.True(result.IsPassed, difference);
        }

        public static void AMatchIsRecordedVerifiedSyncTestedAndWatched()
        {
            Visitor.LaunchGame();
            Replays.RecordTo = Path;
            Main.Instance.MapConfig.RoundLimit = 3;
            Main.StartGame(NetMode.Single, 7);
            PlayTurns(3);
            UntilNotice("The match has ended: Finished");
            (string end, int actions) = (Hash, Map.Net.Actions.Count);

            Main.MapData = null;
            Verification found = Replays.Verify(Path, new VerifyOptions { Seed = 7 });
            Assert.True(found.Verdict == Verdict.Verified, found.Detail);
            Assert.Equal((Hash, Main.GameLogic.State), (end, GameState.Menu));
            using SyncTestResult result = Replays.RunSyncTest(Path);
            Assert.Equal((result.Report?.GetText(), result.Steps), (null, actions + 1L));

            int turnActions = 0;
            Main.UI.ActionShown += (id, _) =>
                turnActions += id.ActionType is CommonActionType.TurnStart or CommonActionType.TurnEnd ? 1 : 0;
            Playback playback = Replays.Watch(Path);
            playback.SetSpeed(Playback.FullSpeed);
            Until("the replay is at its end", () => playback.Info.Value.IsAtEnd);
            Assert.Equal((Hash, Map.Net.Mode, turnActions), (end, NetMode.Spectator, Map.Net.Actions.Count(
                it => it.ActionId.ActionType is CommonActionType.TurnStart or CommonActionType.TurnEnd)));
            playback.Pause();
            playback.Seek(10);
            Until("the seek has arrived", () => !playback.Info.Value.IsSeeking);
            Assert.Equal((Map.Net.GetActionVersion(), IsPlaying), (10u, true));
            playback.Seek(ulong.MaxValue);
            Until("the replay is at its end again", () => playback.Info.Value.IsAtEnd);
            Assert.Equal(Hash, end);

            Main.GameLogic.ChangeState(GameState.Menu);
            Until("the replay is closed", () => LobbyManager.Instance.Playing == null);
            ExpectQuietConsole();
            Assert.Equal(Replays.Watch("missing.replay"), null);
            ExpectLogged("missing.replay");
        }

        public static void ARunningMatchIsWatchedUpToItsLastAction()
        {
            Visitor.LaunchGame();
            Replays.RecordTo = Path;
            Main.StartGame(NetMode.Single, 7);
            PlayTurn();
            UntilMyTurn();
            Assert.Equal(Replays.Watch($"missing/{Path}"), null);
            ExpectLogged($"missing/{Path}");
            PlayTurn();
            UntilMyTurn();
            uint actions = Map.Net.GetActionVersion();

            Playback playback = Replays.Watch($"./{Path}");
            playback.SetSpeed(Playback.FullSpeed);
            Until("the replay is at its end", () => playback.Info.Value.IsAtEnd);
            Assert.Equal(Map.Net.GetActionVersion(), actions);
            ExpectQuietConsole();
        }

        public static void ARoomsMatchWithASurrenderOutOfTurnIsVerified()
        {
            Visitor.LaunchGame();
            Replays.RecordTo = Path;
            Room.CreateLobby(2, true);
            UntilNotice("The room has changed");
            Visitor bob = Visitor.Join("Bob");
            Main.Instance.MapConfig.PlayerCount = 2;
            Main.StartGame(NetMode.Multi, 7);
            PlayTurn();
            Until("it is Bob's turn", () => bob.Peer.Match.CanAct(2));
            Assert.Equal(Replays.Watch(Path), null);
            ExpectLogged("still running");
            Assert.True(Do(CommonActionType.PlayerSurrender, 1), "we could not surrender");
            UntilNotice("The match has ended: Finished");
            Verification found = Replays.Verify(Path);
            Assert.True(found.Verdict == Verdict.Verified, found.Detail);
            ExpectQuietConsole();
        }
    }
}
