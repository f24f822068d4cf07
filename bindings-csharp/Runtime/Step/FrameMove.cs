#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>
    /// Goes from one place to another at an even pace. It is read against a frame's number, with the methods of
    /// <see cref="FrameMove"/>, and does not change as it runs. It has no padding, so it can be saved as memory.
    /// </summary>
    /// <typeparam name="T"><see cref="Fixed"/>, <see cref="FixedVector2"/> or <see cref="FixedVector3"/>.</typeparam>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    [SuppressMessage("Design", "CA1051", Justification = "Unity serializes only fields that can be written.")]
    public struct FrameMove<T> : IEquatable<FrameMove<T>> where T : unmanaged, IEquatable<T>
    {
        /// <summary>The frame in which it sets off. Until then it is at <see cref="From"/>.</summary>
        public ulong Start;

        /// <summary>How many frames it takes. With 0, it is at <see cref="To"/> from the start on.</summary>
        public uint Frames;

        // Always 0, where there would be padding.
        private readonly uint reserved;

        /// <summary>Where it sets off.</summary>
        public T From;

        /// <summary>Where it arrives, and stays.</summary>
        public T To;

        /// <summary>
        /// Is at <paramref name="from"/> in frame <paramref name="start"/>, and at <paramref name="to"/> so many frames
        /// later.
        /// </summary>
        public FrameMove(ulong start, int frames, T from, T to) =>
            (Start, Frames, reserved, From, To) = (start, Calls.Count(frames, nameof(frames)), 0, from, to);

        /// <summary>Whether all fields are the same.</summary>
        public static bool operator ==(FrameMove<T> left, FrameMove<T> right) => left.Equals(right);

        /// <summary>Whether any field differs.</summary>
        public static bool operator !=(FrameMove<T> left, FrameMove<T> right) => !left.Equals(right);

        /// <summary>Whether it has arrived, in this frame or before.</summary>
        public readonly bool HasArrived(ulong frame) => frame >= Start && frame - Start >= Frames;

        /// <inheritdoc/>
        public readonly bool Equals(FrameMove<T> other) =>
            (Start, Frames, reserved) == (other.Start, other.Frames, other.reserved)
            && From.Equals(other.From) && To.Equals(other.To);

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is FrameMove<T> other && Equals(other);

        /// <inheritdoc/>
        public override readonly int GetHashCode() =>
            unchecked((((int)Start * 31 + (int)Frames) * 31 + From.GetHashCode()) * 31 + To.GetHashCode());

        internal readonly Fixed Axis(Fixed from, Fixed to, ulong frame, Fixed fraction)
        {
            Fixed now = Axis(from, to, frame);
            if (fraction.Raw <= 0 || frame == ulong.MaxValue)
            {
                return now;
            }
            const long Whole = 1L << 32;
            return FrameMove.Between(now, Axis(from, to, frame + 1), (ulong)Math.Min(fraction.Raw, Whole), Whole);
        }

        private readonly Fixed Axis(Fixed from, Fixed to, ulong frame) =>
            HasArrived(frame) ? to : frame < Start ? from : FrameMove.Between(from, to, frame - Start, Frames);
    }

    /// <summary>Where a <see cref="FrameMove{T}"/> is. It is exact at both ends, and no distance overflows.</summary>
    public static class FrameMove
    {
        /// <summary>Where it is in a frame, rounded towards where it set off.</summary>
        /// <param name="move">The move.</param>
        /// <param name="frame">The frame's number.</param>
        /// <param name="fraction">
        /// For drawing, how far it is from that frame to the next: <see cref="FrameClock.Fraction"/>. Under 0 or over 1
        /// counts as that end. Logic leaves it out.
        /// </param>
        public static Fixed Position(this in FrameMove<Fixed> move, ulong frame, Fixed fraction = default) =>
            move.Axis(move.From, move.To, frame, fraction);

        /// <inheritdoc cref="Position(in FrameMove{Fixed}, ulong, Fixed)"/>
        public static FixedVector2 Position(
            this in FrameMove<FixedVector2> move, ulong frame, Fixed fraction = default) => new(
            move.Axis(move.From.X, move.To.X, frame, fraction),
            move.Axis(move.From.Y, move.To.Y, frame, fraction));

        /// <inheritdoc cref="Position(in FrameMove{Fixed}, ulong, Fixed)"/>
        public static FixedVector3 Position(
            this in FrameMove<FixedVector3> move, ulong frame, Fixed fraction = default) => new(
            move.Axis(move.From.X, move.To.X, frame, fraction),
            move.Axis(move.From.Y, move.To.Y, frame, fraction),
            move.Axis(move.From.Z, move.To.Z, frame, fraction));

        // The point `part` out of `whole` of the way. `part` is at most `whole`, which is at most 2^32.
        internal static Fixed Between(Fixed from, Fixed to, ulong part, ulong whole)
        {
            unchecked
            {
                bool rises = from.Raw <= to.Raw;
                ulong distance = (ulong)(rises ? to.Raw - from.Raw : from.Raw - to.Raw);
                // This is distance * part / whole, with no product past 64 bits.
                long covered = (long)(distance / whole * part + distance % whole * part / whole);
                return Fixed.FromRaw(rises ? from.Raw + covered : from.Raw - covered);
            }
        }
    }
}
