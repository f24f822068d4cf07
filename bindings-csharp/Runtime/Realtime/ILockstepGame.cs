#nullable enable

namespace Instep
{
    /// <summary>
    /// A deterministic real-time game, as a <see cref="LockstepLoop"/> sees it. The same code serves a single player,
    /// a host, a member, a replay and a verifier.
    /// </summary>
    public interface ILockstepGame : IRealtimeGame
    {
        /// <summary>
        /// Advances the state by one frame, the same way on every peer, AI seats included. Compute with
        /// <see cref="Fixed"/>, and roll with <see cref="Peer.Random"/>. If it throws, the state is loaded again.
        /// </summary>
        void Simulate(Frame frame);
    }
}
