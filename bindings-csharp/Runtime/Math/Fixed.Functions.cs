#nullable enable

namespace Instep
{
    public partial struct Fixed
    {
        /// <summary><c>value * factor / divisor</c>, rounded once and with no overflow in between.</summary>
        public static Fixed MulDiv(Fixed value, Fixed factor, Fixed divisor) =>
            new Fixed(Wide.Product(value.Raw, factor.Raw).Over(divisor.Raw));

        /// <summary>The number without its sign.</summary>
        public static Fixed Abs(Fixed value) => value.Raw < 0 ? -value : value;

        /// <summary>The lesser.</summary>
        public static Fixed Min(Fixed a, Fixed b) => a < b ? a : b;

        /// <summary>The greater.</summary>
        public static Fixed Max(Fixed a, Fixed b) => a > b ? a : b;

        /// <summary>The nearest value between the two, or <paramref name="min"/> if that is the greater.</summary>
        public static Fixed Clamp(Fixed value, Fixed min, Fixed max) => Max(Min(value, max), min);

        /// <summary>Rounds down to a whole number.</summary>
        public static Fixed Floor(Fixed value) => new Fixed(value.Raw & -RawOne);

        /// <summary>Rounds up to a whole number.</summary>
        public static Fixed Ceiling(Fixed value) => Floor(value) == value ? value : Floor(value) + One;

        /// <summary>Rounds to the nearest whole number, with halves away from zero.</summary>
        public static Fixed Round(Fixed value) =>
            (value.Raw & (RawOne - 1)) + (value.Raw >> 63) < Half.Raw ? Floor(value) : Ceiling(value);

        /// <summary>Rounds towards zero, to a whole number.</summary>
        public static Fixed Truncate(Fixed value) => value.ToInt();

        /// <summary>The value that is the fraction <paramref name="t"/>, clamped to 0 to 1, of the way.</summary>
        public static Fixed Lerp(Fixed from, Fixed to, Fixed t)
        {
            long share = Clamp(t, Zero, One).Raw;
            return new Fixed((Wide.Product(from.Raw, RawOne - share) + Wide.Product(to.Raw, share)).Narrow(32));
        }

        /// <summary>The nearest value to the square root, or zero for a negative number.</summary>
        public static Fixed Sqrt(Fixed value) => Root.Of(value);

        /// <summary>The sine of an angle in radians, within one unit in the last place.</summary>
        public static Fixed Sin(Fixed angle) => new Fixed(Sine.Sin(angle));

        /// <summary>The cosine of an angle in radians, within one unit in the last place.</summary>
        public static Fixed Cos(Fixed angle) => new Fixed(Sine.Cos(angle));

        /// <summary>The tangent of an angle in radians, within one unit in the last place.</summary>
        public static Fixed Tan(Fixed angle) => new Fixed(Sine.Tan(angle));

        /// <summary>The angle from -π/2 to π/2 that has this sine, which is clamped to -1 to 1.</summary>
        public static Fixed Asin(Fixed sine)
        {
            ArcTangent.Sides(sine, out long side, out long other);
            return ArcTangent.Of(side, other);
        }

        /// <summary>The angle from 0 to π that has this cosine, which is clamped to -1 to 1.</summary>
        public static Fixed Acos(Fixed cosine)
        {
            ArcTangent.Sides(cosine, out long side, out long other);
            return ArcTangent.Of(other, side);
        }

        /// <summary>The angle of a point, from -π to π. That of the origin is zero.</summary>
        public static Fixed Atan2(Fixed y, Fixed x) => ArcTangent.Of(y.Raw, x.Raw);
    }
}
