using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Instep.Unity;
using MemoryPack;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.Core;
using TH1_Logic.Net;
using TH1_Logic.Steam;
using UnityEngine;
using UnityStubs;
using static Instep.Tests.Player;
using static Instep.Tests.Visitor;
using static TH1_Logic.Action.CommonActionType;

namespace Instep.Tests
{
    /// <summary>The game in a room on the simulated network, with visitors.</summary>
    public static class RoomTests
    {
        public static void AMemberCannotForgeAnAction()
        {
            Visitor bob = StartWithBob();
            Refusal Ask(byte[] bytes, Waivers waivers = Waivers.None) =>
                RefusalOf(bob.Peer.Match.ProposeAsync(2, bytes, waivers));

            Until("Bob has seen the turn start", () => bob.Peer.Match.IsActive(1));
            Assert.Equal(Ask(Bytes(TrainUnit, 2), Waivers.Turn), Refusal.OutOfTurn);
            Assert.Equal(Ask(Bytes(PlayerSurrender, 1), Waivers.Turn), Refusal.OtherPlayer);
            PlayTurn();
            Until("it is Bob's turn", () => bob.Peer.Match.CanAct(2));
            string before = Hash;
            Assert.Equal(Ask(Bytes(TrainUnit, 3)), Refusal.OtherPlayer);
            Assert.Equal(Ask(Bytes(TurnStart, 2)), Refusal.HostOnly);
            Assert.Equal(Ask(Bytes(AIParamControl, 2)), Refusal.HostOnly);
            Assert.Equal(Ask(Bytes(TrainUnit, 2), Waivers.Version), Refusal.OutOfTurn);
            Assert.Equal(Ask(Bytes(UnitMove, 2)), Refusal.AgainstRules);
            Assert.Equal(Ask(Bytes((CommonActionType)99, 2)), Refusal.AgainstRules);
            Assert.Equal(Ask(Bytes(TrainUnit, 2)[..9]), Refusal.Malformed);
            Assert.Equal(Ask(MemoryPackSerializer.Serialize(new ActionNetData())), Refusal.Malformed);
            Assert.Equal(Hash, before);

            ActionNetData backdated = GameHooks.NewTurnAction(TurnEnd, 2);
            backdated.Version = 1000;
            Assert.Equal(Ask(MemoryPackSerializer.Serialize(backdated)), Refusal.None);
            ExpectEveryAction();
            ExpectQuietConsole();
        }

        public static void TheHostNeitherPlaysForAMemberNorPublishesAWhisper()
        {
            Visitor bob = StartWithBob();
            PlayTurn();
            Until("it is Bob's turn", () => bob.Peer.Match.CanAct(2));
            Assert.True(!Do(TurnEnd, 2) && Map.Net.CurPlayerId == 2, "the host ended Bob's turn");
            Assert.True(!Sender.SendMessageToPlayer(bob.Peer.Id, new ChatMessage { Content = "psst" }), "it was sent");
            ExpectLogged("reaches everyone");
        }

        public static void OfTwoWishesForOneCivilisationTheFirstIsGranted()
        {
            static Task<Outcome> Wish(Visitor who, MemberCiv civ) =>
                who.Peer.Lobby.ChooseAsync(MemoryPackSerializer.Serialize(civ));
            static string Civs(MapConfig config) => string.Join(" ", config.MultiCivs.Select(it => it.CivId));

            Host();
            Visitor bob = Join("Bob"), cy = Join("Cy");
            Task<Outcome> first = Wish(bob, new MemberCiv { CivId = 3, MemberId = Room.GetSelfMemberId() });
            Task<Outcome> second = Wish(cy, new MemberCiv { CivId = 3 });
            Assert.Equal((RefusalOf(first), RefusalOf(second)), (Refusal.None, Refusal.AgainstRules));
            Assert.Equal(RefusalOf(cy.Peer.Lobby.ChooseAsync(new byte[] { 1 })), Refusal.Malformed);

            Assert.True(Sender.ChangeCiv(new MemberCiv { CivId = 3 }), "the wish was not sent");
            UntilNotice("Refused: AgainstRules");
            Assert.Equal(Civs(Main.Instance.MapConfig), "0 3 0");
            bob.Peer.Lobby.Leave();
            Until("Cy knows", () =>
                Civs(MemoryPackSerializer.Deserialize<MapConfig>(cy.Peer.Lobby.GetSettings())) == "0 0");
        }

