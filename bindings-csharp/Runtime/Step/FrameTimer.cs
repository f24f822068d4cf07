#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>
    /// Fires every so many frames after its start, a number of times. The default never fires. It is read against a
    /// frame's number and does not change as it runs. It has 16 bytes and no padding, so it can be saved as memory.
    /// </summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    [SuppressMessage("Design", "CA1051", Justification = "Unity serializes only fields that can be written.")]
    public struct FrameTimer : IEquatable<FrameTimer>
    {
        /// <summary>The <see cref="Times"/> of a timer that does not end.</summary>
        public const uint Forever = uint.MaxValue;

        /// <summary>The frame in which it was set. It never fires in that one.</summary>
        public ulong Start;

        /// <summary>The frames from the start to the first firing, and between firings. 0 counts as 1.</summary>
        public uint Frames;

        /// <summary>How often it fires, or <see cref="Forever"/>.</summary>
        public uint Times;

        private FrameTimer(ulong start, int frames, uint times) =>
            (Start, Frames, Times) = (start, Calls.Count(frames, nameof(frames)), times);

        private readonly ulong Period => Math.Max(Frames, 1);

        private readonly ulong Limit => Times == Forever ? ulong.MaxValue : Times;

        /// <summary>Whether all fields are the same.</summary>
        public static bool operator ==(FrameTimer left, FrameTimer right) => left.Equals(right);

        /// <summary>Whether any field differs.</summary>
        public static bool operator !=(FrameTimer left, FrameTimer right) => !left.Equals(right);

        /// <summary>Fires <paramref name="frames"/> after <paramref name="start"/>.</summary>
        public static FrameTimer Once(ulong start, int frames) => new(start, frames, 1);

        /// <summary>Fires every <paramref name="frames"/> after <paramref name="start"/>, without end.</summary>
        public static FrameTimer Every(ulong start, int frames) => new(start, frames, Forever);

        /// <summary>Fires every <paramref name="frames"/> after <paramref name="start"/>, so many times.</summary>
        public static FrameTimer Every(ulong start, int frames, int times) =>
            new(start, frames, Calls.Count(times, nameof(times)));

        /// <summary>Whether it fires in this frame.</summary>
        public readonly bool Fires(ulong frame) => frame > 0 && Count(frame) > Count(frame - 1);

        /// <summary>How often it has fired, up to and including this frame.</summary>
        public readonly ulong Count(ulong frame) => frame < Start ? 0 : Math.Min((frame - Start) / Period, Limit);

        /// <summary>The frames from this one to its next firing, or 0 if it will not fire after this one.</summary>
        public readonly ulong FramesLeft(ulong frame) =>
            Count(frame) == Limit ? 0
            : frame < Start ? Math.Min(Start - frame, ulong.MaxValue - Period) + Period
            : Period - (frame - Start) % Period;

        /// <inheritdoc/>
        public readonly bool Equals(FrameTimer other) =>
            Start == other.Start && Frames == other.Frames && Times == other.Times;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is FrameTimer other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => unchecked(((int)Start * 31 + (int)Frames) * 31 + (int)Times);
    }
}
