#nullable enable

namespace Instep
{
    /// <summary>What a game of either real-time mode does for its loop.</summary>
    public interface IRealtimeGame : IGame
    {
        /// <summary>
        /// Host: whether the state says that the match is decided, which ends it. A frame or two may still follow, so
        /// it has to stay true.
        /// </summary>
        bool IsOver { get; }

        /// <summary>
        /// Shows what the last frame or tick did, such as with a sound or by correcting each <see cref="Smoother"/>.
        /// Change no state. If it throws, that is only reported. After a load in lockstep, the frames since its
        /// checkpoint are simulated and shown again. Those that a replay seeks past are not shown.
        /// </summary>
        void Present();
    }
}