        public static void WhatPlayersWriteIsShownAsText()
        {
            const string Markup = "<size=999>", Shown = "<<b></b>size=999>";
            LaunchGame();
            var bob = new Visitor(Markup);
            Finish(bob.Peer.Lobby.CreateAsync(new LobbyOptions { MaxMembers = 3 }));
            List<LobbyListInfo> rooms = null;
            Room.OnLobbyListEvent += found => rooms = found;
            Room.SearchPublicLobbies();
            Until("the search is over", () => rooms != null);
            LobbyListInfo room = rooms.Single();
            Assert.Equal((room.OwnerName, room.RoomName, room.OwnerId), (Shown, Shown, bob.Peer.Id));
            Assert.Equal((room.Version, room.CurrentPlayers, room.MaxPlayers, room.GameState), ("1.0", 1, 3, 0));

            Room.JoinLobbyById(room.LobbyId);
            Until("we are in", () => Room.State == LobbyState.InLobby);
            Assert.Equal((Room.GetLobbyData("Owner"), Room.GetRoomCode()), (Shown, room.RoomCode));
            Assert.Equal((Room.GetLobbyOwnerId(), SimpleP2P.Instance.State), (bob.Peer.Id, LinkState.Connected));
            bob.Peer.Lobby.TrySendChat($"a\n{Markup}");
            bob.Peer.Lobby.TrySendMessage(Lobby.ToOthers, Bytes(new StringMessage { Content = $"b\n{Markup}" }));
            Until("both have come", () => Main.UI.Chat.Count == 1 && Engine.Log.Count == 1);
            Assert.Equal(Main.UI.Chat[0], $"<b>{Shown}</b>: a {Shown}");
            ExpectLogged($"b {Shown}");
        }

        public static void MessagesGoToTheHostToAllOrToOne()
        {
            LaunchGame();
            Visitor bob = new("Bob"), cy = new("Cy");
            Finish(bob.Peer.Lobby.CreateAsync());
            Finish(cy.Peer.Lobby.JoinAsync(bob.Peer.Lobby.GetRoomCode()));
            Room.JoinByRoomCode($" {bob.Peer.Lobby.GetRoomCode().ToLowerInvariant()}\r\n");
            Until("we are in", () => Room.GetMemberIds().Count == 3);
            var heard = new List<string>();
            foreach ((Visitor who, string name) in new[] { (bob, "Bob"), (cy, "Cy") })
            {
                who.Peer.Events.Message += (_, bytes, _) => heard.Add(
                    $"{name}:{((StringMessage)MemoryPackSerializer.Deserialize<BaseMessage>(bytes)).Content}");
            }

            Sender.SendMessage(new StringMessage { Content = "host" });
            Sender.BroadcastMessage(new StringMessage { Content = "all" });
            Sender.SendMessageToPlayer(cy.Peer.Id, new StringMessage { Content = "one" });
            SimpleP2P.Instance.Broadcast(Bytes(new StringMessage { Content = "quick" }), reliable: false);
            Until("all have arrived", () => heard.Count == 6);
            heard.Sort(StringComparer.Ordinal);
            Assert.Equal(string.Join(" ", heard), "Bob:all Bob:host Bob:quick Cy:all Cy:one Cy:quick");

            cy.Peer.Lobby.TrySendMessage(Room.GetSelfMemberId(), new[] { (byte)P2PMsgType.ChatMessage, (byte)0 });
            Network.Advance(TimeSpan.FromSeconds(1));
            SimpleP2P.Instance.PollMessages();
            ExpectLogged("2 bytes that are no BaseMessage");
            BaseMessage[] kinds = { new StringMessage(), new ChatMessage(), new InviteMessage() };
            Assert.Equal(string.Join(" ", kinds.Select(it => (int)it.MessageType)), "1 15 16");
        }

