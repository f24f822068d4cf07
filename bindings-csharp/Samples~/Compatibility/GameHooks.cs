// EDIT THIS FILE. It holds all that the layer has to know about your game: every place that is marked EDIT.
// As it stands it fits the small game that the layer is tested with. The manual's migration.md is the guide.

#nullable enable

using System;
using System.Collections.Generic;
using System.IO;
using Instep;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.AI;
using TH1_Logic.Core;
using TH1_Logic.Steam;
using UnityEngine;

namespace TH1_Logic.Net
{
    /// <summary>What the layer asks of the game, and what it tells it.</summary>
    internal static class GameHooks
    {
        // EDIT 1 of 6: who you are.

        /// <summary>
        /// Searches list, and hosts admit, only the same game and version. Add mods to Content. With SaltedRolls no
        /// member can work out a roll, and loading a save rolls anew.
        /// </summary>
        public static PeerConfig NewConfig() => new PeerConfig("TOHOTOPIA")
        {
            GameVersion = Application.version,
#if UNITY_EDITOR || STEAM_CHANNEL
            Platform = Platform.SteamGuest,
            SteamGameInvites = true,
#else
            Platform = Platform.Offline,
#endif
        };

        // EDIT 2 of 6: actions.

        /// <summary>How many past actions stay in Net.Actions. A rule that reads them all needs them all.</summary>
        public static int KeptActions { get; set; } = int.MaxValue;

        /// <summary>
        /// Whether the rules allow it. A member may send any ids, so check that what they name exists and is the
        /// player's. The layer has checked that the player is the sender's, and that it is that player's turn.
        /// </summary>
        public static bool CanExecute(CommonActionId id, CommonActionParams param) =>
            param.PlayerData != null && ActionLogicFactory.GetActionLogic(id)?.CheckCan(param) == true;

        /// <summary>Changes the map, the same way for everyone.</summary>
        public static void Execute(CommonActionId id, CommonActionParams param) =>
            ActionLogicFactory.GetActionLogic(id).NetCompleteExecute(param);

        /// <summary>What no member may ask for: all that has no button.</summary>
        public static bool IsHostOnly(CommonActionId id) =>
            id.ActionType is CommonActionType.TurnStart or CommonActionType.AIParamControl;

        /// <summary>What a player may do in another's turn.</summary>
        public static bool IsAllowedOutOfTurn(CommonActionId id) => id.ActionType == CommonActionType.PlayerSurrender;

        /// <summary>A TurnStart or a TurnEnd. Only the serialized fields count.</summary>
        public static ActionNetData NewTurnAction(CommonActionType type, uint playerId) => new ActionNetData
        {
            ActionId = new CommonActionId { ActionType = type },
            Param = new CommonActionParams { PlayerId = playerId },
        };

        // EDIT 3 of 6: turns. Answer from the map alone, and change nothing: a new host has only the map.

        /// <summary>Every player, the AI's too.</summary>
        public static List<uint> PlayerIds(MapData map) => map.Players.ConvertAll(player => player.Id);

        /// <summary>Whether the turn of Net.CurPlayerId has started and not ended.</summary>
        public static bool IsTurnOpen(MapData map) => map.Net.LastTurnAction() is ActionNetData last
            ? last.ActionId.ActionType == CommonActionType.TurnStart
            : map.Net.CurPlayerId != 0;

        /// <summary>Whose turn starts next. TurnStart's Execute must make that Net.CurPlayerId.</summary>
        public static uint NextPlayerId(MapData map) => Main.PlayerLogic.GetNextPlayerId(map);

        /// <summary>Whether a player is out. If it was in the middle of its turn, the host ends that.</summary>
        public static bool IsOut(MapData map, uint playerId) => !map.GetPlayer(playerId).IsAlive;

        /// <summary>Whether the match is decided. The host then ends it.</summary>
        public static bool IsOver(MapData map) => map.IsOver();

        /// <summary>
        /// The AI's next move, or its TurnEnd. Null if it is still thinking, or is a coroutine that calls
        /// CompleteExecute by itself, which this hook must not.
        /// </summary>
        public static ActionNetData? NextAIAction(MapData map, uint playerId) => AILogic.Think(map, playerId);

        // EDIT 4 of 6: the room.

        /// <summary>Host: makes MultiCivs list these members and no others.</summary>
        public static void ListMembers(MapConfig config, List<ulong> memberIds)
        {
            config.MultiCivs.RemoveAll(civ => !memberIds.Contains(civ.MemberId));
            foreach (ulong id in memberIds.FindAll(id => !config.MultiCivs.Exists(civ => civ.MemberId == id)))
            {
                config.MultiCivs.Add(new MemberCiv { MemberId = id });
            }
        }

        /// <summary>Host: grants a member's wish, or returns false. Trust memberId, not the wish's own.</summary>
        public static bool TryChangeCiv(MapConfig config, ulong memberId, MemberCiv wish)
        {
            bool isTaken = wish.CivId != 0
                && config.MultiCivs.Exists(civ => civ.CivId == wish.CivId && civ.MemberId != memberId);
            MemberCiv? own = config.MultiCivs.Find(civ => civ.MemberId == memberId);
            if (own == null || isTaken || wish.CivId >= MemberCiv.Count)
            {
                return false;
            }
            own.CivId = wish.CivId;
            return true;
        }

