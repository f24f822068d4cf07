#nullable enable
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.InteropServices;

namespace Instep
{
    /// <summary>A point or a direction in space. It rounds and saturates as <see cref="Fixed"/> does.</summary>
    [Serializable]
    [StructLayout(LayoutKind.Sequential)]
    [SuppressMessage("Design", "CA1051", Justification = "Unity serializes only fields that can be written.")]
    public struct FixedVector3 : IEquatable<FixedVector3>
    {
        /// <summary>A component.</summary>
        public Fixed X, Y, Z;

        /// <summary>The vector with these components.</summary>
        public FixedVector3(Fixed x, Fixed y, Fixed z) => (X, Y, Z) = (x, y, z);

        /// <summary>The origin.</summary>
        public static FixedVector3 Zero => default;

        /// <summary>The sum.</summary>
        public static FixedVector3 operator +(FixedVector3 a, FixedVector3 b) =>
            new FixedVector3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static FixedVector3 operator -(FixedVector3 a, FixedVector3 b) =>
            new FixedVector3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The opposite.</summary>
        public static FixedVector3 operator -(FixedVector3 vector) => Zero - vector;

        /// <summary>Multiplies each component.</summary>
        public static FixedVector3 operator *(FixedVector3 vector, Fixed factor) =>
            new FixedVector3(vector.X * factor, vector.Y * factor, vector.Z * factor);

        /// <summary>Multiplies each component.</summary>
        public static FixedVector3 operator *(Fixed factor, FixedVector3 vector) => vector * factor;

        /// <summary>Divides each component.</summary>
        public static FixedVector3 operator /(FixedVector3 vector, Fixed divisor) =>
            new FixedVector3(vector.X / divisor, vector.Y / divisor, vector.Z / divisor);

        /// <summary>Whether they are exactly equal.</summary>
        public static bool operator ==(FixedVector3 a, FixedVector3 b) => a.Equals(b);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(FixedVector3 a, FixedVector3 b) => !a.Equals(b);

        /// <summary>The dot product, rounded once.</summary>
        public static Fixed Dot(FixedVector3 a, FixedVector3 b) => Fixed.FromRaw(ExactDot(a, b).Narrow(32));

        /// <summary>The cross product, with each component rounded once.</summary>
        public static FixedVector3 Cross(FixedVector3 a, FixedVector3 b) => Cross(a, b, 32);

        /// <summary>The length of the way between two points.</summary>
        public static Fixed Distance(FixedVector3 a, FixedVector3 b) => (b - a).Length();

        /// <summary><see cref="Fixed.Lerp"/> of each component.</summary>
        public static FixedVector3 Lerp(FixedVector3 from, FixedVector3 to, Fixed t) =>
            new FixedVector3(Fixed.Lerp(from.X, to.X, t), Fixed.Lerp(from.Y, to.Y, t), Fixed.Lerp(from.Z, to.Z, t));

        /// <summary>
        /// The point that is a step nearer to the target, or exactly the target if it is within reach. A negative step
        /// moves away.
        /// </summary>
        public static FixedVector3 MoveTowards(FixedVector3 point, FixedVector3 target, Fixed step)
        {
            FixedVector3 way = target - point;
            Fixed distance = way.Length();
            if (distance == Fixed.MaxValue)
            {
                // The way may have saturated, and half of it cannot.
                way = target.Shrunk(2) - point.Shrunk(2);
            }
            else if (distance <= step)
            {
                return target;
            }
            return point + way.WithLength(step);
        }

        /// <summary>The angle between two directions, from 0 to π, or zero if either is zero.</summary>
        public static Fixed Angle(FixedVector3 a, FixedVector3 b)
        {
            (a, b) = (a.Direction(), b.Direction());
            return ArcTangent.Of(Cross(a, b, 63).Length().Raw, ExactDot(a, b).Narrow(63));
        }

        /// <summary>The nearest value to the length, even if its square is out of range.</summary>
        public readonly Fixed Length() => Fixed.FromRaw(Root.Of(ExactDot(this, this)));

        /// <summary>The same direction with a length of 1. Zero stays zero.</summary>
        public readonly FixedVector3 Normalized() => WithLength(Fixed.One);

