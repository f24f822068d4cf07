#nullable enable
using System;
using static Instep.Calls;

namespace Instep
{
    /// <summary>How to play a replay.</summary>
    public sealed class PlaybackOptions
    {
        /// <summary>As in <see cref="Playback.SetSpeed"/>; by default 100.</summary>
        public int SpeedPercent { get; set; } = 100;

        /// <summary>A longer wait between two entries, such as a player's thinking, is cut; by default 2 s.</summary>
        public TimeSpan LongestWait { get; set; }

        /// <summary>Starts paused.</summary>
        public bool IsPaused { get; set; }

        /// <summary>Keeps the match open after the last entry, instead of ending it as for a member.</summary>
        public bool HoldsAtEnd { get; set; }

        /// <summary>
        /// Plays one from another version of the game, or from other content. If the rules differ it desyncs, and is
        /// put right at each keyframe.
        /// </summary>
        public bool AnyBuild { get; set; }

        internal unsafe InstepPlaybackOptions ToNative() => new InstepPlaybackOptions
        {
            struct_size = (uint)sizeof(InstepPlaybackOptions),
            speed_percent = Playback.Percent(SpeedPercent, nameof(SpeedPercent)),
            longest_wait_ms = Milliseconds(LongestWait, nameof(LongestWait)),
            is_paused = Flag(IsPaused),
            holds_at_end = Flag(HoldsAtEnd),
            any_build = Flag(AnyBuild),
        };
    }
}
