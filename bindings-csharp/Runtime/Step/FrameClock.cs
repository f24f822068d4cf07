#nullable enable
using System;

namespace Instep
{
    /// <summary>
    /// Says when to run each logic frame. It reads no clock: the game passes the time that went by. It belongs to one
    /// machine, and is no part of the game's state. Only the frame's number is.
    /// </summary>
    public sealed class FrameClock
    {
        /// <summary>The most frames a second.</summary>
        public const int MaxRate = (int)NativeMethods.INSTEP_CLOCK_MAX_RATE;

        /// <summary>The cap on speed: 64 times normal.</summary>
        public const int MaxSpeedPercent = (int)NativeMethods.INSTEP_CLOCK_MAX_SPEED_PERCENT;

        private const ulong Second = 1_000_000_000;
        private const ulong NanosecondsPerTick = 100;

        // Progress is nanoseconds times the rate times the speed in percent. So a step is this whole number at every
        // rate and speed, and nothing is ever rounded.
        private const ulong Step = 100 * Second;

        private int speedPercent = 100;
        private ulong progress;

        /// <summary>A clock at frame 0 and normal speed.</summary>
        /// <param name="rate">Frames a second, from 1 to <see cref="MaxRate"/>.</param>
        /// <param name="maxSteps">The most steps that can be due, and so the most in one update. At least 1.</param>
        public FrameClock(int rate, int maxSteps) =>
            (Rate, MaxSteps) = (UpTo(MaxRate, rate, nameof(rate)), UpTo(int.MaxValue, maxSteps, nameof(maxSteps)));

        /// <summary>Frames a second at normal speed.</summary>
        public int Rate { get; }

        /// <summary>The most steps that can be due.</summary>
        public int MaxSteps { get; }

        /// <summary>
        /// The speed of the time that is passed from now on, from 1 to <see cref="MaxSpeedPercent"/>. 100 is normal.
        /// </summary>
        public int SpeedPercent
        {
            get => speedPercent;
            set => speedPercent = UpTo(MaxSpeedPercent, value, nameof(SpeedPercent));
        }

        /// <summary>Whether it ignores time and takes no step. It holds at once, even between two due steps.</summary>
        public bool IsPaused { get; set; }

        /// <summary>The number of the frame that is being run, or was last.</summary>
        public ulong Frame { get; private set; }

        /// <summary>How many steps are waiting to be taken.</summary>
        public int Due { get; private set; }

        /// <summary>How many steps' worth of time the cap has dropped since the clock was made.</summary>
        public ulong Dropped { get; private set; }

        /// <summary>
        /// How far time has gone from <see cref="Frame"/> to the next, from 0 to 1, for drawing. It stays at 1 while a
        /// step is left due, so that the picture holds still.
        /// </summary>
        // This is progress * 2^32 / Step, with the twos in Step cancelled.
        public Fixed Fraction => Due > 0 ? Fixed.One : Fixed.FromRaw((long)((progress << 21) / (Step >> 11)));

        /// <summary>The least time to advance by for a step to be due, or null while the clock is paused.</summary>
        public TimeSpan? UntilStep
        {
            get
            {
                (ulong missing, ulong tick) = (Due > 0 ? 0 : Step - progress, Pace * NanosecondsPerTick);
                return IsPaused ? null : new TimeSpan((long)((missing + tick - 1) / tick));
            }
        }

        // The progress that a nanosecond makes.
        private ulong Pace => (ulong)(Rate * speedPercent);

        /// <summary>
        /// Lets time go by, to the nearest nanosecond. Pass it Unity's <c>Time.unscaledDeltaTime</c>. Less than no time
        /// counts as none. See <see cref="AdvanceNanoseconds"/>.
        /// </summary>
        public void AdvanceSeconds(double seconds)
        {
            if (double.IsNaN(seconds))
            {
                throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "It must be a number.");
            }
            double nanoseconds = Math.Round(Math.Max(seconds, 0) * Second);
            AdvanceNanoseconds(nanoseconds < ulong.MaxValue ? (ulong)nanoseconds : ulong.MaxValue);
        }

        /// <summary>Lets time go by. Less than no time counts as none. See <see cref="AdvanceNanoseconds"/>.</summary>
        public void Advance(TimeSpan elapsed)
        {
            ulong ticks = (ulong)Math.Max(elapsed.Ticks, 0);
            bool fits = ticks <= ulong.MaxValue / NanosecondsPerTick;
            AdvanceNanoseconds(fits ? ticks * NanosecondsPerTick : ulong.MaxValue);
        }

        /// <summary>
        /// Lets time go by, unless the clock is paused. Whole steps past <see cref="MaxSteps"/> are dropped: the game
        /// falls behind real time by that much for good, and no frame's number is skipped. The part of a step that is
        /// left over is kept.
        /// </summary>
        public void AdvanceNanoseconds(ulong nanoseconds)
        {
            if (IsPaused)
            {
                return;
            }
            // Whole seconds are taken apart, so that every product fits in 64 bits.
            ulong hundredths = nanoseconds / Second * Pace;
            progress += hundredths % 100 * Second + nanoseconds % Second * Pace;
            ulong due = (ulong)Due + hundredths / 100 + progress / Step;

            progress %= Step;
            Due = (int)Math.Min(due, (ulong)MaxSteps);
            Dropped += Math.Min(due - (ulong)Due, ulong.MaxValue - Dropped);
        }

        /// <summary>
        /// Takes a step if one is due and the clock is not paused. <see cref="Frame"/> is then the frame to run, and
        /// the first is 1. A game that cannot run a frame yet leaves its step due.
        /// </summary>
        public bool TryStep()
        {
            if (IsPaused || Due == 0)
            {
                return false;
            }
            Due--;
            Frame = unchecked(Frame + 1);
            return true;
        }

        /// <summary>Goes to a frame with no time owed, as after a load or a seek.</summary>
        public void RestartAt(ulong frame) => (Frame, Due, progress) = (frame, 0, 0);

        private static int UpTo(int max, int value, string name) => value >= 1 && value <= max
            ? value
            : throw new ArgumentOutOfRangeException(name, value, $"It must be from 1 to {max}.");
    }
}
