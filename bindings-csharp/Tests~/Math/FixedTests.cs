using System;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Instep.Tests
{
    /// <summary>What only C# has.</summary>
    internal static class FixedTests
    {
        public static void TextIsTheSameInEveryCultureUnlessOneIsGiven()
        {
            CultureInfo before = CultureInfo.CurrentCulture, odd = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            (odd.NumberFormat.NumberDecimalSeparator, odd.NumberFormat.NegativeSign) = (",", "~");
            CultureInfo.CurrentCulture = odd;
            try
            {
                Fixed value = Fixed.Parse("-1.125");
                Assert.Equal($"{value} {value:F1} {new FixedVector2(value, 3)}", "-1.125 -1.1 (-1.125, 3)");
                Assert.Equal(value.ToString("F1", odd), "~1,1");
            }
            finally
            {
                CultureInfo.CurrentCulture = before;
            }
        }

        public static void NoTextAndHalfACharacterAreRefused()
        {
            Assert.Contains(Assert.Throws<FormatException>(() => Fixed.Parse((string?)null)).Message, "no digits");
            Assert.Contains(Assert.Throws<FormatException>(() => Fixed.Parse("1\uD83C")).Message, "U+D83C");
        }

        public static void AShortDestinationIsLeftAlone()
        {
            char[] text = "xxxx".ToCharArray();
            Assert.Equal((Fixed.Pi.TryFormat(text, out int length), length, new string(text)), (false, 0, "xxxx"));
            Assert.Equal(((-Fixed.Half).TryFormat(text, out length), length, new string(text)), (true, 4, "-0.5"));
        }

        public static void ValuesCompareAndHashByTheirBits()
        {
            Fixed less = -Fixed.Epsilon, more = Fixed.Half;
            Assert.True(less < more && less <= more && more > less && more >= less && less != more, "no order");
            Assert.Equal(string.Join(' ', new[] { 2, more, less }.OrderBy(it => it)), "-0.0000000002 0.5 2");
            var vector = new FixedVector3(1, 2, 3);
            Assert.True(vector.Equals((object)(-1 * -vector)) && vector != new FixedVector3(1, 2, 4), "no equality");
            Assert.Equal(vector.GetHashCode(), unchecked((1000003 + 2) * 1000003 + 3));
        }

        public static void SerializersSeeOnlyTheRawValues()
        {
            FixedVector3[] vectors = { new(Fixed.Epsilon, 1, -1) };
            long[] memory = MemoryMarshal.Cast<FixedVector3, long>(vectors).ToArray();
            Assert.Equal(string.Join(' ', memory), "1 4294967296 -4294967296");
            foreach (Type type in new[] { typeof(Fixed), typeof(FixedVector2), typeof(FixedVector3) })
            {
                const BindingFlags Own = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
                Assert.True(type.Attributes.HasFlag(TypeAttributes.Serializable), $"Unity would skip {type}");
                Assert.True(type.GetFields(Own).All(it => it.IsPublic && !it.IsInitOnly), $"{type} hides a field");
                Assert.Equal(type.GetProperties(Own).Length, 0);
            }
        }

        public static void NothingIsAllocated()
        {
            static Fixed Work()
            {
                Span<char> text = stackalloc char[Fixed.MaxTextLength];
                Fixed.Pi.TryFormat(text, out int length);
                Fixed angle = Fixed.Parse(text.Slice(0, length)) / 2 + Fixed.Acos(Fixed.Sqrt(Fixed.Half));
                var point = new FixedVector3(1, 2, Fixed.Tan(Fixed.HalfPi)).Rotated(new FixedVector3(3, 2, 1), angle);
                var flat = FixedVector2.MoveTowards(default, new FixedVector2(point.X, point.Y), 1).Rotated(angle);
                return FixedVector2.SignedAngle(flat, -flat) * FixedVector3.Angle(point, point.Normalized());
            }

            // The first use makes the tables.
            Fixed first = Work();
            long before = GC.GetAllocatedBytesForCurrentThread();
            Fixed second = Work();
            Assert.Equal((GC.GetAllocatedBytesForCurrentThread() - before, second.Raw), (0, first.Raw));
        }

        public static void AnEmptyRangeIsRefused()
        {
            using var random = new RandomStream(0);
            Assert.Refused(() => random.NextFixed(Fixed.Half, Fixed.Half), Status.BadArgument, "0.5 up to 0.5");
        }
    }
}
