#nullable enable

using System;
using System.Buffers;
using Instep;
using MemoryPack;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.Core;
using TH1_Logic.Steam;
using UnityEngine;

namespace TH1_Logic.Net
{
    /// <summary>The game, as Instep's loop sees it. A seat is a PlayerId, and an action an ActionNetData.</summary>
    internal sealed class TurnGame : ITurnGame
    {
        private readonly NetSession session;
        private ActionNetData? executed;
        private bool isEntering;
        private ulong? brokenAITurn;

        public TurnGame(NetSession session) => this.session = session;

        /// <summary>The map of the running match. The game may have put another in Main.MapData.</summary>
        public MapData? Map { get; private set; }

        public bool IsExecuting { get; private set; }

        public bool IsThinking { get; private set; }

        public bool IsEndWanted { get; private set; }

        // The id is the version after the last TurnStart or TurnEnd, so each turn has a clock of its own.
        public Turn Turn => new Turn(
            Map!.Net.LastTurnAction()?.Version + 1 ?? 0,
            GameHooks.IsTurnOpen(Map) ? Map.Net.CurPlayerId : Seat.None);

        /// <summary>Records an action and executes it, here and now.</summary>
        public static void Perform(CommonActionId id, CommonActionParams param)
        {
            param.MapData.Net.Record(id, param);
            GameHooks.Execute(id, param);
        }

        /// <summary>Host: starts a match from a new map or a loaded one.</summary>
        public void Start(MapData map, Seat[] seats)
        {
            MapData? before = Map;
            Map = map;
            try
            {
                // Rolls are keyed by the count of actions, so a resumed match must not start that over.
                session.Loop.StartImported((uint)map.Net.RandomSeed, map.Net.GetActionVersion(), seats);
            }
            catch
            {
                Map = before;
                throw;
            }
        }

        /// <summary>The game has gone to its menu.</summary>
        public void Quit()
        {
            // A game passes through its menu when it reloads, and a match that is decided ends by itself.
            if (Map != null && !isEntering && (session.IsReplay || !GameHooks.IsOver(Map)))
            {
                IsEndWanted = !session.Peer.Match.TryQuit() && session.IsHost;
            }
        }

        public void Forget() => (Map, executed, IsEndWanted, brokenAITurn) = (null, null, false, null);

        public bool IsLegal(GameAction action, out uint gameCode)
        {
            gameCode = (uint)Judge(action);
            return gameCode == (uint)Refusal.None;
        }

        public void Execute(GameAction action)
        {
            executed = Bind(MemoryPackSerializer.Deserialize<ActionNetData>(action.Bytes)!);
            ulong turnId = Turn.Id;
            IsExecuting = true;
            try
            {
                Perform(executed.ActionId, executed.Param);
            }
            catch when (session.Peer.Match.IsAI(action.Seat))
            {
                brokenAITurn = turnId;
                throw;
            }
            finally
            {
                IsExecuting = false;
            }
        }

        public void Present(GameAction action)
        {
            GameHooks.Present(executed!.ActionId, executed.Param);
            session.CheckState();
        }

        public void WriteState(Store store, bool everything) => MapRecords.Write(Map!, store, everything);

        public void LoadState(Store store, LoadCause cause)
        {
            MapData loaded = MapRecords.Read(store);
            loaded.Net.Mode = session.IsReplay ? NetMode.Spectator : (NetMode)session.Peer.Info.Mode;
            if (Map != null)
            {
                OwnFields.Of(Map).PutInto(loaded);
                loaded.Net.PlayerStartTime = Map.Net.PlayerStartTime;
                loaded.Net.GameStartTime = Map.Net.GameStartTime;
                Map.Net.IsReplaced = true;
            }
            Main.MapData = Map = loaded;
            if (IsEndWanted)
            {
                // The player is in the menu, and we may no longer be the host who can end the match.
                Quit();
                return;
            }
            isEntering = true;
            try
            {
                GameHooks.OnLoaded(loaded, cause);
            }
            catch (Exception error)
            {
                // The map is in place, so a fault of the screen's must not hold up play.
                Debug.LogException(error);
            }
            finally
            {
                isEntering = false;
            }
        }

