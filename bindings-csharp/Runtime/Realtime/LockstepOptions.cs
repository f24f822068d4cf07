#nullable enable
using System;
using static Instep.Calls;

namespace Instep
{
    /// <summary>How a lockstep match runs. The host's count. What is left 0 has the library's default.</summary>
    public sealed class LockstepOptions
    {
        /// <summary>Frames a second, at most 240; by default 30.</summary>
        public int Rate { get; set; }

        /// <summary>How many frames apart the state is written and compared; by default 30.</summary>
        public int CheckpointFrames { get; set; }

        /// <summary>
        /// How long a frame waits for a late seat, which is then not awaited until it is on time again. By default
        /// nobody waits, and a late input goes into a later frame.
        /// </summary>
        public TimeSpan Wait { get; set; }

        /// <summary>The least input delay, such as to take away the host's advantage; by default none.</summary>
        public TimeSpan MinInputDelay { get; set; }

        internal unsafe InstepLockstepOptions ToNative() => new InstepLockstepOptions
        {
            struct_size = (uint)sizeof(InstepLockstepOptions),
            rate = Count(Rate, nameof(Rate)),
            checkpoint_frames = Count(CheckpointFrames, nameof(CheckpointFrames)),
            wait_ms = Milliseconds(Wait, nameof(Wait)),
            min_input_delay_ms = Milliseconds(MinInputDelay, nameof(MinInputDelay)),
        };
    }
}
