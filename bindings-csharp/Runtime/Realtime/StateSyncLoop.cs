#nullable enable
using System;

namespace Instep
{
    /// <summary>Gives a unit's state after it has obeyed one input for so long.</summary>
    public delegate T MoveRule<T>(T state, ReadOnlySpan<byte> input, float seconds);

    /// <summary>
    /// Runs a state-sync game on a peer, from inside <see cref="Peer.Update"/>: it loads, as the host simulates each
    /// tick and ends the match, and as a member applies the newest tick. Give input with
    /// <see cref="Match.TrySetInput"/>, and draw with a <see cref="Smoother"/>.
    /// </summary>
    public sealed class StateSyncLoop : RealtimeLoop
    {
        private readonly IStateSyncGame game;

        /// <summary>Attaches a game to a peer for good. Do that before entering a lobby.</summary>
        public StateSyncLoop(Peer peer, IStateSyncGame game) : base(peer, game, Netcode.StateSync) => this.game = game;

        /// <summary>For the matches that we start or resume.</summary>
        public StateSyncOptions Options { get; } = new StateSyncOptions();

        /// <summary>
        /// Gives our own unit as it will be once the host has seen our inputs, so that it can be drawn obeying at once.
        /// Each call starts from the latest tick, so a wrong guess does not last.
        /// </summary>
        /// <param name="seat">A seat of ours.</param>
        /// <param name="confirmed">The unit as the latest tick has it. Make it a struct, since it must not change.</param>
        /// <param name="move">The host's rule of movement. Keep it in a field, or each call allocates one.</param>
        public T Predict<T>(uint seat, T confirmed, MoveRule<T> move)
        {
            foreach (UnconfirmedInput input in Match.ReadUnconfirmedInputs(seat))
            {
                confirmed = move(confirmed, input.Bytes, (float)input.Duration.TotalSeconds);
            }
            return confirmed;
        }

        private protected override void Configure() => Match.UseStateSync(Options);

        private protected override bool Advance()
        {
            bool hasAdvanced = Match.TryBeginTick() ? Simulate() : Match.TryNextTick(out Tick tick) && Apply(tick);
            if (hasAdvanced)
            {
                Present();
            }
            return hasAdvanced;
        }

        private bool Simulate()
        {
            try
            {
                game.Simulate(Match.ReadFrame());
                game.WriteState(Peer.Store, everything: false);
                Match.CommitTick();
                return true;
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                Abort();
                Peer.ReportFault("Simulating or writing a tick threw, so it was aborted. No member saw it.", error);
                return false;
            }
        }

        private bool Apply(Tick tick)
        {
            try
            {
                game.Apply(Peer.Store, tick);
                return true;
            }
            catch (Exception error) when (!Peer.IsDisposed)
            {
                // The next tick would not name these records again.
                _ = Match.TryRequestForceUpdate();
                Peer.ReportFault($"Applying tick {tick.Number} threw. The state will be loaded again.", error);
                return false;
            }
        }
    }
}
