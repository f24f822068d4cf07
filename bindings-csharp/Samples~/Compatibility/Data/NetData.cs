#nullable enable

using System;
using System.Collections.Generic;
using Instep;
using MemoryPack;
using TH1_Logic.Action;
using TH1_Logic.Net;

namespace RuntimeData
{
    /// <summary>How we take part in a match.</summary>
    public enum NetMode
    {
        /// <summary>The map is no match, as in a map editor. Its actions are executed on the spot.</summary>
        None = (int)Mode.None,

        /// <summary>Alone, with no network.</summary>
        Single = (int)Mode.Single,

        /// <summary>Online, as a player.</summary>
        Multi = (int)Mode.Multi,

        /// <summary>Online with no player of ours, or in a replay.</summary>
        Spectator = (int)Mode.Spectator,
    }

    /// <summary>The match's part of a map.</summary>
    // EDIT: MemoryPack knows a member by its place. Keep the game's own order, or its old saves will not open.
    [MemoryPackable]
    public partial class NetData
    {
        /// <summary>Set it before GameStart. It is ours alone, and each load sets it again.</summary>
        public NetMode Mode;

        /// <summary>Whose turn it is.</summary>
        public uint CurPlayerId;

        /// <summary>Each member's player.</summary>
        public Dictionary<ulong, uint> Players = new Dictionary<ulong, uint>();

        /// <summary>
        /// The actions so far, the present one included, the same for everyone. Only the layer adds to it. Their
        /// params have ids and no references, and their MapHash is not set.
        /// </summary>
        public List<ActionNetData> Actions = new List<ActionNetData>();

        /// <summary>What all of the match's rolls come from.</summary>
        public int RandomSeed;

        /// <summary>For the game's own clocks. <see cref="GetTurnSecondsLeft"/> is the one that counts.</summary>
        [MemoryPackIgnore]
        public float PlayerStartTime;

        /// <summary>For the game's own clocks.</summary>
        [MemoryPackIgnore]
        public float GameStartTime;

        /// <summary>Whether a load has put another map in this one's place.</summary>
        internal bool IsReplaced;

        private Random? ownRandom;

        /// <summary>The hash of what a map shares, without its actions. It serializes the map.</summary>
        public static string GetMapDataHash(MapData mapData)
        {
            var bytes = new ByteWriter();
            MapRecords.WriteShared(mapData, bytes);
            return Library.Hash(bytes.Written).ToString();
        }

        /// <summary>The version of the next action. It counts the game's actions from 0, and nothing else.</summary>
        public uint GetActionVersion() => Actions.Count == 0 ? 0 : Actions[Actions.Count - 1].Version + 1;

        /// <summary>
        /// Inside an action, numbers that are the same for everyone. At any other time they are ours alone. A map that
        /// is being generated, or an AI's copy, has a generator of its own, which starts from RandomSeed.
        /// </summary>
        public Random GetRandom(MapData map) =>
            LobbyManager.Instance.SessionOf(map)?.Peer.Random ?? (ownRandom ??= new Random(RandomSeed));

        /// <summary>What is left of the turn's time limit, or null if there is none.</summary>
        public float? GetTurnSecondsLeft(MapData map) =>
            (float?)LobbyManager.Instance.SessionOf(map)?.Peer.Match.TurnClock?.Left.TotalSeconds;

        /// <summary>Fills <see cref="Players"/> for a new map, before GameStart.</summary>
        public void RefreshPlayerNet(MapData map) => Players = Mode == NetMode.Single
            ? new Dictionary<ulong, uint> { [LobbyManager.Instance.Online.Peer.Id] = GameHooks.SinglePlayerId(map) }
            : GameHooks.PlayersOfMembers(map);

        /// <summary>The latest TurnStart or TurnEnd.</summary>
        internal ActionNetData? LastTurnAction() => Actions.FindLast(IsTurnAction);

        /// <summary>Adds a copy of an action, which is what a peer that loads the list will have.</summary>
        internal void Record(CommonActionId id, CommonActionParams param)
        {
            var action = new ActionNetData { Version = GetActionVersion(), ActionId = id, Param = param };
            Actions.Add(MemoryPackSerializer.Deserialize<ActionNetData>(MemoryPackSerializer.Serialize(action))!);
            // Cut only here, so that the action that says whose turn it is always stays.
            if (IsTurnAction(action))
            {
                Actions.RemoveRange(0, Math.Max(Actions.Count - Math.Max(GameHooks.KeptActions, 1), 0));
            }
        }

        private static bool IsTurnAction(ActionNetData action) =>
            action.ActionId.ActionType is CommonActionType.TurnStart or CommonActionType.TurnEnd;
    }
}
