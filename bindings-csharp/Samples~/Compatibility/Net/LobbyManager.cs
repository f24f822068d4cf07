#nullable enable

using System;
using Instep;
using RuntimeData;
using TH1_Logic.Steam;
using UnityEngine;

namespace TH1_Logic.Net
{
    /// <summary>Starts and stops the netcode. Instep pumps itself each frame, and stops when Unity does.</summary>
    public sealed class LobbyManager
    {
        private const string RoomIsBusy =
            "The room's match is still running. End or quit it, and wait for OnMatchEnded.";

        private NetSession? online;
        private NetSession? alone;
        private ILobby? lobby;

        private LobbyManager()
        {
        }

        /// <summary>The only one.</summary>
        public static LobbyManager Instance { get; } = new LobbyManager();

        /// <summary>The room. Each <see cref="Init()"/> makes a new one, with no handlers.</summary>
        public ILobby Lobby => lobby ?? throw NotStarted();

        /// <summary>The room's peer, for all that Instep offers beyond this layer.</summary>
        public Peer Peer => Online.Peer;

        internal NetSession Online => online ?? throw NotStarted();

        /// <summary>The session whose match is running.</summary>
        internal NetSession? Playing => alone?.Game.Map != null ? alone : online?.Game.Map != null ? online : null;

        /// <summary>Starts on the platform of this build. On Steam, call it after SteamAPI.Init.</summary>
        public void Init() => Init(LocalTesting.Apply(GameHooks.NewConfig(), Environment.GetCommandLineArgs()));

        /// <summary>Starts with these settings. If their platform is unavailable, one can still play alone.</summary>
        public void Init(PeerConfig config)
        {
            Shutdown();
            try
            {
                Open(config);
            }
            catch (Exception error)
                when (error is InstepException or InvalidOperationException or NotSupportedException)
            {
                Debug.LogError($"Only single player is available: {error.Message}");
                Shutdown();
                Open(OfflineConfig());
            }
        }

        /// <summary>Leaves the room and stops. Call it before SteamAPI.Shutdown.</summary>
        public void Shutdown()
        {
            alone?.Peer.Dispose();
            online?.Peer.Dispose();
        }

        internal NetSession? SessionOf(MapData map) => Playing is NetSession it && it.Game.Map == map ? it : null;

        /// <summary>The game has room for one map. Says so, and gives false, if the room's match has it.</summary>
        internal bool CheckRoomIsIdle()
        {
            if (Online.Game.Map != null)
            {
                Online.Fail(RoomIsBusy);
            }
            return Online.Game.Map == null;
        }

        /// <summary>A single player or a replay has its own peer, so that the room and Steam's invites go on.</summary>
        internal NetSession OpenAlone()
        {
            if (Online.Game.Map != null)
            {
                throw new InvalidOperationException(RoomIsBusy);
            }
            alone?.Peer.Dispose();
            return alone = new NetSession(OfflineConfig());
        }

        /// <summary>Makes a replay whole before it is opened, unless the room's match is still adding to it.</summary>
        internal void FinishRecording(string path)
        {
            alone?.FinishRecording(path);
            if (!Peer.IsDisposed && Peer.Match.Phase == MatchPhase.None)
            {
                Online.FinishRecording(path);
            }
        }

        internal NetSession StartAlone()
        {
            NetSession session = OpenAlone();
            _ = session.Peer.Lobby.CreateAsync();
            session.Peer.Update();
            return session;
        }

        private static PeerConfig OfflineConfig()
        {
            PeerConfig config = GameHooks.NewConfig();
            config.Platform = Platform.Offline;
            return config;
        }

        private static InvalidOperationException NotStarted() =>
            new InvalidOperationException("Call LobbyManager.Instance.Init() first.");

        private void Open(PeerConfig config)
        {
            online = new NetSession(config);
            online.Peer.Events.MatchStarting += () => alone?.Peer.Dispose();
            SteamGUIMono.Prepare(online.Runner);
            // First, so that MultiCivs is up to date when the game hears of a member.
            GameNetReceiver.Instance.ListenToRoom(online);
            lobby = config.Platform == Platform.SteamGuest ? new SteamLobbyManager(online) : new LobbyBase(online);
        }
    }
}
