#nullable enable

using System;
using System.Collections.Generic;
using Instep;
using MemoryPack;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.Core;
using TH1_Logic.Net;
using UnityEngine;

namespace TH1_Logic.Steam
{
    /// <summary>
    /// All that the game sends. A call that gives false has sent nothing; if Instep refused it, the reason is in the
    /// console and in <see cref="ILobby.OnLobbyErrorEvent"/>.
    /// </summary>
    public sealed class GameNetSender
    {
        private GameNetSender()
        {
        }

        /// <summary>The only one.</summary>
        public static GameNetSender Instance { get; } = new GameNetSender();

        private static NetSession Online => LobbyManager.Instance.Online;

        /// <summary>
        /// Starts a match from Main.MapData, which is new or comes from a save: alone if its Net.Mode is Single, and
        /// otherwise as the room's host. On a later frame everyone gets a copy through NetStartGame, the caller too.
        /// </summary>
        public bool GameStart()
        {
            bool hasStarted = Start(Main.MapData);
            if (!hasStarted && LobbyManager.Instance.Playing?.Game.Map is MapData running)
            {
                Main.MapData = running;
            }
            return hasStarted;
        }

        /// <summary>
        /// The whole of ActionLogicBase.CompleteExecute. A host or a single player executes the action before this
        /// returns. A member only asks for it, and so does anyone from inside a hook. Inside another action, or on an
        /// AI's copy of the map, it is executed on the spot and nothing is sent.
        /// </summary>
        /// <returns>Whether it has been executed.</returns>
        public bool CompleteExecute(CommonActionId id, CommonActionParams param)
        {
            MapData map = param.MapData ??= Main.MapData;
            NetSession? session = LobbyManager.Instance.SessionOf(map);
            if (session != null && !session.Game.IsExecuting)
            {
                if (session.Game.IsThinking)
                {
                    throw new InvalidOperationException("NextAIAction must return its move, not execute it.");
                }
                if (session.IsHost && !session.Loop.IsCallingGame)
                {
                    return ActionExecute(id, param);
                }
                _ = ActionConfirm(id, param);
                return false;
            }

            bool isShown = session == null && map == Main.MapData;
            if (map.Net.IsReplaced || (isShown && map.Net.Mode != NetMode.None))
            {
                Debug.LogWarning(map.Net.IsReplaced
                    ? $"{id.ActionType} is for a map that a load has replaced. Read Main.MapData again."
                    : $"{id.ActionType} is for a map whose match is not running. GameStart starts one.");
                return false;
            }
            if (!GameHooks.CanExecute(id, param))
            {
                return false;
            }
            TurnGame.Perform(id, param);
            if (isShown)
            {
                GameHooks.Present(id, param);
            }
            return true;
        }

        /// <summary>Host: checks, executes and sends an action of ours or the AI's. Do not execute it again.</summary>
        /// <returns>Whether it has been executed.</returns>
        public bool ActionExecute(CommonActionId id, CommonActionParams param) =>
            Checked() is NetSession session && session.Execute(param.PlayerId, Pack(id, param));

        /// <summary>Asks the host for an action. It is executed on a later frame, or OnRejected is called.</summary>
        /// <returns>False if it was not asked for: our own map forbids it, or the player is not ours.</returns>
        public bool ActionConfirm(CommonActionId id, CommonActionParams param) =>
            Checked() is NetSession session
            && session.Propose(param.PlayerId, Pack(id, param), GameHooks.IsAllowedOutOfTurn(id));

        /// <summary>Asks the host to end our turn. The host starts the next.</summary>
        public bool TurnEndConfirm()
        {
            uint playerId = LobbyManager.Instance.Playing?.Game.Map?.Net.CurPlayerId ?? Seat.None;
            ActionNetData end = GameHooks.NewTurnAction(CommonActionType.TurnEnd, playerId);
            return ActionConfirm(end.ActionId, end.Param);
        }

        /// <summary>Member: asks for the host's map. Asking again meanwhile changes nothing.</summary>
        public void SendRequestForceUpdate()
        {
            if (Online.Try(peer => peer.Match.TryRequestForceUpdate()))
            {
                GameHooks.OnForceUpdating();
            }
        }

        /// <summary>Host: has a member load our map.</summary>
        public bool ForceUpdate(ulong memberId) => Online.Try(peer => peer.Match.PushForceUpdate(memberId));

        /// <summary>Host: has all the others load our map.</summary>
        public bool BroadcastForceUpdate() => ForceUpdate(Lobby.ToOthers);

