#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// Runs a turn-based game on a peer, from inside <see cref="Peer.Update"/>: it loads, applies entries, and as the
    /// host answers requests and makes the entries that are owed. What the game throws goes to
    /// <see cref="Peer.Faulted"/>.
    /// </summary>
    public sealed partial class TurnLoop : MatchLoop
    {
        private readonly ITurnGame game;

        /// <summary>Attaches a game to a peer for good. Do that before entering a lobby.</summary>
        public TurnLoop(Peer peer, ITurnGame game) : base(peer, game, Netcode.Turns) => this.game = game;

        /// <summary>
        /// How long one update may keep starting actions; by default 4 ms. It always gets to start one. So an AI's turn
        /// or a backlog spreads over frames.
        /// </summary>
        public TimeSpan Budget { get; set; } = TimeSpan.FromMilliseconds(4);

        private protected override bool Play() => ApplyEntry() || Host();

        private protected override bool IsOutOfTime(long start) => SecondsSince(start) >= Budget.TotalSeconds;

        private bool ApplyEntry()
        {
            if (!Match.TryNextEntry(out Entry entry, out ReadOnlySpan<byte> bytes))
            {
                return false;
            }
            if (TryApply(entry, bytes) && entry.Kind == EntryKind.Action && !entry.IsSkipped)
            {
                Present(new GameAction(entry.Seat, bytes, entry.MemberId));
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
    }
}
