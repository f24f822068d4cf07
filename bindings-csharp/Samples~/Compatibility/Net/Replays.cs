#nullable enable

using System;
using Instep;

namespace TH1_Logic.Net
{
    /// <summary>
    /// Recording matches, and going through one. That takes the place of a single player's match, and calls the hooks
    /// as a spectator's does. Its map is in Main.MapData.
    /// </summary>
    public static class Replays
    {
        /// <summary>The file that each match from now on is recorded to, in place of the last. Null for none.</summary>
        public static string? RecordTo { get; set; }

        /// <summary>Plays a replay until the game goes to its menu, and gives the controls.</summary>
        /// <returns>Null if it cannot, with the reason in <see cref="ILobby.OnLobbyErrorEvent"/>.</returns>
        public static Playback? Watch(string path)
        {
            Playback? playback = null;
            _ = LobbyManager.Instance.CheckRoomIsIdle() && LobbyManager.Instance.Online.Try(_ =>
            {
                using Replay replay = Open(path);
                Playback opened = LobbyManager.Instance.OpenAlone().Peer.Playback;
                opened.Start(replay, new PlaybackOptions { HoldsAtEnd = true });
                playback = opened;
            });
            return playback;
        }

        /// <summary>Plays a replay to its verdict before returning. No action is presented.</summary>
        public static Verification Verify(string path, VerifyOptions? options = null)
        {
            LobbyManager.Instance.FinishRecording(path);
            return Headless(session => session.Loop.VerifyFile(path, options));
        }

        /// <summary>Finds the first action of a replay that does something else after the map is reloaded.</summary>
        public static SyncTestResult RunSyncTest(string path)
        {
            using Replay replay = Open(path);
            return Headless(session => SyncTest.Run(session.Peer, replay, () => session.Game));
        }

        private static Replay Open(string path)
        {
            LobbyManager.Instance.FinishRecording(path);
            return Replay.OpenFile(path);
        }

        private static T Headless<T>(Func<NetSession, T> run)
        {
            NetSession session = LobbyManager.Instance.OpenAlone();
            using Peer peer = session.Peer;
            session.IsHeadless = true;
            return run(session);
        }
    }
}
