using System;
using System.Linq;

namespace Instep.Tests
{
    internal static class LoopTests
    {
        public static void AMatchRunsFromItsStartToItsEndAndAnotherFollows()
        {
            using var table = Table.Playing(ai: 1);
            Assert.True(table.Host.Match.CanAct(0) && !table.Guest.Match.CanAct(0) && !table.Guest.Match.CanAct(1),
                "wrong turn");
            Assert.True(table.Move(table.Host, Player.Pass).IsApplied, "the host's move was rejected");
            table.Move(table.Guest, Player.Stir);
            table.Move(table.Guest, Player.Pass);
            table.AssertInStep();
            Assert.Equal(string.Concat(table.Guest.Shown), "2312311123");
            Assert.Equal(string.Concat(table.Host.Shown), "2312311123");

            MatchEnd end = MatchEnd.None;
            table.Guest.Peer.Events.MatchEnded += how => end = how;
            table.Move(table.Host, Player.Resign);
            table.Until(() => table.Host.Match.Phase == MatchPhase.None, "the end");
            Assert.Equal(end, MatchEnd.Finished);
            Assert.Equal(table.Guest.Match.TryPropose(1, new[] { Player.Stir }), false);
            table.AssertInStep();

            table.Host.IsOver = false;
            table.Start();
            Assert.Equal(string.Join(" ", table.Guest.Loads), "Start Start");
            Assert.Equal(table.Host.Faults.Count + table.Guest.Faults.Count, 0);
        }

        public static void ARejectionSaysWhoRefusedAndWhy()
        {
            using var table = Table.Playing();
            Assert.Equal(table.Move(table.Guest, Player.Stir).Rejection, Rejection.NotYourTurn);
            Outcome illegal = table.Move(table.Host, 99);
            Assert.Equal((illegal.IsApplied, illegal.Rejection, illegal.GameCode),
                (false, Rejection.ByGame, Player.NoSuchMove));
            Assert.Equal(table.Guest.Shown.Count, 0);
        }

        public static void AWaiverReachesTheGameOnlyIfItIsAllowed()
        {
            using var table = Table.Playing();
            Assert.Equal(table.Move(table.Guest, Player.Resign, Waivers.Turn).GameCode, TurnLoop.WaiverRefused);
            table.Host.Loop.AllowedWaivers = Waivers.Turn;
            Assert.Equal(table.Move(table.Guest, Player.Stir, Waivers.Turn).GameCode, Player.NoSuchMove);
            Assert.True(table.Move(table.Guest, Player.Resign, Waivers.Turn).IsApplied, "the surrender was rejected");
        }

        public static void TheGateHoldsActionsAndNotChat()
        {
            using var table = Table.Playing();
            bool isAnimating = true;
            table.Guest.Loop.IsBusy = () => isAnimating;
            table.Move(table.Host, Player.Pass);
            table.Host.Peer.Lobby.TrySendChat("your turn");
            table.Run(TimeSpan.FromSeconds(30));
            Assert.Equal((table.Guest.Shown.Count, table.Guest.Match.Info!.Value.Backlog), (0, 2));
            Assert.True(table.Guest.Heard.Contains(EventKind.Chat), "chat waited for the animation");
            Assert.Equal(table.Host.Peer.Lobby.GetMember(table.Guest.Peer.Id).State, MemberState.Ok);
            isAnimating = false;
            table.AssertInStep();
        }

        public static void TheGateSpacesOutWhatTheHostOwes()
        {
            using var table = Table.Playing(players: 1, ai: 1);
            int finished = 0;
            table.Host.Loop.IsBusy = () => table.Host.Shown.Count > finished;
            table.Move(table.Host, Player.Pass);
            for (; finished < 6; finished++)
            {
                table.Run(TimeSpan.FromSeconds(1));
                Assert.Equal(table.Host.Shown.Count, finished + 1);
            }
        }

        public static void ALoadLastsUntilTheGateOpens()
        {
            using var table = Table.InLobby();
            bool isSceneLoading = true;
            table.Guest.Loop.IsBusy = () => isSceneLoading;
            table.Host.Seats = 1;
            table.Host.Loop.Start(1, new Seat(0, table.Guest.Peer.Id));
            table.Run(TimeSpan.FromSeconds(20));
            Assert.Equal((table.Guest.Loads.Count, table.Guest.Match.Phase), (1, MatchPhase.Loading));
            Assert.Equal(table.Host.Match.Phase, MatchPhase.Waiting);
            isSceneLoading = false;
            table.Until(() => table.Guest.Match.CanAct(0), "the start");
        }

        public static void WithNoBudgetAnUpdateStillMakesOneAction()
        {
            using var table = Table.Playing(players: 1, ai: 1);
            table.Host.Loop.Budget = TimeSpan.Zero;
            Assert.True(table.Host.Loop.TryExecute(0, new[] { Player.Pass }), "the move was refused");
            for (int shown = 1; shown <= 6; shown++)
            {
                Assert.Equal(table.Host.Shown.Count, shown);
                table.Step();
            }
        }

        public static void AnEndlessAIDoesNotStarveRequests()
        {
            using var table = Table.Playing(players: 1);
            table.Host.Loop.Budget = TimeSpan.Zero;
            table.Host.Match.AssignSeat(0, Seat.AI);
            table.Run(TimeSpan.FromSeconds(1));
            Outcome answered = table.Finish(table.Host.Match.ProposeAsync(0, new[] { Player.Resign }));
            Assert.Equal(answered.Rejection, Rejection.NotYourSeat);
            Assert.True(table.Host.Shown.Count > 40, "the AI stood still");
        }

