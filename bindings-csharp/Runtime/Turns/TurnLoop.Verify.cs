#nullable enable
using System;

namespace Instep
{
    public sealed partial class TurnLoop
    {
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
            Verify(replay, isPath: false, options);

        /// <summary>As <see cref="Verify(ReadOnlySpan{byte}, VerifyOptions)"/>, for a file of any size.</summary>
        /// <exception cref="GameException">The game threw while loading a state, so there is no verdict.</exception>
        public Verification VerifyFile(string path, VerifyOptions? options = null) =>
            Verify(Calls.Utf8(path), isPath: true, options);

        private protected override bool Judge(in Entry entry, ReadOnlySpan<byte> bytes, out string? advice)
        {
            uint gameCode = 0;
            Turn turn = game.Turn;
            bool isLegal = entry.Kind != EntryKind.Action
                || IsLegal(new GameAction(entry.Seat, bytes, entry.MemberId, entry.Waivers), out gameCode);
            advice = isLegal ? null : Advise(entry, gameCode);
            return Match.Judge(turn, isLegal, gameCode);
        }

        /// <summary>The library knows the loop's own refusals only as numbers.</summary>
        private string? Advise(in Entry entry, uint gameCode) => gameCode switch
        {
            CheckThrew => " (IsLegal threw)",
            WaiverRefused when entry.MemberId == 0 =>
                " (the host made it for a seat that was not active; if the game does that, add Waivers.Turn to " +
                "AllowedWaivers, and say in IsLegal for which actions it holds)",
            WaiverRefused => $" (AllowedWaivers lacks {entry.Waivers & ~AllowedWaivers})",
            _ => null,
        };
    }
}
