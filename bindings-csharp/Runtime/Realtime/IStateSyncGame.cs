#nullable enable

namespace Instep
{
    /// <summary>
    /// A real-time game that only its host simulates, as a <see cref="StateSyncLoop"/> sees it. It need not be
    /// deterministic.
    /// </summary>
    public interface IStateSyncGame : IRealtimeGame
    {
        /// <summary>
        /// Host: advances the state by one tick, AI seats included. <see cref="IGame.WriteState"/> follows, and members
        /// get the records whose bytes changed. If either throws, no member sees the tick.
        /// </summary>
        void Simulate(Frame frame);

        /// <summary>
        /// Member: brings the state up to the newest tick, by reading the records that changed. If it throws, the whole
        /// state is loaded again.
        /// </summary>
        void Apply(Store store, Tick tick);
    }
}
