#nullable enable
using System;

namespace Instep
{
    /// <summary>Where a match stands in time. In a match of turns, only <see cref="Netcode"/> says anything.</summary>
    public readonly struct Timing
    {
        private readonly InstepTiming native;

        internal Timing(in InstepTiming native) => this.native = native;

        /// <summary>What kind of match it is.</summary>
        public Netcode Netcode => native.netcode;

        /// <summary>Frames or ticks a second, at normal speed.</summary>
        public int Rate => (int)native.rate;

        /// <summary>100 is normal.</summary>
        public int SpeedPercent => (int)native.speed_percent;

        /// <summary>Whether the host has paused the match.</summary>
        public bool IsPaused => native.is_paused != 0;

        /// <summary>The game's seconds in a real one, and 0 in a pause. Advance a <see cref="Smoother"/> by those.</summary>
        public float TimeScale => IsPaused ? 0 : SpeedPercent / 100f;

        /// <summary>How long our inputs are given to reach the host. It follows the round trip.</summary>
        public TimeSpan InputDelay => Calls.Microseconds(native.input_delay_us);

        /// <summary>How long frames are held back, so that one which is late still comes in time.</summary>
        public TimeSpan Buffer => Calls.Microseconds(native.buffer_us);

        /// <summary>The last frame or tick applied.</summary>
        public ulong Frame => native.frame;

        /// <summary>The newest that has come.</summary>
        public ulong Received => native.received;

        /// <summary>How many frames were not there when they were due.</summary>
        public long Stalls => (long)native.stalls;

        /// <summary>
        /// In state sync, the number of an input that is sent now. A tick includes that input if its
        /// <see cref="Tick.LastInput"/> is at least this.
        /// </summary>
        public ulong NextInput => native.next_input;

        /// <summary>
        /// From 0 to 1, for drawing. In lockstep it is how far to draw from the frame before <see cref="Frame"/> to
        /// that one. In state sync it is the time since the last tick, in ticks.
        /// </summary>
        public Fixed Fraction => Fixed.FromRaw(native.fraction);
    }
}