        public Owed NextOwed(Match match, IBufferWriter<byte> action)
        {
            if (IsEndWanted || GameHooks.IsOver(Map!))
            {
                return Owed.End;
            }
            if (NextAction(Map!, match) is not ActionNetData next)
            {
                return Owed.Nothing;
            }
            session.CheckState();
            MemoryPackSerializer.Serialize(action, next);
            return Owed.Action(next.Param.PlayerId);
        }

        private ActionNetData? NextAction(MapData map, Match match)
        {
            if (!GameHooks.IsTurnOpen(map))
            {
                return GameHooks.NewTurnAction(CommonActionType.TurnStart, GameHooks.NextPlayerId(map));
            }
            uint playerId = map.Net.CurPlayerId;
            ActionNetData End() => GameHooks.NewTurnAction(CommonActionType.TurnEnd, playerId);
            if (match.IsTurnExpired || GameHooks.IsOut(map, playerId))
            {
                return End();
            }
            if (!match.IsAI(playerId))
            {
                return null;
            }
            if (TryThink(map, playerId, out ActionNetData? move) is not string fault)
            {
                return move;
            }
            // Asked again it would do the same, and everyone would wait for ever.
            Debug.LogError($"The AI's move for player {playerId} {fault}, so its turn ends.");
            return End();
        }

        /// <summary>Gives what is wrong with the AI's move, if anything is.</summary>
        private string? TryThink(MapData map, uint playerId, out ActionNetData? move)
        {
            move = null;
            if (brokenAITurn == Turn.Id)
            {
                return "threw and was undone";
            }
            IsThinking = true;
            try
            {
                move = GameHooks.NextAIAction(map, playerId);
                Refusal refusal = move == null
                    ? Refusal.None
                    : Judge(new GameAction(playerId, MemoryPackSerializer.Serialize(move)));
                return refusal == Refusal.None ? null : $"was refused ({refusal})";
            }
            catch (Exception error)
            {
                Debug.LogException(error);
                return "threw";
            }
            finally
            {
                IsThinking = false;
            }
        }

        private Refusal Judge(GameAction asked)
        {
            ActionNetData? action = GameNetReceiver.TryDeserialize<ActionNetData>(asked.Bytes);
            if (action?.ActionId == null || action.Param == null)
            {
                return Refusal.Malformed;
            }
            if (action.Param.PlayerId != asked.Seat)
            {
                return Refusal.OtherPlayer;
            }
            if (asked.MemberId != 0 && GameHooks.IsHostOnly(action.ActionId))
            {
                return Refusal.HostOnly;
            }
            // A verifier sees the host's TurnStart with a waiver, since no seat is active before it.
            bool isInTurn = (asked.MemberId == 0 || asked.Waivers == Waivers.None)
                && IsInTurn(Map!, action.ActionId, asked.Seat);
            if (GameHooks.IsOver(Map!) || !(isInTurn || GameHooks.IsAllowedOutOfTurn(action.ActionId)))
            {
                return Refusal.OutOfTurn;
            }
            return GameHooks.CanExecute(action.ActionId, Bind(action).Param) ? Refusal.None : Refusal.AgainstRules;
        }

        private static bool IsInTurn(MapData map, CommonActionId id, uint playerId) =>
            id.ActionType == CommonActionType.TurnStart
                ? !GameHooks.IsTurnOpen(map) && playerId == GameHooks.NextPlayerId(map)
                : GameHooks.IsTurnOpen(map) && playerId == map.Net.CurPlayerId;

        private ActionNetData Bind(ActionNetData action)
        {
            action.Param.MapData = Map;
            action.Param.RefreshParams();
            return action;
        }
    }
}
