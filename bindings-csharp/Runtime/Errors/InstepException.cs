#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// A call that the library refused, and that changed nothing, or what is wrong with a replay's file. The message
    /// names the cause.
    /// </summary>
    public sealed class InstepException : Exception
    {
        internal InstepException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of failure.</summary>
        public Status Status { get; }
    }
}
