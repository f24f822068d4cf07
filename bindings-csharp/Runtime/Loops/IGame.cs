#nullable enable

namespace Instep
{
    /// <summary>What a game of any kind does for its loop. Every call comes on the game's thread.</summary>
    public interface IGame
    {
        /// <summary>Writes the state as records, at each checkpoint or tick.</summary>
        /// <param name="store">Where to write. Records that are not written stay as they were.</param>
        /// <param name="everything">
        /// If false, the game may write only what has changed since it last was false, or since the last load.
        /// </param>
        void WriteState(Store store, bool everything);

        /// <summary>
        /// Replaces the whole state with the store's, and stops any animation: for a start, on the host too, and for a
        /// join, a repair or an abort. If a scene then takes time to load, keep <see cref="MatchLoop.IsBusy"/> true.
        /// </summary>
        void LoadState(Store store, LoadCause cause);
    }
}
