using System;
using System.IO;
using System.Linq;
using Instep.Unity;
using UnityEngine;
using UnityStubs;

namespace Instep.Tests
{
    internal static class PanelTests
    {
        public static void F3OpensAndClosesItUnlessTheGameTurnsThatOff()
        {
            using var session = new Session();
            PeerRunner runner = session.Add("Ann");
            PressF3();
            Assert.Contains(Session.OnScreen, "Platform: Memory, ");
            Assert.Contains(Session.OnScreen, $"User: {runner.Peer.Id}");
            Assert.Contains(Session.OnScreen, "Lobby: None\nMatch: None\nLast desync: none");
            PressF3();
            Assert.Equal(Session.OnScreen, "");

            PeerRunner.IsPanelKeyEnabled = false;
            PressF3();
            Assert.Equal(Session.OnScreen, "");
            runner.IsPanelShown = true;
            Devices.AreConnected = false;
            session.UntilShown("Platform");
            Engine.Frame();
        }

        public static void HiddenItHasNoScriptAndNoGuiCall()
        {
            using var session = new Session();
            session.Host();
            PressF3();
            PressF3();
            int calls = Gui.Calls;
            Engine.Frame();
            Assert.Equal(Gui.Calls, calls);
            Assert.Equal(Engine.Find<MonoBehaviour>().Count(), 1);
        }

        public static void SeveralPeersShareOnePanelWhichOpensOnTheOneOnline()
        {
            using var session = new Session();
            PeerRunner.Run(new Peer(new PeerConfig("test") { Platform = Platform.Offline }));
            session.Host();
            PressF3();
            Assert.Contains(Session.OnScreen, "Platform: Memory");
            Session.ClickBeside("Platform");
            Assert.Contains(Session.OnScreen, "Platform: Offline");
            Assert.Equal(Gui.Shown.Count(it => it.Text.StartsWith("Platform", StringComparison.Ordinal)), 1);
            PressF3();
            Assert.Equal(Session.OnScreen, "");
        }

        public static void TheHostSeesItsMembersAndCanKickOne()
        {
            using var session = new Session();
            PeerRunner ann = session.Host(), bo = session.Join(ann), cy = session.Join(ann, "Cy");
            bo.IsPanelShown = true;
            session.UntilShown("Link to the host: Connected");
            Assert.True(Gui.Shown.All(it => it.Text != "Kick"), "a member is offered a kick");

            ann.IsPanelShown = true;
            session.UntilShown("Links: 2");
            Assert.Contains(Session.OnScreen, $"3 of 10, code {ann.Peer.Lobby.GetRoomCode()}");
            Session.ClickBeside("Lobby:");
            Assert.Equal(GUIUtility.systemCopyBuffer, ann.Peer.Lobby.GetInvite());

            Session.ClickBeside($"Member {cy.Peer.Id}");
            session.Until(() => cy.Peer.Lobby.State == LobbyState.None);
            session.UntilShown("Links: 1");
            Assert.Equal(bo.Peer.Lobby.State, LobbyState.InLobby);
        }

        public static void ACallThatIsRefusedShowsWhy()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            ann.AddChoice("Too long", new byte[2000]);
            ann.IsPanelShown = true;
            session.UntilShown("Choice: Too long");
            Session.ClickBeside("Choice: Too long");
            Assert.Contains(Session.OnScreen, "1024");
        }

        public static void AChoiceGoesToTheHostsGame()
        {
            using var session = new Session();
            PeerRunner ann = session.Host(), bo = session.Join(ann);
            new Skirmish(ann.Peer).Loop.CheckChoice = (ulong _, ReadOnlySpan<byte> choice, out uint reason) =>
                (reason = choice[0]) != 2;
            bo.AddChoice("Rome", new byte[] { 1 });
            bo.AddChoice("Troy", new byte[] { 2 });
            bo.IsPanelShown = true;
            session.UntilShown("choice none, Bo");
            Session.ClickBeside("Choice: Rome");
            session.UntilShown("choice Rome, Bo");
            Session.ClickBeside("Choice: Troy");
            session.UntilShown("rejected: ByGame, code 2");
            ann.IsPanelShown = true;
            session.UntilShown("choice 01, Bo");
        }