        public static void WhatCannotBeDoneIsAnErrorEvent()
        {
            LaunchGame();
            var errors = new List<string>();
            Room.OnLobbyErrorEvent += errors.Add;
            void Fails(Action call, string words)
            {
                errors.Clear();
                call();
                Until($"an error says {words}", () => errors.Count > 0);
                Assert.Contains(errors.Single(), words);
            }

            Fails(() => Room.JoinByRoomCode("no such code!"), "no such code!");
            Fails(() => Room.JoinLobby(12345), "lobby");
            Fails(() => Room.CreateLobby(65, true), "65");
            Fails(() => Main.StartGame(NetMode.Multi, 1), "lobby");
            Fails(() => Room.KickMember(5), "lobby");
            Fails(() => Sender.SendMessage(new StringMessage()), "no room");
            Fails(() => Sender.BroadcastMessage(new ChatMessage { Content = "anyone?" }), "no room");
            Assert.Equal((Room.GetRoomCode(), Room.GetLobbyOwnerId(), Room.GetMemberName(5)), ("", 0ul, ""));

            Room.CreateLobby(2, false);
            UntilNotice("The room has changed");
            Fails(() => Room.InviteFriend(5), "no friends");
            Fails(() => Room.SendGameInvite(5), "no friends");
            Fails(Room.OpenInviteOverlay, "no friends");
            Fails(() => Sender.SendMessageToPlayer(5, new InviteMessage()), "no friends");
            Fails(() => Sender.SendMessage(new ChatMessage { Content = new string('a', 3000) }), "3000");

            Main.StartGame(NetMode.Multi, 1);
            UntilMyTurn();
            MapData running = Map;
            Fails(() => Main.StartGame(NetMode.Single, 2), "still running");
            Assert.True(Map == running, "the match lost its map");
            PlayTurn();
        }

        public static void TheRoomsEventsComeInOrder()
        {
            LaunchGame();
            var told = new List<string>();
            Room.OnLobbyCreatedEvent += _ => told.Add("created");
            Room.OnLobbyEnteredEvent += _ => told.Add("entered");
            Room.OnMemberJoinedEvent += id =>
                told.Add($"+{Room.GetMemberName(id)}{Main.Instance.MapConfig.MultiCivs.Count}");
            Room.OnMemberLeftEvent += id => told.Add($"-{Room.GetMemberName(id)}");
            Room.OnLobbyLeftEvent += reason => told.Add($"{reason}");
            Room.CreateLobby(4, true);
            Until("the room is open", Room.IsLobbyOwner);
            Room.KickMember(Join("Bob").Peer.Id);
            Frame();
            Room.DisbandLobby();
            Frame();
            Assert.Equal(string.Join(" ", told), "created entered +Bob2 -Bob Disbanded");
        }

        public static void AMemberWhoLosesItsHostMayGoOnAlone()
        {
            LaunchGame();
            var bob = new Visitor("Bob");
            Finish(bob.Peer.Lobby.CreateAsync());
            bob.Peer.Lobby.SetSettings(MemoryPackSerializer.Serialize(new MapConfig { Width = 9 }));
            Room.JoinLobby(bob.Peer.Lobby.Info.Id);
            Until("we have the settings", () => Main.Instance.MapConfig.Width == 9);
            Main.Instance.MapConfig.Width = 1;
            Sender.RequestLobbyData();
            Until("we have them again", () => Main.Instance.MapConfig.Width == 9);

            ulong owner = 0;
            Room.OnOwnerChangedEvent += id => owner = id;
            Cut(bob, true);
            UntilNotice("The host is Lost");
            UntilNotice("The host is Stranded");
            Room.TryGoOnAlone();
            UntilNotice("The host is Present");
            Assert.Equal((owner, Main.Instance.MapConfig.MultiCivs.Single().MemberId), (Room.GetSelfMemberId(), owner));
        }

        public static void TheAIPlaysForASilentMemberUntilItIsBack()
        {
            Visitor bob = StartWithBob();
            PlayerConfirmData health = Main.Instance.ConfirmMap.PlayerConfirm[bob.Peer.Id];
            Until("Bob is well", () => health.State == MemberNetState.OK && health.Ping > 0);
            Assert.Equal((health.Ping, health.IsNeedAI()), (0.06f, false));

            Cut(bob, true);
            PlayTurn();
            UntilMyTurn();
            Assert.Equal((health.State, health.IsNeedAI()), (MemberNetState.Timeout, true));
            Assert.True(Time.unscaledTime - health.ErrorTime >= 9, "the AI did not wait");
            Cut(bob, false);
            Until("Bob has its player back", () => !health.IsNeedAI());
        }

        public static void ATurnEndsWhenItsTimeIsUp()
        {
            StartWithBob(config => (config.IsLimitTime, config.TimeLimitSeconds) = (true, 3));
            Frames(50);
            Assert.Equal(MathF.Round(Map.Net.GetTurnSecondsLeft(Map).Value), 2f);
            Until("it is Bob's turn", () => Map.Net.CurPlayerId == 2);
            Assert.Equal(MathF.Round(Map.Net.GetTurnSecondsLeft(Map).Value), 3f);
            Until("the round is over", () => Map.Round == 2);
            ExpectQuietConsole();
        }

