#nullable enable
using System;

namespace Instep
{
    /// <summary>Where playback stands.</summary>
    public readonly struct PlaybackInfo
    {
        private readonly InstepPlaybackInfo native;

        internal PlaybackInfo(in InstepPlaybackInfo native) => this.native = native;

        /// <summary>The last entry applied.</summary>
        public ulong Version => native.version;

        /// <summary>The entry that the replay starts from.</summary>
        public ulong FirstVersion => native.first_version;

        /// <summary>The last that can be played.</summary>
        public ulong LastVersion => native.last_version;

        /// <summary>As in <see cref="Playback.SetSpeed"/>.</summary>
        public int SpeedPercent => (int)Math.Min(native.speed_percent, Playback.FullSpeed);

        /// <summary>Whether it is paused.</summary>
        public bool IsPaused => native.is_paused != 0;

        /// <summary>Whether a seek has yet to arrive.</summary>
        public bool IsSeeking => native.is_seeking != 0;

        /// <summary>Whether there is nothing more to play.</summary>
        public bool IsAtEnd => native.is_at_end != 0;
    }
}