        public static void OnlyAReadyHostExecutesAtOnceAndNeverFromInsideTheGame()
        {
            using var table = Table.Playing();
            Assert.Equal(table.Guest.Loop.TryExecute(0, new[] { Player.Stir }), false);
            Assert.Equal(table.Host.Loop.TryExecute(1, new[] { Player.Stir }), false);
            table.Host.Trap = method =>
            {
                if (method == "Present")
                {
                    table.Host.Loop.TryExecute(0, new[] { Player.Stir });
                }
            };
            Assert.Equal(table.Host.Loop.TryExecute(0, new[] { Player.Stir }), true);
            Assert.Contains(table.Host.Faults.Single().InnerException!.Message, "A follow-up comes from NextOwed");
            table.AssertInStep();
        }

        public static void AnExpiredTurnIsEndedByTheGame()
        {
            using var table = Table.Playing();
            Assert.Equal(table.Guest.Match.TurnClock, null);
            table.Host.Match.SetTurnLimit(TimeSpan.FromSeconds(5));
            table.Run(TimeSpan.FromSeconds(4));
            Assert.Equal((table.Guest.TurnNumber, table.Guest.Match.TurnClock!.Value.Limit.TotalSeconds), (0L, 5.0));
            table.Run(TimeSpan.FromSeconds(2));
            Assert.Equal(string.Concat(table.Guest.Shown), "23");
        }

        public static void ANewHostMakesWhatTheOldOneStillOwed()
        {
            using var table = Table.Playing(players: 3);
            table.Host.Loop.IsBusy = () => true;
            table.Host.Loop.TryExecute(0, new[] { Player.Pass });
            table.Run(TimeSpan.FromSeconds(1));
            string successor = "";
            table.Players[2].Peer.Events.HostChanged += host => successor = host.Name;
            table.Crash(table.Host);
            table.Until(() => table.Guest.Match.CanAct(1), "the next turn");
            Assert.True(table.Move(table.Guest, Player.Stir).IsApplied, "the new host refused a move");
            Assert.Equal(successor, "玩家 1");
            table.AssertInStep();
        }

        public static void TheAIPlaysForACrashedMemberUntilItIsBack()
        {
            using var table = Table.Playing();
            byte[]? identity = table.Guest.Peer.GetIdentity();
            table.Crash(table.Guest);
            table.Move(table.Host, Player.Pass);
            table.Until(() => table.Host.TurnNumber == 2, "the AI's turn");
            Player back = table.Add(config => config.Identity = identity);
            table.Join(back);
            table.Until(() => !table.Host.Match.IsAI(1), "the seat's return");
            Assert.Equal(back.Loads.Single(), LoadCause.Join);
            table.AssertInStep();
        }

        public static void AStrandedMemberCanGoOnAlone()
        {
            using var table = Table.Playing();
            Assert.Equal(table.Guest.Peer.Lobby.TryGoOnAlone(), false);
            table.Guest.Peer.Events.Stranded += () => table.Guest.Peer.Lobby.TryGoOnAlone();
            table.Crash(table.Host);
            table.Until(() => table.Guest.Match.CanAct(1), "the AI to play the old host's turn");
            Assert.True(table.Guest.Peer.Lobby.IsHost, "it is not the host");
        }

        public static void CheckpointsComeAsOftenAsTheHostSays()
        {
            foreach ((Checkpoints setting, int writes) in new[] { (Checkpoints.Default, 4),
                (Checkpoints.EveryTurn, 1) })
            {
                using var table = Table.Playing();
                table.Host.Loop.Checkpoints = setting;
                int before = table.Guest.Writes;
                Array.ForEach(new[] { Player.Stir, Player.Stir, Player.Pass }, move => table.Move(table.Host, move));
                Assert.Equal(table.Guest.Writes - before, writes);
                table.AssertInStep();
            }
        }

        public static void ALongTurnGetsACheckpointBeforeItFillsTheLog()
        {
            using var table = new Table();
            Player host = table.Add(config => (config.PayloadBytes, config.LogBytes) = (8192, 65536));
            table.Finish(host.Peer.Lobby.CreateAsync());
            table.Start();
            host.Loop.Checkpoints = Checkpoints.EveryTurn;
            for (int count = 0; count < 20; count++)
            {
                Assert.True(host.Loop.TryExecute(0, Enumerable.Repeat(Player.Stir, 8000).ToArray()),
                    "a move was refused");
            }
            Assert.True(host.Match.Info!.Value.Checkpoint > 10, "there was no checkpoint");
        }

        public static void ASinglePlayerUsesTheSameCalls()
        {
            using var table = new Table();
            Player alone = table.Add(config => (config.Platform, config.Network) = (Platform.Offline, null));
            table.Finish(alone.Peer.Lobby.CreateAsync());
            table.Start(ai: 1);
            table.Move(alone, Player.Pass);
            Assert.Equal((string.Concat(alone.Shown), alone.Peer.Info.Mode), ("2311123", Mode.Single));
            using Save save = alone.Loop.Save();
            Assert.True(save.IsSolo, "the save is not solo");
        }

        public static void AMemberCanQuitAndAHostCannot()
        {
            using var table = Table.Playing();
            Assert.Equal((table.Host.Match.TryQuit(), table.Guest.Match.TryQuit()), (false, true));
            table.Until(() => table.Host.Match.IsAI(1), "the AI to take over");
            Assert.Equal(table.Guest.Peer.Lobby.State, LobbyState.InLobby);
        }

        public static void APeerHasOneLoop()
        {
            using var table = Table.InLobby(1);
            Exception error =
                Assert.Throws<InvalidOperationException>(() => _ = new TurnLoop(table.Host.Peer, table.Host));
            Assert.Contains(error.Message, "already has a loop");
        }
    }
}
