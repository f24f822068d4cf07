#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// Runs a lockstep game on a peer, from inside <see cref="Peer.Update"/>: it loads, simulates each frame when that
    /// is due, and as the host ends the match. Give input with <see cref="Match.TrySetInput"/>, and draw with
    /// <see cref="Timing.Fraction"/>.
    /// </summary>
    public sealed class LockstepLoop : RealtimeLoop
    {
        private ulong failedVersion;
        private int frameRest;

        /// <summary>Attaches a game to a peer for good. Do that before entering a lobby.</summary>
        public LockstepLoop(Peer peer, ILockstepGame game) : base(peer, game, Netcode.Lockstep)
        {
        }

        /// <summary>For the matches that we start or resume.</summary>
        public LockstepOptions Options { get; } = new LockstepOptions();

        /// <summary>
        /// Plays a replay's bytes to a verdict before returning, on a peer that is in no lobby and has the game's
        /// version and content. Its frames must give the recorded states. Nothing is shown, and the gate does not
        /// apply. Whatever is wrong with the replay is a verdict. So is a frame over which the game throws: it has
        /// diverged, and <see cref="Peer.Faulted"/> gets the exception. The game is left with the last state that it
        /// reached.
        /// </summary>
        /// <exception cref="GameException">The game threw while loading a state, so there is no verdict.</exception>
        public Verification Verify(ReadOnlySpan<byte> replay, VerifyOptions? options = null) =>
            Verify(replay, isPath: false, options);

        /// <summary>As <see cref="Verify(ReadOnlySpan{byte}, VerifyOptions)"/>, for a file of any size.</summary>
        /// <exception cref="GameException">The game threw while loading a state, so there is no verdict.</exception>
        public Verification VerifyFile(string path, VerifyOptions? options = null) =>
            Verify(Calls.Utf8(path), isPath: true, options);

        private protected override void Configure() => Match.UseLockstep(Options);

        private protected override bool Advance()
        {
            frameRest = Math.Max(frameRest - 1, 0);
            if (frameRest > 0 || !Match.TryNextEntry(out Entry entry, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            if (!TryApply(entry, bytes))
            {
                // A host is given the same frames again at once.
                if (failedVersion == entry.Version && Peer.Info.IsHost)
                {
                    frameRest = RetryUpdates;
                }
                failedVersion = entry.Version;
                return false;
            }
            if (entry.Kind == EntryKind.Frame && !entry.IsSkipped)
            {
                Present();
            }
            return true;
        }
    }
}
