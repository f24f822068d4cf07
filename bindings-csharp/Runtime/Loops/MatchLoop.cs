#nullable enable
using System;
using System.Diagnostics;

namespace Instep
{
    /// <summary>
    /// Runs a game on a peer, from inside <see cref="Peer.Update"/>. This is what a <see cref="TurnLoop"/>, a
    /// <see cref="LockstepLoop"/> and a <see cref="StateSyncLoop"/> share: starting, loading and saving. What the game
    /// throws goes to <see cref="Peer.Faulted"/>.
    /// </summary>
    public abstract partial class MatchLoop
    {
        /// <summary>How many updates pass before what failed, and would fail again, is tried once more.</summary>
        private protected const int RetryUpdates = 60;
        private const int LoadAttempts = 3;

        private readonly IGame game;
        private readonly Netcode netcode;
        private LoadOrder load;
        private Loading loading;
        private int loadRest;
        private int owedRest;
        private int failedLoads;
        private long? gateShutAt;

        private protected MatchLoop(Peer peer, IGame game, Netcode netcode)
        {
            (Peer, Match, this.netcode) = (peer, peer.Match, netcode);
            this.game = game ?? throw new ArgumentNullException(nameof(game));
            if (Match.Phase != MatchPhase.None)
            {
                throw new InvalidOperationException(peer.Info.Mode == Mode.Replay
                    ? "The peer is playing a replay or a sync test. A game that a sync test makes needs no loop."
                    : "The peer is already in a match. Make its loop before joining.");
            }
            peer.Attach(Update);
            peer.Events.Load += order => (load, loading, loadRest, failedLoads) = (order, Loading.Ordered, 0, 0);
            peer.Events.MatchEnded += _ => (loading, owedRest) = (Loading.No, 0);
        }

        private enum Loading
        {
            No,
            Ordered,
            Read,
        }

        /// <summary>The peer that it runs on.</summary>
        public Peer Peer { get; }

        /// <summary>
        /// The animation gate. While it gives true a load does not count as finished, and no action, frame or tick is
        /// executed, other than by <see cref="TurnLoop.TryExecute"/>. Events, chat and heartbeats go on, and being
        /// behind is no error.
        /// </summary>
        public Func<bool>? IsBusy { get; set; }

        /// <summary>
        /// How long the gate may stay shut online before <see cref="Peer.Faulted"/> hears of it; by default a minute.
        /// An animation that never ends holds up everyone if it is the host's.
        /// </summary>
        public TimeSpan BusyWarning { get; set; } = TimeSpan.FromMinutes(1);

        /// <summary>
        /// Whether we are inside one of the game's own methods, where <see cref="TurnLoop.TryExecute"/> cannot run.
        /// </summary>
        public bool IsCallingGame { get; private protected set; }

        private protected Match Match { get; }

        /// <summary>
        /// Saves the match as of the last action, frame or tick. Any peer can, also with its host lost, and from the
        /// game's <c>Present</c>. Exporting it does the heavy work, on any thread.
        /// </summary>
        public Save Save()
        {
            // With no snapshot, the library saves the last checkpoint or says why it cannot.
            _ = TryWriteSnapshot();
            return Match.Save();
        }

        /// <summary>
        /// The development check: gives a report if the game has changed its state outside an action, or has not
        /// written a record that it changed. It serializes the whole state. It gives null if all is well, and when there
        /// is nothing to compare: outside play, while the game checks or executes an action, and between two
        /// checkpoints of a real-time match or a replay. So call it from <c>Present</c> or after an update.
        /// </summary>
        /// <exception cref="InvalidOperationException">The last action was no checkpoint.</exception>
        public Report? CheckState()
        {
            if (Match.Phase != MatchPhase.Playing || !TryWriteSnapshot())
            {
                return null;
            }
            try
            {
                return Match.CheckSnapshot();
            }
            catch (InstepException error) when (error.Status == Status.WrongPhase)
            {
                if (netcode != Netcode.Turns || Peer.Info.Mode == Mode.Replay)
                {
                    return null;
                }
                throw new InvalidOperationException(
                    "The last action was no checkpoint. Set the host's Checkpoints to EveryAction while checking.",
                    error);
            }
        }

