#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    /// <summary>
    /// Takes a game through a whole match that comes from a file, inside one update. Unlike a <see cref="MatchLoop"/>
    /// it shows nothing, waits for nothing and tries nothing twice.
    /// </summary>
    internal sealed class HeadlessRun
    {
        private readonly Peer peer;
        private readonly Func<IGame> gameToLoad;
        private readonly Judge? judge;
        private IGame? game;
        private LoadOrder? load;
        private MatchEnd? end;

        public HeadlessRun(Peer peer, Func<IGame> gameToLoad, Judge? judge = null)
        {
            this.peer = peer;
            this.gameToLoad = gameToLoad;
            this.judge = judge;
        }

        /// <summary>Whether to execute the entry just taken. If not, it has already been finished.</summary>
        public delegate bool Judge(in Entry entry, ReadOnlySpan<byte> bytes);

        /// <summary>Makes the call that starts the match, and returns when that has ended.</summary>
        public void Run(Func<Status> start) => peer.UpdateWith(() =>
        {
            Check(start());
            peer.Events.Any += Notice;
            try
            {
                RunToEnd();
            }
            catch when (!peer.IsDisposed)
            {
                _ = peer.Match.TryQuit();
                peer.RaiseEvents();
                throw;
            }
            finally
            {
                peer.Events.Any -= Notice;
            }
        });

        // Starting may have ended a playback, whose events come first.
        private void Notice(PeerEvent raw) => (load, end) = raw.Kind switch
        {
            EventKind.MatchStarting => (null, null),
            EventKind.Load => (new LoadOrder(raw.Native), null),
            EventKind.MatchEnded => (null, raw.Native.match_end),
            _ => (load, end),
        };

        private void RunToEnd()
        {
            do
            {
                peer.RaiseEvents();
            } while (Load() || ApplyEntry());
            peer.RaiseEvents();
            if (end is not (MatchEnd.Finished or MatchEnd.ReplayEnded))
            {
                throw new InvalidOperationException(
                    "The replay stopped short of a result. While it is verified or tested, the game and its handlers " +
                    "must not quit the match, start another, or take its entries.");
            }
        }

        private bool Load()
        {
            if (load is not LoadOrder order)
            {
                return false;
            }
            load = null;
            try
            {
                game = gameToLoad();
                game.LoadState(peer.Store, order.Cause);
                game.WriteState(peer.Store, everything: true);
            }
            catch (Exception error) when (!peer.IsDisposed)
            {
                throw new GameException(
                    $"Loading version {order.Version}, or writing it back, threw. There is no result.", error);
            }
            peer.Match.Loaded(order.Id);
            return true;
        }

        private bool ApplyEntry()
        {
            if (!peer.Match.TryNextEntry(out Entry entry, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            try
            {
                if (judge == null || judge(entry, bytes))
                {
                    MatchLoop.Apply(game!, peer, entry, bytes);
                }
            }
            catch (Exception error) when (!peer.IsDisposed)
            {
                // Refused only if the game has left the match meanwhile.
                _ = instep_entry_failed(peer.Handle);
                peer.ReportFault($"Applying version {entry.Version} threw, which counts as a failure.", error);
            }
            return true;
        }
    }
}
