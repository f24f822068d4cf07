#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>A point or a direction in the plane. It rounds and saturates as <see cref="Fixed"/> does.</summary>
    [Serializable]
    [StructLayout(LayoutKind.Sequential)]
    [SuppressMessage("Design", "CA1051", Justification = "Unity serializes only fields that can be written.")]
    public struct FixedVector2 : IEquatable<FixedVector2>
    {
        /// <summary>A component.</summary>
        public Fixed X, Y;

        /// <summary>The vector with these components.</summary>
        public FixedVector2(Fixed x, Fixed y) => (X, Y) = (x, y);

        /// <summary>The origin.</summary>
        public static FixedVector2 Zero => default;

        /// <summary>The sum.</summary>
        public static FixedVector2 operator +(FixedVector2 a, FixedVector2 b) => new FixedVector2(a.X + b.X, a.Y + b.Y);

        /// <summary>The difference.</summary>
        public static FixedVector2 operator -(FixedVector2 a, FixedVector2 b) => new FixedVector2(a.X - b.X, a.Y - b.Y);

        /// <summary>The opposite.</summary>
        public static FixedVector2 operator -(FixedVector2 vector) => Zero - vector;

        /// <summary>Multiplies each component.</summary>
        public static FixedVector2 operator *(FixedVector2 vector, Fixed factor) =>
            new FixedVector2(vector.X * factor, vector.Y * factor);

        /// <summary>Multiplies each component.</summary>
        public static FixedVector2 operator *(Fixed factor, FixedVector2 vector) => vector * factor;

        /// <summary>Divides each component.</summary>
        public static FixedVector2 operator /(FixedVector2 vector, Fixed divisor) =>
            new FixedVector2(vector.X / divisor, vector.Y / divisor);

        /// <summary>Whether they are exactly equal.</summary>
        public static bool operator ==(FixedVector2 a, FixedVector2 b) => a.Equals(b);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(FixedVector2 a, FixedVector2 b) => !a.Equals(b);

        /// <summary>The dot product, rounded once.</summary>
        public static Fixed Dot(FixedVector2 a, FixedVector2 b) => Fixed.FromRaw(ExactDot(a, b).Narrow(32));

        /// <summary>
        /// The cross product, rounded once. It is positive if the shorter turn from the first to the second is from X
        /// towards Y.
        /// </summary>
        public static Fixed Cross(FixedVector2 a, FixedVector2 b) => Fixed.FromRaw(ExactCross(a, b).Narrow(32));

        /// <summary>The length of the way between two points.</summary>
        public static Fixed Distance(FixedVector2 a, FixedVector2 b) => (b - a).Length();

        /// <summary><see cref="Fixed.Lerp"/> of each component.</summary>
        public static FixedVector2 Lerp(FixedVector2 from, FixedVector2 to, Fixed t) =>
            new FixedVector2(Fixed.Lerp(from.X, to.X, t), Fixed.Lerp(from.Y, to.Y, t));

        /// <summary>
        /// The point that is a step nearer to the target, or exactly the target if it is within reach. A negative step
        /// moves away.
        /// </summary>
        public static FixedVector2 MoveTowards(FixedVector2 point, FixedVector2 target, Fixed step) =>
            Flat(FixedVector3.MoveTowards(point.InSpace(), target.InSpace(), step));

        /// <summary>The turn from one direction to another, from -π to π, or zero if either is zero.</summary>
        public static Fixed SignedAngle(FixedVector2 from, FixedVector2 to)
        {
            FixedVector2 a = Flat(from.InSpace().Direction()), b = Flat(to.InSpace().Direction());
            Fixed size = ArcTangent.Of(Math.Abs(ExactCross(a, b).Narrow(63)), ExactDot(a, b).Narrow(63));
            // Next to a half turn, only the exact product knows which way is shorter.
            return ExactCross(from, to).High < 0 ? -size : size;
        }

        /// <summary>The nearest value to the length, even if its square is out of range.</summary>
        public readonly Fixed Length() => Fixed.FromRaw(Root.Of(ExactDot(this, this)));

        /// <summary>The same direction with a length of 1. Zero stays zero.</summary>
        public readonly FixedVector2 Normalized() => WithLength(Fixed.One);

        /// <summary>The same direction with this length, or the opposite if it is negative. Zero stays zero.</summary>
        public readonly FixedVector2 WithLength(Fixed length) => Flat(InSpace().WithLength(length));

        /// <summary>Turned by an angle in radians, from X towards Y.</summary>
        public readonly FixedVector2 Rotated(Fixed angle)
        {
            Sine.SinCos(angle, out long sin, out long cos);
            var row = new FixedVector2(Fixed.FromRaw(sin), Fixed.FromRaw(cos));
            return new FixedVector2(
                Fixed.FromRaw(ExactCross(this, row).Narrow(62)), Fixed.FromRaw(ExactDot(this, row).Narrow(62)));
        }

        /// <summary>The angle from the X axis, from -π to π.</summary>
        public readonly Fixed Angle() => Fixed.Atan2(Y, X);

        /// <inheritdoc/>
        public readonly bool Equals(FixedVector2 other) => X == other.X && Y == other.Y;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is FixedVector2 other && Equals(other);

        /// <summary>The same in every process and on every runtime.</summary>
        public override readonly int GetHashCode() => unchecked(X.GetHashCode() * 1000003 + Y.GetHashCode());

        /// <summary>Such as (1, -2.5), in every culture.</summary>
        public override readonly string ToString() => $"({X}, {Y})";

        internal static Wide ExactCross(FixedVector2 a, FixedVector2 b) =>
            Wide.Product(a.X.Raw, b.Y.Raw) - Wide.Product(a.Y.Raw, b.X.Raw);

        private static Wide ExactDot(FixedVector2 a, FixedVector2 b) =>
            Wide.Product(a.X.Raw, b.X.Raw).Plus(Wide.Product(a.Y.Raw, b.Y.Raw));

        private static FixedVector2 Flat(FixedVector3 vector) => new FixedVector2(vector.X, vector.Y);

        private readonly FixedVector3 InSpace() => new FixedVector3(X, Y, Fixed.Zero);
    }
}
