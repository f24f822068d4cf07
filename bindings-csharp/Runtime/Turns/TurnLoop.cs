#nullable enable
using System;
using System.Diagnostics;

namespace Instep
{
    /// <summary>
    /// Runs a turn-based game on a peer, from inside <see cref="Peer.Update"/>: it loads, applies entries, and as the
    /// host answers requests and makes the entries that are owed. What the game throws goes to
    /// <see cref="Peer.Faulted"/>.
    /// </summary>
    public sealed partial class TurnLoop
    {
        /// <summary>How many updates pass before what failed, and would fail again, is tried once more.</summary>
        private const int RetryUpdates = 60;
        private const int LoadAttempts = 3;

        private readonly Match match;
        private readonly ITurnGame game;
        private LoadOrder load;
        private Loading loading;
        private int loadRest;
        private int failedLoads;
        private long? gateShutAt;

        /// <summary>Attaches a game to a peer for good. Do that before entering a lobby.</summary>
        public TurnLoop(Peer peer, ITurnGame game)
        {
            Peer = peer;
            match = peer.Match;
            this.game = game ?? throw new ArgumentNullException(nameof(game));
            if (match.Phase != MatchPhase.None)
            {
                throw new InvalidOperationException("The peer is already in a match. Make its loop before joining.");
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
        /// How long one update may keep starting actions; by default 4 ms. It always gets to start one. So an AI's turn
        /// or a backlog spreads over frames.
        /// </summary>
        public TimeSpan Budget { get; set; } = TimeSpan.FromMilliseconds(4);

        /// <summary>
        /// The animation gate. While it gives true no action is executed, other than by <see cref="TryExecute"/>, and a
        /// load does not count as finished. Events, chat and heartbeats go on, and being behind is no error.
        /// </summary>
        public Func<bool>? IsBusy { get; set; }

        /// <summary>
        /// How long the gate may stay shut online before <see cref="Peer.Faulted"/> hears of it; by default a minute.
        /// An animation that never ends holds up everyone if it is the host's.
        /// </summary>
        public TimeSpan BusyWarning { get; set; } = TimeSpan.FromMinutes(1);

        /// <summary>
        /// Whether we are inside one of the game's own methods, where <see cref="TryExecute"/> cannot run.
        /// </summary>
        public bool IsCallingGame { get; private set; }

        /// <summary>
        /// Saves the match as of the last action executed. Any peer can, also with its host lost, and from
        /// <see cref="ITurnGame.Present"/>. Exporting it does the heavy work, on any thread.
        /// </summary>
        public Save Save()
        {
            // With no snapshot, the library saves the last checkpoint or says why it cannot.
            _ = TryWriteSnapshot();
            return match.Save();
        }

        /// <summary>
        /// The development check: gives a report if the game has changed its state outside an action, or has not
        /// written a record that it changed. It serializes the whole state. It gives null if all is well, and when it
        /// cannot tell: outside play, or after an action that was no checkpoint.
        /// </summary>
        public Report? CheckState()
        {
            if (match.Phase != MatchPhase.Playing || !TryWriteSnapshot())
            {
                return null;
            }
            try
            {
                return match.CheckSnapshot();
            }
            catch (InstepException error) when (error.Status == Status.WrongPhase)
            {
                return null;
            }
        }

        /// <summary>Executes and finishes the entry just taken.</summary>
        internal static void Apply(ITurnGame game, Peer peer, in Entry entry, ReadOnlySpan<byte> bytes)
        {
            if (entry.Kind == EntryKind.Action)
            {
                game.Execute(new GameAction(entry.Seat, bytes, entry.Member));
            }
            if (entry.IsCheckpoint)
            {
                game.WriteState(peer.Store, everything: false);
            }
            peer.Match.Applied();
        }

        private static double SecondsSince(long timestamp) =>
            (double)(Stopwatch.GetTimestamp() - timestamp) / Stopwatch.Frequency;

        private void Update()
        {
            long start = Stopwatch.GetTimestamp();
            loadRest = Math.Max(loadRest - 1, 0);
            owedRest = Math.Max(owedRest - 1, 0);
            while (Step())
            {
                Peer.RaiseEvents();
                if (SecondsSince(start) >= Budget.TotalSeconds)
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
                return loading == Loading.Read ? FinishLoad() : ApplyEntry() || Host();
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
                return IsBusy != null && match.Phase != MatchPhase.None && IsBusy();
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

        private bool ReadState()
        {
            try
            {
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
                if (isLast && !match.TryQuit() && Peer.Lobby.IsHost)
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
            match.Loaded(load.Id);
            return true;
        }

        private bool ApplyEntry()
        {
            if (!match.TryNextEntry(out Entry entry, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            try
            {
                Apply(game, Peer, entry, bytes);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                // Refused only if the game has left the match meanwhile.
                _ = NativeMethods.instep_entry_failed(Peer.Handle);
                Peer.ReportFault($"Applying version {entry.Version} threw. The state will be loaded again.", error);
                return true;
            }
            if (entry.Kind == EntryKind.Action && !entry.IsSkipped)
            {
                Present(new GameAction(entry.Seat, bytes, entry.Member));
            }
            return true;
        }

        private void Present(GameAction action)
        {
            try
            {
                game.Present(action);
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Peer.ReportFault("Present threw. The action stands.", error);
            }
        }

        private bool TryWriteSnapshot()
        {
            if (!match.TryBeginSnapshot())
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
                match.CancelSnapshot();
                throw;
            }
        }
    }
}
