#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// The game's own code failed when a peer called it. The message says where, and what was done about it; what the
    /// game threw is the inner exception. It is given to <see cref="Peer.Faulted"/>, and thrown only by a
    /// verification or a sync test that cannot go on.
    /// </summary>
    public sealed class GameException : Exception
    {
        internal GameException(string message, Exception? cause) : base(message, cause)
        {
        }
    }
}
