#nullable enable

using System;
using System.Diagnostics;
using System.IO;
using Instep;
using Instep.Unity;
using TH1_Logic.Steam;

namespace TH1_Logic.Net
{
    /// <summary>A peer with the game on it. The room has one, and so has a single player's match.</summary>
    internal sealed class NetSession
    {
        public NetSession(PeerConfig config)
        {
            Peer = new Peer(config);
            Game = new TurnGame(this);
            Loop = new TurnLoop(Peer, Game)
            {
                IsBusy = () => !Game.IsEndWanted && GameHooks.IsBusy(),
                AllowedWaivers = Waivers.Turn | Waivers.Version,
#if CHECK_ACTIONDEFFERENCE
                Checkpoints = Checkpoints.EveryAction,
#endif
            };
            Peer.Disposing += Game.Forget;
            Peer.Events.RequestRejected += it => GameHooks.OnRejected(it.Rejection, (Refusal)it.GameCode);
            Peer.Events.MatchStarting += Record;
            Peer.Events.RecordingEnded += WarnOfFailure;
            GameNetReceiver.Instance.ListenToMatch(this);
            Runner = PeerRunner.Run(Peer);
        }

        /// <summary>Something was refused, and this sentence says why.</summary>
        public event Action<string>? Failed;

        public Peer Peer { get; }

        public TurnGame Game { get; }

        public TurnLoop Loop { get; }

        public PeerRunner Runner { get; }

        /// <summary>Whether it verifies or tests a replay. The peer then has to outlast its match.</summary>
        public bool IsHeadless { get; set; }

        public bool IsReplay => IsHeadless || Peer.Playback.Info != null;

        // A game's OnDestroy can come after the peer's end, so nothing here throws for that.
        public LobbyState State => Peer.IsDisposed ? LobbyState.None : Peer.Lobby.State;

        public bool IsInLobby => State == LobbyState.InLobby;

        public bool IsHost => IsInLobby && Peer.Lobby.IsHost;

        public Member[] GetMembers() => IsInLobby ? Peer.Lobby.GetMembers() : Array.Empty<Member>();

        public Member GetMember(ulong id) => Peer.IsDisposed ? default : Peer.Lobby.GetMember(id);

        /// <summary>Makes a call. If Instep refuses it, says so through <see cref="Failed"/> and gives false.</summary>
        public bool Try(Func<Peer, bool> call)
        {
            try
            {
                return !Peer.IsDisposed && call(Peer);
            }
            catch (InstepException error)
            {
                Fail(error.Message);
                return false;
            }
        }

        public bool Try(Action<Peer> call) => Try(peer =>
        {
            call(peer);
            return true;
        });

        /// <summary>As Try, for a message or a chat line. Instep drops one outside a room with no word.</summary>
        public bool TrySend(Func<Lobby, bool> send) => Try(peer =>
        {
            if (!IsInLobby)
            {
                Fail("The message was not sent, since we are in no room. Create or join one first.");
            }
            return IsInLobby && send(peer.Lobby);
        });

        public void Fail(string sentence)
        {
            UnityEngine.Debug.LogWarning(PlayerText.ForRichText(sentence));
            Failed?.Invoke(GameHooks.AsText(sentence));
        }

        /// <summary>Asks the host for an action. If our own map forbids it, it is refused at once.</summary>
        public bool Propose(uint seat, byte[] action, bool isAllowedOutOfTurn)
        {
            if (Game.Map == null)
            {
                return false;
            }
            Waivers waivers = isAllowedOutOfTurn ? Loop.AllowedWaivers : Waivers.None;
            uint refusal = 0;
            Rejection why =
                Peer.Match.Phase != MatchPhase.Playing ? Rejection.Stale
                : Peer.Match.GetSeat(seat)?.Holder != Peer.Id ? Rejection.NotYourSeat
                : !Game.IsLegal(new GameAction(seat, action, Peer.Id, waivers), out refusal) ? Rejection.ByGame
                : !Peer.Match.TryPropose(seat, action, waivers) ? Rejection.Abandoned
                : Rejection.None;
            if (why != Rejection.None)
            {
                GameHooks.OnRejected(why, (Refusal)refusal);
            }
            return why == Rejection.None;
        }

        /// <summary>Host: executes an action of ours or the AI's. A member who is back plays for itself.</summary>
        public bool Execute(uint seat, byte[] action) =>
            Peer.Match.GetSeat(seat) is Seat held && (held.IsAI || held.Holder == Peer.Id)
            && Loop.TryExecute(seat, action);

        /// <summary>Reports a map that has changed outside an action.</summary>
        [Conditional("CHECK_ACTIONDEFFERENCE")]
        public void CheckState()
        {
            using Report? report = Game.Map == null ? null : Loop.CheckState();
            if (report != null)
            {
                GameHooks.OnReport(report);
            }
        }

        /// <summary>Ends a recording to this file, and waits until the disk has it all.</summary>
        public void FinishRecording(string path)
        {
            try
            {
                if (!Peer.IsDisposed && Peer.Recording.Path is string recorded && IsSameFile(recorded, path))
                {
                    Peer.Recording.Stop();
                }
            }
            catch (InstepException)
            {
                // WarnOfFailure hears of it too.
            }
        }

        private static bool IsSameFile(string first, string second)
        {
            try
            {
                // Windows and macOS ignore case.
                return Path.GetFullPath(first).Equals(Path.GetFullPath(second), StringComparison.OrdinalIgnoreCase);
            }
            catch (ArgumentException)
            {
                // It is no path, and opening it says so.
                return false;
            }
        }

        private void Record()
        {
            if (Replays.RecordTo is string path && !IsReplay)
            {
                _ = LobbyManager.Instance.Online.Try(_ => Peer.Recording.Start(path));
            }
        }

        private void WarnOfFailure(RecordingEnd end)
        {
            if (end.Error != null)
            {
                LobbyManager.Instance.Online.Fail($"The recording has stopped: {end.Error.Message}");
            }
        }
    }
}
