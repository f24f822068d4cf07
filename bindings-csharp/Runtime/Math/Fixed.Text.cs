#nullable enable
using System;
using System.Globalization;

namespace Instep
{
    public partial struct Fixed : IFormattable
    {
        /// <summary>The most characters that <see cref="TryFormat"/> writes.</summary>
        public const int MaxTextLength = (int)NativeMethods.INSTEP_FIXED_TEXT_BYTES;

        /// <summary>Unicode's white space, on which runtimes differ, and the marks that copying adds.</summary>
        private const string Blanks =
            " \t\n\v\f\r\u0085\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A"
            + "\u2028\u2029\u202F\u205F\u3000\u200B\u200E\u200F\u2060\uFEFF";

        /// <summary>
        /// The nearest value to a decimal number of any length, such as -12.5, +3 or .25, in every culture. Blanks
        /// around it are ignored.
        /// </summary>
        /// <exception cref="FormatException">It is other text, or out of range. The message says which.</exception>
        public static Fixed Parse(ReadOnlySpan<char> text) =>
            TryParse(text, out Fixed value) ? value : throw new FormatException("the number " + Fault(text));

        /// <summary>Like <see cref="Parse"/>, and gives false and zero where that throws.</summary>
        public static bool TryParse(ReadOnlySpan<char> text, out Fixed value)
        {
            value = Zero;
            ReadOnlySpan<char> digits = Unsigned(text, out bool isNegative);
            if (!FromStray(digits).IsEmpty || !HasDigits(digits))
            {
                return false;
            }
            ulong whole = 0, halves = 0;
            int point = 0;
            for (; point < digits.Length && digits[point] != '.'; point++)
            {
                whole = Math.Min(whole * 10 + digits[point] - '0', 3UL << 30);
            }
            // From the last digit to the first, rounding down at each step is the same as doing so once.
            for (int at = digits.Length - 1; at > point; at--)
            {
                halves = (((ulong)(digits[at] - '0') << 33) + halves) / 10;
            }
            ulong size = (whole << 32) + (halves + 1) / 2;
            if (size > Wide.Size(isNegative ? long.MinValue : long.MaxValue))
            {
                return false;
            }
            value = new Fixed(unchecked(isNegative ? -(long)size : (long)size));
            return true;
        }

        /// <summary>The shortest text that parses back to this value, in every culture.</summary>
        public override readonly string ToString()
        {
            Span<char> text = stackalloc char[MaxTextLength];
            return text.Slice(0, Write(text)).ToString();
        }

        /// <summary>
        /// For display, in a format of <see cref="decimal"/> such as F2. No provider means the invariant culture, and
        /// no format means <see cref="ToString()"/>.
        /// </summary>
        public readonly string ToString(string? format, IFormatProvider? formatProvider = null) =>
            format is null or "" or "G" or "g" or "R" or "r" ? ToString()
            : ((decimal)Raw / RawOne).ToString(format, formatProvider ?? CultureInfo.InvariantCulture);

        /// <summary>Writes <see cref="ToString()"/> without allocating, or gives false if it does not fit.</summary>
        public readonly bool TryFormat(Span<char> destination, out int charsWritten)
        {
            Span<char> text = stackalloc char[MaxTextLength];
            int length = Write(text);
            charsWritten = text.Slice(0, length).TryCopyTo(destination) ? length : 0;
            return charsWritten > 0;
        }

        private readonly int Write(Span<char> text)
        {
            ulong size = Wide.Size(Raw), fraction = size & uint.MaxValue;
            text[0] = '-';
            int length = WriteDigits(text, Raw < 0 ? 1 : 0, size >> 32, 1);
            if (fraction == 0)
            {
                return length;
            }
            text[length] = '.';
            // Ten places always do. A power of ten is taken as one of five and a shift, to fit in 64 bits.
            ulong fives = 5;
            for (int places = 1; ; places++, fives *= 5)
            {
                ulong digits = (((fraction * fives) >> (31 - places)) + 1) / 2;
                if (((digits << (33 - places)) / fives + 1) / 2 == fraction)
                {
                    return WriteDigits(text, length + 1, digits, places);
                }
            }
        }

        /// <summary>Writes at least so many digits, and gives where they end.</summary>
        private static int WriteDigits(Span<char> text, int start, ulong value, int atLeast)
        {
            int end = start;
            for (; value != 0 || end < start + atLeast; value /= 10)
            {
                text[end++] = (char)('0' + value % 10);
            }
            text.Slice(start, end - start).Reverse();
            return end;
        }

        private static ReadOnlySpan<char> Unsigned(ReadOnlySpan<char> text, out bool isNegative)
        {
            text = text.Trim(Blanks.AsSpan());
            isNegative = !text.IsEmpty && text[0] == '-';
            return isNegative || (!text.IsEmpty && text[0] == '+') ? text.Slice(1) : text;
        }

        /// <summary>The text from the first character that is neither a digit nor the first point.</summary>
        private static ReadOnlySpan<char> FromStray(ReadOnlySpan<char> digits)
        {
            int at = 0, point = digits.IndexOf('.');
            while (at < digits.Length && (at == point || digits[at] is >= '0' and <= '9'))
            {
                at++;
            }
            return digits.Slice(at);
        }

        private static bool HasDigits(ReadOnlySpan<char> digits) => !digits.TrimStart('.').IsEmpty;

        private static string Fault(ReadOnlySpan<char> text)
        {
            ReadOnlySpan<char> digits = Unsigned(text, out _), stray = FromStray(digits);
            if (stray.IsEmpty)
            {
                return HasDigits(digits) ? "is outside the range -2147483648 to 2147483647.9999999998"
                    : "has no digits; write it like -12.5";
            }
            bool isPair = stray.Length > 1 && char.IsSurrogatePair(stray[0], stray[1]);
            int code = isPair ? char.ConvertToUtf32(stray[0], stray[1]) : stray[0];
            return stray[0] switch
            {
                ',' => "has a comma; use a point for the fraction, and nothing between thousands",
                '.' => "has a second point; put nothing between thousands",
                'e' or 'E' => $"has '{stray[0]}'; write it out in digits, with no exponent",
                >= ' ' and <= '~' => $"has '{stray[0]}'; write it like -12.5",
                _ => $"has U+{code:X4}; write it in ASCII, like -12.5",
            };
        }
    }
}
