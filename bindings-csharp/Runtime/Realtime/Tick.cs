#nullable enable
using System;

namespace Instep
{
    /// <summary>The newest tick, which the store now holds whole. It lasts for one call.</summary>
    public readonly ref struct Tick
    {
        internal Tick(InstepTick native, ReadOnlySpan<RecordKey> changed)
        {
            Number = native.number;
            LastInput = native.last_input;
            Changed = changed;
        }

        /// <summary>The first is 1. A member passes over those that were lost or overtaken.</summary>
        public ulong Number { get; }

        /// <summary>The number of the last input of ours that it includes.</summary>
        public ulong LastInput { get; }

        /// <summary>
        /// The records that differ from the last tick's or load's. One that <see cref="Records.TryRead"/> does not find
        /// was removed.
        /// </summary>
        public ReadOnlySpan<RecordKey> Changed { get; }
    }
}