        public static void ItShowsVersionsBacklogAndPing()
        {
            using var session = new Session();
            session.Network.SetConditions(new NetworkConditions { Delay = TimeSpan.FromMilliseconds(48) });
            PeerRunner ann = session.Host(), bo = session.Join(ann);
            var (host, member) = session.Start(ann, bo);
            member.Loop.IsBusy = () => true;
            host.Wound(0);
            host.Wound(1);
            bo.IsPanelShown = true;
            session.UntilShown("Versions: applied 0, received 2, backlog 2");
            session.UntilShown($"Member {bo.Peer.Id}: Ok, 96 ms, applied 0");
            member.Loop.IsBusy = null;
            session.UntilShown("Versions: applied 2, received 2, backlog 0");
        }

        public static void TheLastDesyncIsShownAndItsReportCanBeSaved()
        {
            using var session = new Session();
            PeerRunner ann = session.Host(), bo = session.Join(ann);
            var (host, member) = session.Start(ann, bo);
            bool isReady = false;
            ann.Peer.Events.ReportReady += _ => isReady = true;
            member.Hp[17]--;
            host.Wound(0);
            session.Until(() => isReady);
            ann.IsPanelShown = true;
            session.UntilShown("Last desync: version 1, Bo");
            Session.ClickBeside("Last desync");
            using Report report = Report.OpenFile(Directory.GetFiles(Application.persistentDataPath).Single());
            Assert.Equal(report.MemberId, bo.Peer.Id);
        }

        public static void MarkupInANameIsShownAsTextAndLoggedOnOneLine()
        {
            const string Markup = "<size=999><#000></noparse>";
            using var session = new Session();
            PeerRunner ann = session.Host(), bo = session.Join(ann, Markup + "\u202Ex");
            var (host, member) = session.Start(ann, bo);
            member.Hp[0]--;
            host.Wound(0);
            ann.IsPanelShown = true;
            session.UntilShown($"Last desync: version 1, {Markup} x");
            Assert.Contains(Session.OnScreen, $"choice none, {Markup} x");
            Assert.True(Gui.Shown.All(it => !it.IsRichText), "a control reads tags");
            Assert.Contains(Session.TakeLog(LogType.Warning), $"desync at version 1 of {bo.Peer.Id}, {Markup} x");
        }

        public static void WhatDoesNotFitTheScreenIsOnLaterPages()
        {
            using var session = new Session();
            Screen.SetResolution(640, 480, false);
            PeerRunner ann = session.Host();
            for (byte i = 0; i < 20; i++)
            {
                ann.AddChoice($"Tribe {i}", new[] { i });
            }
            PressF3();
            Assert.True(Gui.Shown.All(it => it.Area.xMax <= 640 && it.Area.yMax <= 480), "a control is off the screen");
            Session.ClickBeside("page 1 of 2");
            Assert.Contains(Session.OnScreen, "Tribe 19");
            Session.ClickBeside("page 2 of 2");
            Assert.Contains(Session.OnScreen, "Platform");
        }

        public static void ItShowsThatAPeerRecordsOrPlays()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            ann.Peer.Recording.Start("panel.replay");
            session.Start(ann, session.Join(ann)).Host.Wound(0);
            ann.IsPanelShown = true;
            session.UntilShown("Recording: panel.replay");
            Session.ClickBeside("Recording: panel.replay");
            Assert.Equal(ann.Peer.Recording.Path, null);

            ann.Peer.Lobby.Leave();
            using Replay replay = Replay.OpenFile("panel.replay");
            ann.Peer.Playback.Start(replay, new PlaybackOptions { IsPaused = true, HoldsAtEnd = true });
            session.UntilShown("Playback: version 0 of 1, paused");
            Session.ClickBeside("Playback: ");
            session.UntilShown("Playback: version 1 of 1, at the end");
        }

        public static void ItGoesWithItsPeer()
        {
            using var session = new Session();
            PeerRunner ann = session.Host();
            PressF3();
            ann.Peer.Dispose();
            ann.IsPanelShown = true;
            PressF3();
            Assert.Equal(Session.OnScreen, "");
        }

        internal static void PressF3()
        {
            Devices.Press(KeyCode.F3);
            Engine.Frame();
        }
    }
}
