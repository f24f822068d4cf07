#nullable enable
using System;
using static Instep.Calls;
using static Instep.NativeMethods;

namespace Instep
{
    public sealed unsafe partial class TurnLoop
    {
        private delegate Status VerifyStart(ulong peer, byte* source, uint length, InstepVerifyOptions* options);

        /// <summary>
        /// Plays a replay's bytes to a verdict before returning, on a peer that is in no lobby and has the game's
        /// version and content. Each action must pass <see cref="AllowedWaivers"/> and <see cref="ITurnGame.IsLegal"/>,
        /// and give the recorded turn and state. Nothing is shown, and neither the gate nor the budget applies.
        /// Whatever is wrong with the replay is a verdict. So is an entry over which the game throws: it has diverged,
        /// and <see cref="Peer.Faulted"/> gets the exception. The game is left with the last state that it reached.
        /// </summary>
        /// <remarks>
        /// The host's own action for a seat that is not active counts as having <see cref="Waivers.Turn"/>. A game that
        /// makes such actions has to allow that waiver, and say in IsLegal for which actions it holds.
        /// </remarks>
        /// <exception cref="GameException">The game threw while loading a state, so there is no verdict.</exception>
        public Verification Verify(ReadOnlySpan<byte> replay, VerifyOptions? options = null) =>
            Verify(replay, options, (peer, data, length, native) => instep_verify_start(peer, data, length, native));

        /// <summary>As <see cref="Verify(ReadOnlySpan{byte}, VerifyOptions)"/>, for a file of any size.</summary>
        /// <exception cref="GameException">The game threw while loading a state, so there is no verdict.</exception>
        public Verification VerifyFile(string path, VerifyOptions? options = null) =>
            Verify(Utf8(path), options, instep_verify_start_file);

        private Verification Verify(ReadOnlySpan<byte> source, VerifyOptions? options, VerifyStart start)
        {
            (ulong, string?) advice = default;
            bool Judge(in Entry entry, ReadOnlySpan<byte> bytes)
            {
                uint reason = 0;
                Turn turn = game.Turn;
                bool isLegal = entry.Kind != EntryKind.Action
                    || IsLegal(new GameAction(entry.Seat, bytes, entry.Member, entry.Waivers), out reason);
                advice = isLegal ? default : (entry.Version, Advise(entry, reason));
                return match.Judge(turn, isLegal, reason);
            }

            using var pins = new Pins();
            InstepVerifyOptions* native = stackalloc[] { (options ?? new VerifyOptions()).ToNative(pins) };
            bool wasCallingGame = IsCallingGame;
            IsCallingGame = true;
            try
            {
                fixed (byte* pinned = source)
                {
                    byte* data = pinned;
                    uint length = (uint)source.Length;
                    new HeadlessRun(Peer, () => game, Judge).Run(() => start(Peer.Handle, data, length, native));
                }
            }
            finally
            {
                IsCallingGame = wasCallingGame;
            }
            return new Verification(Peer, advice);
        }

        /// <summary>The library knows the loop's own refusals only as numbers.</summary>
        private string? Advise(in Entry entry, uint reason) => reason switch
        {
            CheckThrew => " (IsLegal threw)",
            WaiverRefused when entry.Member == 0 =>
                " (the host made it for a seat that was not active; if the game does that, add Waivers.Turn to " +
                "AllowedWaivers, and say in IsLegal for which actions it holds)",
            WaiverRefused => $" (AllowedWaivers lacks {entry.Waivers & ~AllowedWaivers})",
            _ => null,
        };
    }
}
