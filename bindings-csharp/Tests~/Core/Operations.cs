using System;
using System.Linq;

namespace Instep.Tests
{
    /// <summary>The operations of the vectors that go from integers to integers, through the C# API.</summary>
    internal static class Operations
    {
        public static long[] Compute(string operation, long[] n)
        {
            Fixed F(int at) => Fixed.FromRaw(n[at]);
            FixedVector2 V2(int at) => new(F(at), F(at + 1));
            FixedVector3 V3(int at) => new(F(at), F(at + 1), F(at + 2));
            return operation switch
            {
                "fixed_from_int" => Raw((Fixed)unchecked((int)n[0])),
                "fixed_to_int" => new long[] { F(0).ToInt() },
                "fixed_from_ratio" => Raw(Fixed.FromRatio(n[0], n[1])),
                "fixed_from_double" => Raw(Fixed.FromDouble(BitConverter.Int64BitsToDouble(n[0]))),
                "fixed_to_double" => new long[] { BitConverter.DoubleToInt64Bits(F(0).ToDouble()) },
                "fixed_add" => Raw(F(0) + F(1)),
                "fixed_sub" => Raw(F(0) - F(1)),
                "fixed_mul" => Raw(F(0) * F(1)),
                "fixed_div" => Raw(F(0) / F(1)),
                "fixed_rem" => Raw(F(0) % F(1)),
                "fixed_mul_div" => Raw(Fixed.MulDiv(F(0), F(1), F(2))),
                "fixed_neg" => Raw(-F(0)),
                "fixed_abs" => Raw(Fixed.Abs(F(0))),
                "fixed_min" => Raw(Fixed.Min(F(0), F(1))),
                "fixed_max" => Raw(Fixed.Max(F(0), F(1))),
                "fixed_clamp" => Raw(Fixed.Clamp(F(0), F(1), F(2))),
                "fixed_floor" => Raw(Fixed.Floor(F(0))),
                "fixed_ceil" => Raw(Fixed.Ceiling(F(0))),
                "fixed_round" => Raw(Fixed.Round(F(0))),
                "fixed_trunc" => Raw(Fixed.Truncate(F(0))),
                "fixed_lerp" => Raw(Fixed.Lerp(F(0), F(1), F(2))),
                "fixed_sqrt" => Raw(Fixed.Sqrt(F(0))),
                "fixed_sin" => Raw(Fixed.Sin(F(0))),
                "fixed_cos" => Raw(Fixed.Cos(F(0))),
                "fixed_tan" => Raw(Fixed.Tan(F(0))),
                "fixed_asin" => Raw(Fixed.Asin(F(0))),
                "fixed_acos" => Raw(Fixed.Acos(F(0))),
                "fixed_atan2" => Raw(Fixed.Atan2(F(0), F(1))),

                "vec2_add" => Raw(V2(0) + V2(2)),
                "vec2_sub" => Raw(V2(0) - V2(2)),
                "vec2_mul" => Raw(V2(0) * F(2)),
                "vec2_div" => Raw(V2(0) / F(2)),
                "vec2_dot" => Raw(FixedVector2.Dot(V2(0), V2(2))),
                "vec2_cross" => Raw(FixedVector2.Cross(V2(0), V2(2))),
                "vec2_length" => Raw(V2(0).Length()),
                "vec2_distance" => Raw(FixedVector2.Distance(V2(0), V2(2))),
                "vec2_normalize" => Raw(V2(0).Normalized()),
                "vec2_with_length" => Raw(V2(0).WithLength(F(2))),
                "vec2_lerp" => Raw(FixedVector2.Lerp(V2(0), V2(2), F(4))),
                "vec2_move_towards" => Raw(FixedVector2.MoveTowards(V2(0), V2(2), F(4))),
                "vec2_rotate" => Raw(V2(0).Rotated(F(2))),
                "vec2_angle" => Raw(V2(0).Angle()),
                "vec2_angle_to" => Raw(FixedVector2.SignedAngle(V2(0), V2(2))),

                "vec3_add" => Raw(V3(0) + V3(3)),
                "vec3_sub" => Raw(V3(0) - V3(3)),
                "vec3_mul" => Raw(V3(0) * F(3)),
                "vec3_div" => Raw(V3(0) / F(3)),
                "vec3_dot" => Raw(FixedVector3.Dot(V3(0), V3(3))),
                "vec3_cross" => Raw(FixedVector3.Cross(V3(0), V3(3))),
                "vec3_length" => Raw(V3(0).Length()),
                "vec3_distance" => Raw(FixedVector3.Distance(V3(0), V3(3))),
                "vec3_normalize" => Raw(V3(0).Normalized()),
                "vec3_with_length" => Raw(V3(0).WithLength(F(3))),
                "vec3_lerp" => Raw(FixedVector3.Lerp(V3(0), V3(3), F(6))),
                "vec3_move_towards" => Raw(FixedVector3.MoveTowards(V3(0), V3(3), F(6))),
                "vec3_rotate" => Raw(V3(0).Rotated(V3(3), F(6))),
                "vec3_angle_to" => Raw(FixedVector3.Angle(V3(0), V3(3))),

                "random_next" => Draws(n, random => unchecked((long)random.NextUInt64())),
                "random_range" => Draws(n, random => random.NextRange(n[2], n[3])),
                "random_fixed" => Draws(n, random => random.NextFixed(F(2), F(3)).Raw),
                _ => FrameOperations.Compute(operation, n)
                    ?? throw new InvalidOperationException($"{operation} is no known operation"),
            };
        }

        private static long[] Raw(Fixed value) => new[] { value.Raw };

        private static long[] Raw(FixedVector2 vector) => new[] { vector.X.Raw, vector.Y.Raw };

        private static long[] Raw(FixedVector3 vector) => new[] { vector.X.Raw, vector.Y.Raw, vector.Z.Raw };

        private static long[] Draws(long[] n, Func<RandomStream, long> draw)
        {
            using var random = new RandomStream(unchecked((ulong)n[0]));
            return Enumerable.Range(0, (int)n[1]).Select(_ => draw(random)).ToArray();
        }
    }
}