        public static void AForceUpdateReachesOneMemberOrAll()
        {
            Visitor bob = StartWithBob();
            Sender.SendRequestForceUpdate();
            Assert.True(IsPlaying, "the host waits for itself");
            Assert.True(Sender.ForceUpdate(bob.Peer.Id), "it was not sent");
            Until("Bob has loaded", () => bob.Loads.Count == 2);
            Frames(10);
            Assert.True(Sender.BroadcastForceUpdate(), "it was not sent");
            Until("Bob has loaded again", () => bob.Loads.Count == 3);
        }

        public static void AnOnlineSaveResumesWithTheAIForWhoeverIsAbsent()
        {
            Visitor bob = StartWithBob();
            PlayTurn();
            Until("it is Bob's turn", () => Map.Net.CurPlayerId == 2);
            byte[] save = Main.SaveGame();
            Main.GameLogic.ChangeState(GameState.Menu);
            UntilNotice("The match has ended: Finished");
            bob.Peer.Lobby.Leave();
            Until("Bob has gone", () => Room.GetMemberIds().Count == 1);

            Main.LoadGame(save);
            UntilMyTurn();
            Assert.Equal((Map.Round, Main.Instance.ConfirmMap.GetPlayerConfirm(bob.Peer.Id).IsNeedAI()), (2u, true));
            Finish(bob.Peer.Lobby.JoinAsync(Room.GetRoomCode()));
            Until("Bob has its player back", () => !Main.Instance.ConfirmMap.GetPlayerConfirm(bob.Peer.Id).IsNeedAI());
            ExpectEveryAction();
            ExpectQuietConsole();
        }

        public static void AGameThatChangesTheMapWhileEnteringItIsTold()
        {
            Host();
            Main.StartGame(NetMode.Multi, 7);
            Main.UI.IsAnimating = true;
            Until("the map has loaded", () => IsPlaying);
            Map.Round = 5;
            Main.UI.IsAnimating = false;
            UntilMyTurn();
            ExpectLogged("may change only what OwnFields lists");
        }

        [Obsolete("It calls what is.")]
        public static void TheOldTimersDoNoHarm()
        {
            Visitor bob = StartWithBob();
            Main.GameLogic.ChangeState(GameState.ForceUpdating);
            LobbyManager.Instance.Peer.GameState = 7;
            Sender.SendHeartbeat();
            Sender.SendHeartbeatReply(bob.Peer.Id);
            Sender.SendMemberStateSync();
            Sender.MapConfirm();
            Room.CheckOwnerChange();
            Room.SetGameState(1);
            Frames(5);
            Assert.Equal((LobbyManager.Instance.Peer.GameState, Room.GetLobbyData("GameState")), (1u, "1"));
            ExpectQuietConsole();
        }

        public static void F3OpensThePanelWhereTheGameHasItsComponent()
        {
            static bool IsShownAfterF3()
            {
                Devices.Press(KeyCode.F3);
                Frames(2);
                return Engine.Find<PeerRunner>().Any(runner => runner.IsPanelShown);
            }

            Host();
            Assert.True(!IsShownAfterF3(), "the panel opened");
            new GameObject("Debug").AddComponent<SteamGUIMono>();
            Assert.True(IsShownAfterF3(), "the panel did not open");
            Assert.Contains(string.Join("\n", Gui.Shown.Select(control => control.Text)), "Civilisation 1");
        }

        private static byte[] Bytes(CommonActionType type, uint playerId) =>
            MemoryPackSerializer.Serialize(GameHooks.NewTurnAction(type, playerId));

        private static byte[] Bytes(BaseMessage message) => MemoryPackSerializer.Serialize(message);

        private static void Cut(Visitor visitor, bool isCut)
        {
            Network.SetCut(visitor.Peer.Id, Room.GetSelfMemberId(), isCut);
            Network.SetCut(Room.GetSelfMemberId(), visitor.Peer.Id, isCut);
        }

        private static void Host()
        {
            LaunchGame();
            Room.CreateLobby(4, true);
            Until("the room is open", () => Main.Instance.MapConfig.MultiCivs.Count == 1);
        }

        private static Visitor StartWithBob(Action<MapConfig> edit = null)
        {
            Host();
            Visitor bob = Join("Bob");
            edit?.Invoke(Main.Instance.MapConfig);
            Main.StartGame(NetMode.Multi, 7);
            UntilMyTurn();
            return bob;
        }
    }
}
