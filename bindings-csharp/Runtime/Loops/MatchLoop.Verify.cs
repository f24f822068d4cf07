#nullable enable
using System;
using static Instep.NativeMethods;

namespace Instep
{
    public abstract unsafe partial class MatchLoop
    {
        /// <summary>Gives the game's word on the entry just taken. False if that ends the match.</summary>
        /// <param name="entry">By default any is legal, and it is nobody's turn.</param>
        /// <param name="bytes">An action's bytes.</param>
        /// <param name="advice">What to add to the verdict's detail, if this entry is at fault.</param>
        private protected virtual bool Judge(in Entry entry, ReadOnlySpan<byte> bytes, out string? advice)
        {
            advice = null;
            return Match.Judge(default, isLegal: true, gameCode: 0);
        }

        private protected Verification Verify(ReadOnlySpan<byte> source, bool isPath, VerifyOptions? options)
        {
            (ulong, string?) advice = default;
            bool JudgeAndNote(in Entry entry, ReadOnlySpan<byte> bytes)
            {
                bool goesOn = Judge(entry, bytes, out string? text);
                advice = (entry.Version, text);
                return goesOn;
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
                    new HeadlessRun(Peer, () => game, JudgeAndNote).Run(() => isPath
                        ? instep_verify_start_file(Peer.Handle, data, length, native)
                        : instep_verify_start(Peer.Handle, data, length, native));
                }
            }
            finally
            {
                IsCallingGame = wasCallingGame;
            }
            return new Verification(Peer, advice);
        }
    }
}