        /// <summary>The civilisations that the debug panel has buttons for.</summary>
        public static IEnumerable<(string Name, MemberCiv Civ)> DebugCivs()
        {
            for (uint id = 0; id < MemberCiv.Count; id++)
            {
                yield return ($"Civilisation {id}", new MemberCiv { CivId = id });
            }
        }

        /// <summary>Which member plays which player of a new map. The AI plays the rest.</summary>
        public static Dictionary<ulong, uint> PlayersOfMembers(MapData map)
        {
            var players = new Dictionary<ulong, uint>();
            for (int i = 0; i < Math.Min(map.MapConfig.MultiCivs.Count, map.Players.Count); i++)
            {
                players[map.MapConfig.MultiCivs[i].MemberId] = map.Players[i].Id;
            }
            return players;
        }

        /// <summary>Whom a single player plays.</summary>
        public static uint SinglePlayerId(MapData map) => map.SelfPlayerId;

        // EDIT 5 of 6: the screen. None of these may change what the map shares.

        /// <summary>While true, actions wait: for an animation, or for the scene to load.</summary>
        public static bool IsBusy() => Main.UI.IsAnimating;

        /// <summary>What a player wrote, for your widgets. Use OneLine if they have rich text turned off.</summary>
        public static string AsText(string text) => PlayerText.ForRichText(text);

        /// <summary>Shows the action that was just executed.</summary>
        public static void Present(CommonActionId id, CommonActionParams param) => Main.UI.ShowAction(id, param);

        /// <summary>
        /// Enters the match with this map, which replaces any other. The host does too. SetGameState(0) is ignored
        /// until this returns; on a later frame it would quit the match.
        /// </summary>
        public static void OnLoaded(MapData map, LoadCause cause)
        {
            if (cause == LoadCause.Start)
            {
                Main.NetStartGame(map);
                return;
            }
            Main.GameLogic.ChangeState(GameState.Menu);
            Main.UI.CloseAll();
            Main.NetResumeMatch(map);
        }

        /// <summary>Whether the game is in its menu, for SendHeartbeat.</summary>
        public static bool IsInMenu() => Main.GameLogic.State == GameState.Menu;

        /// <summary>We have asked for a force update. OnLoaded follows.</summary>
        public static void OnForceUpdating() => Main.GameLogic.ChangeState(GameState.ForceUpdating);

        /// <summary>The match is over for us.</summary>
        public static void OnMatchEnded(MatchEnd how)
        {
            Main.GameLogic.ChangeState(GameState.Menu);
            Main.UI.ShowNotice($"The match has ended: {how}");
        }

        /// <summary>The host has changed Main.Instance.MapConfig.</summary>
        public static void OnLobbyDataChanged() => Main.UI.ShowNotice("The room has changed");

        /// <summary>An action or a civilisation that we asked for was refused.</summary>
        public static void OnRejected(Rejection why, Refusal refusal) =>
            Main.UI.ShowNotice(why == Rejection.ByGame ? $"Refused: {refusal}" : $"Refused: {why}");

        /// <summary>We have lost the host or have one again. If Stranded, offer to save, leave or TryGoOnAlone.</summary>
        public static void OnHostState(HostState state) => Main.UI.ShowNotice($"The host is {state}");

        /// <summary>A member has run out of repairs, and the AI plays for it. A force update tries again.</summary>
        public static void OnRepairFailed(ulong memberId) =>
            Main.UI.ShowNotice($"{LobbyManager.Instance.Lobby.GetMemberName(memberId)} is out of step");

        /// <summary>The report on a desync, or on a failed development check.</summary>
        public static void OnReport(Report report)
        {
            Debug.LogError(report.GetText());
            report.ExportFile(Path.Combine(Application.persistentDataPath, "latest.report"));
        }

        /// <summary>A message has come. The sender is known from its connection.</summary>
        public static void OnMessage(ulong senderId, BaseMessage message)
        {
            switch (message)
            {
                case ChatMessage chat:
                    Main.UI.ShowChat(LobbyManager.Instance.Lobby.GetMemberName(senderId), chat.Content);
                    break;
                case InviteMessage invite:
                    Main.UI.ShowNotice($"{invite.SenderName} invites you to room {invite.LobbyId}");
                    break;
                case StringMessage line:
                    Debug.Log($"From {senderId}: {line.Content}");
                    break;
            }
        }
    }

    // EDIT 6 of 6: the serialized fields of MapData that differ between players.

    /// <summary>They are neither hashed nor sent, and a load keeps ours. Net.Mode is taken care of.</summary>
    internal struct OwnFields
    {
        private uint selfPlayerId;
        private uint cameraGridId;

        public static OwnFields Of(MapData map) =>
            new OwnFields { selfPlayerId = map.SelfPlayerId, cameraGridId = map.CameraGridId };

        public readonly void PutInto(MapData map)
        {
            map.SelfPlayerId = selfPlayerId;
            map.CameraGridId = cameraGridId;
        }
    }
}