        /// <summary>The same direction with this length, or the opposite if it is negative. Zero stays zero.</summary>
        public readonly FixedVector3 WithLength(Fixed length)
        {
            FixedVector3 direction = Direction();
            Fixed own = direction.Length();
            return new FixedVector3(
                Fixed.MulDiv(direction.X, length, own),
                Fixed.MulDiv(direction.Y, length, own),
                Fixed.MulDiv(direction.Z, length, own));
        }

        /// <summary>
        /// Turned by an angle in radians about an axis of any length: about Z, that is from X towards Y. A zero axis
        /// changes nothing.
        /// </summary>
        public readonly FixedVector3 Rotated(FixedVector3 axis, Fixed angle)
        {
            if (axis == Zero)
            {
                return this;
            }
            // Rodrigues' matrix, in Q62. Each row is a part that turns and a part along the axis.
            Sine.SinCos(angle, out long sin, out long cos);
            FixedVector3 vector = this, unit = axis.WithLength(Fixed.FromRaw(Sine.Unit));
            long x = Times(unit.X.Raw, sin), y = Times(unit.Y.Raw, sin), z = Times(unit.Z.Raw, sin);
            return FromRaw(Row(cos, -z, y, unit.X), Row(z, cos, -x, unit.Y), Row(-y, x, cos, unit.Z));

            long Row(long a, long b, long c, Fixed share) => ExactDot(
                vector, FromRaw(Entry(a, unit.X, share), Entry(b, unit.Y, share), Entry(c, unit.Z, share))).Narrow(62);

            long Entry(long turning, Fixed part, Fixed share)
            {
                long along = Times(part.Raw, share.Raw);
                return turning - Times(along, cos) + along;
            }

            static long Times(long a, long b) => Wide.Product(a, b).Narrow(62);
        }

        /// <inheritdoc/>
        public readonly bool Equals(FixedVector3 other) => X == other.X && Y == other.Y && Z == other.Z;

        /// <inheritdoc/>
        public override readonly bool Equals(object? obj) => obj is FixedVector3 other && Equals(other);

        /// <summary>The same in every process and on every runtime.</summary>
        public override readonly int GetHashCode() =>
            unchecked(new FixedVector2(X, Y).GetHashCode() * 1000003 + Z.GetHashCode());

        /// <summary>Such as (1, -2.5, 0), in every culture.</summary>
        public override readonly string ToString() => $"({X}, {Y}, {Z})";

        /// <summary>
        /// The same direction, with 62 bits in its largest component. The shortest vector then has as precise a length
        /// as any, and the longest has one that fits.
        /// </summary>
        internal readonly FixedVector3 Direction()
        {
            int shift = Wide.LeadingZeros(Wide.Size(X.Raw) | Wide.Size(Y.Raw) | Wide.Size(Z.Raw)) - 2;
            return shift < 0 ? Shrunk(1 << -shift) : FromRaw(X.Raw << shift, Y.Raw << shift, Z.Raw << shift);
        }

        private static FixedVector3 FromRaw(long x, long y, long z) =>
            new FixedVector3(Fixed.FromRaw(x), Fixed.FromRaw(y), Fixed.FromRaw(z));

        private static Wide ExactDot(FixedVector3 a, FixedVector3 b) =>
            Wide.Product(a.X.Raw, b.X.Raw).Plus(Wide.Product(a.Y.Raw, b.Y.Raw)).Plus(Wide.Product(a.Z.Raw, b.Z.Raw));

        /// <summary>The cross product of the raw values, over 2 to the power of so many bits.</summary>
        private static FixedVector3 Cross(FixedVector3 a, FixedVector3 b, int bits) => FromRaw(
            FixedVector2.ExactCross(new FixedVector2(a.Y, a.Z), new FixedVector2(b.Y, b.Z)).Narrow(bits),
            FixedVector2.ExactCross(new FixedVector2(a.Z, a.X), new FixedVector2(b.Z, b.X)).Narrow(bits),
            FixedVector2.ExactCross(new FixedVector2(a.X, a.Y), new FixedVector2(b.X, b.Y)).Narrow(bits));

        /// <summary>Rounds towards zero.</summary>
        private readonly FixedVector3 Shrunk(int times) => FromRaw(X.Raw / times, Y.Raw / times, Z.Raw / times);
    }
}
