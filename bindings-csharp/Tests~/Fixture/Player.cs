using System;
using System.Collections.Generic;
using System.Linq;
using Instep.Unity;
using RuntimeData;
using TH1_Logic.Action;
using TH1_Logic.AI;
using TH1_Logic.Core;
using TH1_Logic.Net;
using TH1_Logic.Steam;
using UnityEngine;
using UnityStubs;

namespace Instep.Tests
{
    /// <summary>The person at this process's game, who does only what its screens could.</summary>
    internal static class Player
    {
        /// <summary>Three minutes at least, where frames take real time.</summary>
        private const int PatienceFrames = 45_000;

        private static Action beforeFrame;

        public static ILobby Room => LobbyManager.Instance.Lobby;

        public static GameNetSender Sender => GameNetSender.Instance;

        public static MapData Map => Main.MapData;

        public static string Hash => NetData.GetMapDataHash(Map);

        public static bool IsPlaying => Main.GameLogic.State == GameState.Playing;

        public static int Reloads => Main.UI.Notices.Count(notice => notice == "Back in the match");

        public static bool IsMyTurn => IsPlaying && LobbyManager.Instance.Playing.Peer.Match.CanAct(Map.SelfPlayerId);

        /// <summary>Starts the game afresh.</summary>
        public static void Launch(Action eachFrame = null)
        {
            Engine.Quit();
            Engine.Log.Clear();
            (beforeFrame, AILogic.Script, GameHooks.KeptActions) = (eachFrame, null, int.MaxValue);
            Replays.RecordTo = null;
            Engine.Play(typeof(PeerRunner).Assembly);
            Main.Awake();
        }

        public static void Frame()
        {
            beforeFrame?.Invoke();
            Engine.Frame();
        }

        public static void Frames(int count)
        {
            for (int i = 0; i < count; i++)
            {
                Frame();
            }
        }

        public static void Until(string what, Func<bool> isSo)
        {
            for (int frames = 0; !isSo(); Frame())
            {
                if (frames++ > PatienceFrames || Engine.Log.Exists(line => line.Type == LogType.Exception))
                {
                    IEnumerable<string> said = Engine.Log.Select(line => line.Text).Concat(Main.UI.Notices);
                    Assert.True(false, $"gave up waiting until {what}:\n{string.Join("\n", said)}");
                }
            }
        }

        public static void UntilNotice(string notice) => Until(notice, () => Main.UI.Notices.Contains(notice));

        public static void UntilMyTurn() => Until("it is our turn", () => IsMyTurn);

        public static bool Do(CommonActionType type, uint playerId, MapData map = null) =>
            ActionLogicFactory.GetActionLogic(type).CompleteExecute(CommonActionParams.For(map ?? Map, playerId));

        /// <summary>Plays our next turn as the AI would, up to its end.</summary>
        public static void PlayTurn()
        {
            static int TurnsEnded() => Map.Net.Actions.Count(
                it => it.ActionId.ActionType == CommonActionType.TurnEnd && it.Param.PlayerId == Map.SelfPlayerId);

            UntilMyTurn();
            for (int ended = TurnsEnded(); TurnsEnded() == ended;)
            {
                ActionNetData move = AILogic.Think(Map, Map.SelfPlayerId);
                (uint version, int notices) = (Map.Net.GetActionVersion(), Main.UI.Notices.Count);
                bool isDone = ActionLogicFactory.GetActionLogic(move.ActionId).CompleteExecute(move.Param);
                Assert.Equal(Map.Net.GetActionVersion(), isDone ? version + 1 : version);
                Assert.Equal(isDone, Map.Net.Mode == NetMode.Single || Room.IsLobbyOwner());

                // A refusal and a reload each come with a notice.
                Until("we hear", () => Map.Net.GetActionVersion() > version || Main.UI.Notices.Count > notices);
                Until("we may go on", () => IsMyTurn || TurnsEnded() > ended);
            }
        }

        public static void PlayTurns(int count)
        {
            for (int i = 0; i < count; i++)
            {
                PlayTurn();
            }
        }

        /// <summary>Takes the lines with these words off the console, and fails if there is none.</summary>
        public static void ExpectLogged(string words) => Assert.True(
            Engine.Log.RemoveAll(line => line.Text.Contains(words, StringComparison.Ordinal)) > 0,
            $"the console lacks \"{words}\": {string.Join("\n", Engine.Log)}");

        public static void ExpectQuietConsole() =>
            Assert.Equal(string.Join("\n", Engine.Log.Where(line => line.Type != LogType.Log)), "");

        public static void ExpectEveryAction() => Assert.Equal(
            string.Join(" ", Map.Net.Actions.Select(action => action.Version)),
            string.Join(" ", Enumerable.Range(0, (int)Map.Net.GetActionVersion())));
    }
}