        /// <summary>Executes and finishes the entry just taken.</summary>
        internal static void Apply(IGame game, Peer peer, in Entry entry, ReadOnlySpan<byte> bytes)
        {
            switch (entry.Kind)
            {
                case EntryKind.Action when game is ITurnGame turns:
                    turns.Execute(new GameAction(entry.Seat, bytes, entry.MemberId));
                    break;
                case EntryKind.Frame when game is ILockstepGame lockstep:
                    lockstep.Simulate(peer.Match.ReadFrame());
                    break;
                case EntryKind.Action or EntryKind.Frame:
                    throw new InvalidOperationException($"This kind of game cannot execute an entry of {entry.Kind}.");
            }
            if (entry.IsCheckpoint)
            {
                game.WriteState(peer.Store, everything: false);
            }
            peer.Match.Applied();
        }

        private protected static double SecondsSince(long timestamp) =>
            (double)(Stopwatch.GetTimestamp() - timestamp) / Stopwatch.Frequency;

        /// <summary>Does one piece of this kind of match's work. False ends the update.</summary>
        private protected abstract bool Play();

        /// <summary>Whether an update that began at this timestamp has to leave the rest to the next.</summary>
        private protected abstract bool IsOutOfTime(long start);

        /// <summary>Applies the entry just taken, or fails it and returns false.</summary>
        private protected bool TryApply(in Entry entry, ReadOnlySpan<byte> bytes)
        {
            try
            {
                Apply(game, Peer, entry, bytes);
                return true;
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                // Refused only if the game has left the match meanwhile.
                _ = NativeMethods.instep_entry_failed(Peer.Handle);
                Peer.ReportFault($"Applying version {entry.Version} threw. The state will be loaded again.", error);
                return false;
            }
        }

        private void Update()
        {
            long start = Stopwatch.GetTimestamp();
            loadRest = Math.Max(loadRest - 1, 0);
            owedRest = Math.Max(owedRest - 1, 0);
            while (Step())
            {
                Peer.RaiseEvents();
                if (IsOutOfTime(start))
                {
                    return;
                }
            }
        }

        /// <summary>Does one piece of work, if there is any.</summary>
        private bool Step()
        {
            IsCallingGame = true;
            try
            {
                if (loading == Loading.Ordered)
                {
                    return loadRest == 0 && ReadState();
                }
                if (IsGateShut())
                {
                    WarnOfStuckGate();
                    return false;
                }
                gateShutAt = null;
                return loading == Loading.Read ? FinishLoad() : Play();
            }
            finally
            {
                IsCallingGame = false;
            }
        }

        private bool IsGateShut()
        {
            try
            {
                return IsBusy != null && Match.Phase != MatchPhase.None && IsBusy();
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Peer.ReportFault("IsBusy threw. Play goes on.", error);
                return false;
            }
        }

        private void WarnOfStuckGate()
        {
            gateShutAt ??= Stopwatch.GetTimestamp();
            if (Peer.Platform != Platform.Offline && SecondsSince(gateShutAt.Value) >= BusyWarning.TotalSeconds)
            {
                gateShutAt = null;
                Peer.ReportFault($"IsBusy has been true for {BusyWarning}, and play waits for it.", null);
            }
        }

        private void Require(Netcode wanted)
        {
            if (wanted != netcode)
            {
                throw new InvalidOperationException($"The match is of {wanted}, and this loop is for {netcode}.");
            }
        }

        private bool ReadState()
        {
            try
            {
                Require(Match.Timing?.Netcode ?? netcode);
                game.LoadState(Peer.Store, load.Cause);
                loading = Loading.Read;
                return true;
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                loadRest = RetryUpdates;
                bool isLast = ++failedLoads == LoadAttempts;
                string next = isLast ? "This peer gives up the match." : "It will be tried again.";
                Peer.ReportFault($"LoadState threw at version {load.Version}. {next}", error);
                // The others would wait for us. A host cannot quit, but if it leaves another takes over.
                if (isLast && !Match.TryQuit() && Peer.Lobby.IsHost)
                {
                    Peer.Lobby.Leave();
                }
                return false;
            }
        }

        private bool FinishLoad()
        {
            try
            {
                // The library compares these with the store's, and reports what the game's serializer loses.
                game.WriteState(Peer.Store, everything: true);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Peer.ReportFault($"WriteState threw after loading version {load.Version}.", error);
            }
            loading = Loading.No;
            Match.Loaded(load.Id);
            return true;
        }

        private bool TryWriteSnapshot()
        {
            if (!Match.TryBeginSnapshot())
            {
                return false;
            }
            try
            {
                game.WriteState(Peer.Store, everything: true);
                return true;
            }
            catch when (!Peer.IsDisposed)
            {
                Match.CancelSnapshot();
                throw;
            }
        }
    }
}
