using System;
using System.IO;
using System.Linq;
using Instep;
using Instep.Tests;

namespace Frontier.Tests
{
    internal static class ReplayTests
    {
        public static void APlayerWatchesAMatchThatWasSavedAndResumed()
        {
            using var table = new Table();
            Person ann = table.Seat("Ann");
            Assert.Equal(ann.Button("Watch"), null);
            ann.Click("Single player");
            ann.Click("Start");
            ann.EndTurn();
            ann.See("Round 2 of 30: your turn");
            ann.Click("Save");
            ann.Click("Leave");
            ann.Click("Single player");
            ann.Click("Resume");
            ann.EndTurn();

            // Out of turn.
            ann.App.Session!.Give(new Order(OrderKind.Surrender));
            ann.Click("Back to the lobby");
            string end = ann.World.ToText();
            ann.Click("Leave");

            ann.Click("Watch your last match");
            ann.Click("Pause");
            ann.Click("Beginning");
            ann.See("Round 1 of 30: the Smiths' turn | Smiths (Ann): 7 points | Farmers (AI): 7 points | Replay: 0 of");
            ann.Click("Step");
            ann.See("Replay: 1 of");
            ann.Click("End");
            table.Until(() => ann.Peer.Playback.Info!.Value.IsAtEnd);
            ann.See("The Farmers win");
            while (!ann.Text.Contains("Round 1 of 30", StringComparison.Ordinal))
            {
                ulong before = ann.Peer.Playback.Info!.Value.Version;
                ann.Click("Back");
                table.Until(() => ann.Peer.Playback.Info is { IsSeeking: false } now && now.Version < before);
            }
            ann.Click("Speed: 1");
            ann.Click("Play");
            ann.See("Speed: 2");
            ann.See("The Farmers win");
            Assert.Equal(ann.World.ToText(), end);
            ann.Click("Leave");
            ann.See("Single player");
            AssertJudged(ann.Profile.GetReplays().Single(), Verdict.Verified, "verified");
        }

        public static void AMatchIsWatchedWholeTheMomentThatItIsLeft()
        {
            using var table = new Table();
            Person ann = table.Seat("Ann");
            ann.Click("Single player");
            ann.App.Session!.Start(1);
            ann.EndTurn();
            ann.See("Round 2 of 30: your turn");
            ulong last = ann.Peer.Match.Info!.Value.Applied;
            ann.Peer.Lobby.Leave();
            ann.App.Session!.Watch(Path.Combine(ann.Profile.Folder, "1.replay"));
            ann.Peer.Playback.SetSpeed(Playback.FullSpeed);
            table.Until(() => ann.Peer.Playback.Info!.Value.IsAtEnd);
            Assert.Equal(ann.Peer.Playback.Info!.Value.Version, last);
            Assert.True(!ann.Text.Contains("not whole", StringComparison.Ordinal), ann.Text);
        }

        public static void ADamagedReplayIsExplainedAndAResumedMatchIsRecordedAnew()
        {
            using var table = new Table();
            Person ann = table.Seat("Ann");
            ann.Click("Single player");
            ann.Click("Start");
            ann.EndTurn();
            ann.See("Round 2 of 30: your turn");
            ann.Click("Save");
            ann.Click("Leave");
            ann.Peer.Recording.Stop();
            File.WriteAllText(ann.Profile.GetReplays().Single(), "This is a shopping list, and nothing else at all.");
            ann.Click("Watch");
            Assert.Contains(ann.Page.Rows[0][0].Text, "replay");
            ann.Click("Single player");
            ann.Click("Resume");
            ann.EndTurn();
            ann.Click("Leave");
            ann.Click("Watch");
            AssertJudged(ann.Profile.GetReplays().Single(), Verdict.Incomplete, "starts from a save");
            ann.See("Round 2 of 30");
        }

        public static void AMatchThatCannotBeRecordedSaysSoAndGoesOn()
        {
            using var table = new Table();
            Person ann = table.Seat("Ann");
            ann.Click("Single player");
            Directory.CreateDirectory(Path.Combine(ann.Profile.Folder, "1.replay"));
            ann.App.Session!.Start(1);
            ann.See("This match is not being recorded");
            ann.EndTurn();
        }

        public static void TheRefereeRefusesAWorldThatTheSeedDoesNotMakeAndAnEarlyEnd()
        {
            AssertJudged(Record(rounds: 1, session =>
            {
                session.Game.World = session.Settings.MakeWorld(1, People.All.Take(2).ToList());
                session.Game.World.Realms[0].Glory += 100;
                session.Loop.Start(1, new Seat(0, session.Peer.Id), new Seat(1, Seat.AI));
            }), Verdict.Diverged, "opening state");
            AssertJudged(Record(rounds: 1, session =>
            {
                session.Start(1);
                session.Peer.Update();
                session.Peer.Match.BeginEnd();
                session.Game.WriteState(session.Peer.Store, everything: false);
                session.Peer.Match.Commit(session.Game.Turn);
            }), Verdict.Diverged, "before it is decided");
        }

        public static void FrontierPassesTheSyncTest()
        {
            using Replay replay = Replay.OpenFile(Record(rounds: 15, session => session.Start(3)));
            using var peer = new Peer(Session.Configure(Platform.Offline));
            using SyncTestResult result = SyncTest.Run(peer, replay, () => new Game(peer.Random));
            Assert.True(result.IsPassed, $"{result.Report?.GetText()}");
            Assert.True(result.Steps > 100 && result.Steps >= replay.ActionCount, $"it took {result.Steps} steps");
        }

        private static void AssertJudged(string path, Verdict wanted, string words)
        {
            (Verdict verdict, string detail) = Referee.Judge(path, new VerifyOptions());
            Assert.Contains(detail, words);
            Assert.Equal(verdict, wanted);
        }

        /// <summary>Plays a single player's match to its end, and gives its replay.</summary>
        private static string Record(int rounds, Action<Session> start)
        {
            var profile = new Profile($"{Guid.NewGuid()}");
            using (var peer = new Peer(Session.Configure(Platform.Offline)))
            {
                var session = new Session(peer, profile);
                session.Loop.Budget = TimeSpan.FromHours(1);
                _ = peer.Lobby.CreateAsync();
                peer.Update();
                session.Settings = new Settings { Rounds = rounds };
                start(session);
                for (int frame = 0; peer.Match.Phase != MatchPhase.None; frame++)
                {
                    Assert.True(frame < 5000, "the match never ends");
                    if (session.CanAct)
                    {
                        session.Give(AI.Choose(session.Game.World));
                    }
                    peer.Update();
                }
            }
            return profile.GetReplays().Single();
        }
    }
}