        /// <summary>Asks the host, who may be us, for a civilisation. MultiCivs changes, or OnRejected comes.</summary>
        public bool ChangeCiv(MemberCiv civ) =>
            Online.Try(peer => { _ = peer.Lobby.ChooseAsync(MemoryPackSerializer.Serialize(civ)); });

        /// <summary>Host: sends Main.Instance.MapConfig, after changing it. Whoever joins later gets it too.</summary>
        public bool UpdateLobbyData() =>
            Online.Try(peer => peer.Lobby.SetSettings(MemoryPackSerializer.Serialize(Main.Instance.MapConfig)));

        /// <summary>Asks the host for its MapConfig again.</summary>
        public bool RequestLobbyData() => Online.Try(peer => peer.Lobby.RequestSettings());

        /// <summary>Sends a message to the host.</summary>
        public bool SendMessage(BaseMessage message) => SendMessageToPlayer(Lobby.ToHost, message);

        /// <summary>Sends a message to everyone else. A member's goes through the host.</summary>
        public bool BroadcastMessage(BaseMessage message) => SendMessageToPlayer(Lobby.ToOthers, message);

        /// <summary>Sends a message to one member.</summary>
        public bool SendMessageToPlayer(ulong memberId, BaseMessage message) => message switch
        {
            ChatMessage when memberId is not (Lobby.ToHost or Lobby.ToOthers) => RefuseWhisper(),
            ChatMessage chat => Online.TrySend(lobby => lobby.TrySendChat(chat.Content)),
            InviteMessage => Online.Try(peer => peer.Friends.InviteInGame(memberId)),
            _ => SimpleP2P.Instance.SendTo(memberId, MemoryPackSerializer.Serialize(message)),
        };

        /// <summary>
        /// Optional: tells the heartbeats whether the game is in its menu. They go out without this call, and say so
        /// from the end of one match to the start of the next.
        /// </summary>
        public void SendHeartbeat() => Online.Try(peer => { peer.GameState = GameHooks.IsInMenu() ? 0u : 1u; });

        /// <summary>Does nothing.</summary>
        [Obsolete("Delete this call: Instep answers heartbeats. The ping is in PlayerConfirmData.")]
        public void SendHeartbeatReply(ulong memberId)
        {
        }

        /// <summary>Does nothing.</summary>
        [Obsolete("Delete this call: everyone's PlayerConfirmData is always up to date.")]
        public void SendMemberStateSync()
        {
        }

        /// <summary>Does nothing.</summary>
        [Obsolete("Delete this call: Instep compares hashes after each action and while idle, and repairs.")]
        public void MapConfirm()
        {
        }

        private static bool Start(MapData map)
        {
            if (!LobbyManager.Instance.CheckRoomIsIdle())
            {
                return false;
            }
            map.Net.Actions ??= new List<ActionNetData>();
            // Going on alone with an online save leaves the others' players to the AI.
            if (map.Net.Players is not { Count: > 0 } || (map.Net.Mode == NetMode.Single && map.Net.Players.Count > 1))
            {
                map.Net.RefreshPlayerNet(map);
            }

            NetSession session = map.Net.Mode == NetMode.Single ? LobbyManager.Instance.StartAlone() : Online;
            var holders = new Dictionary<uint, ulong>();
            foreach (KeyValuePair<ulong, uint> held in map.Net.Players!)
            {
                holders[held.Value] = session == Online ? held.Key : session.Peer.Id;
            }
            List<Seat> seats = GameHooks.PlayerIds(map)
                .ConvertAll(id => new Seat(id, holders.TryGetValue(id, out ulong holder) ? holder : Seat.AI));
            return Online.Try(_ =>
            {
                MapConfig config = map.MapConfig;
                session.Peer.Match.SetTurnLimit(TimeSpan.FromSeconds(config.IsLimitTime ? config.TimeLimitSeconds : 0));
                session.Game.Start(map, seats.ToArray());
            });
        }

        private static bool RefuseWhisper()
        {
            Online.Fail("A ChatMessage reaches everyone. For one player, send a message of the game's own.");
            return false;
        }

        private static NetSession? Checked()
        {
            NetSession? session = LobbyManager.Instance.Playing;
            session?.CheckState();
            return session;
        }

        private static byte[] Pack(CommonActionId id, CommonActionParams param) =>
            MemoryPackSerializer.Serialize(new ActionNetData { ActionId = id, Param = param });
    }
}
