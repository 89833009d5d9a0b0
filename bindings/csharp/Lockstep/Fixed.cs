using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Lockstep
{
    /// <summary>A number with 32 bits of fraction, for game logic, with the bits of C's ls_fixed on every machine.
    /// Adding, subtracting, multiplying and comparing stay in C#; the rest calls the library.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Fixed : IEquatable<Fixed>, IComparable<Fixed>
    {
        public readonly long Bits;

        Fixed(long bits) => Bits = bits;

        public static Fixed One => new Fixed(Ls.FixedOne);
        public static Fixed Pi => new Fixed(Ls.FixedPi);
        public static Fixed MinValue => new Fixed(Ls.FixedMin);
        public static Fixed MaxValue => new Fixed(Ls.FixedMax);

        public static Fixed FromBits(long bits) => new Fixed(bits);
        public static Fixed Ratio(long numerator, long denominator) => new Fixed(Native.ls_fixed_from_ratio(numerator, denominator));
        public static implicit operator Fixed(int value) => new Fixed((long)value << 32);
        public static explicit operator Fixed(float value) => new Fixed(Native.ls_fixed_from_float(value));
        public static explicit operator Fixed(double value) => new Fixed(Native.ls_fixed_from_double(value));
        public static explicit operator int(Fixed value) => Native.ls_fixed_to_int(value.Bits);
        public static explicit operator float(Fixed value) => Native.ls_fixed_to_float(value.Bits);
        public static explicit operator double(Fixed value) => Native.ls_fixed_to_double(value.Bits);

        /// <summary>Reads a number such as -0.5 or 1.5e-3, whatever the culture.</summary>
        public static Fixed Parse(string text)
        {
            long bits;
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            int result;
            fixed (byte* first = bytes) result = Native.ls_fixed_parse(first, (nuint)bytes.Length, &bits);
            if (result == Ls.ErrorLimit) throw new OverflowException($"{text} is too large for a Fixed");
            return result == Ls.Ok ? new Fixed(bits) : throw new FormatException($"\"{text}\" is not a number such as -0.5");
        }

        public override string ToString()
        {
            byte* text = stackalloc byte[(int)Ls.FixedTextSize];
            return Encoding.ASCII.GetString(text, (int)Native.ls_fixed_print(Bits, text));
        }

        public static Fixed operator +(Fixed a, Fixed b)
        {
            long sum = unchecked(a.Bits + b.Bits);
            return ((a.Bits ^ sum) & (b.Bits ^ sum)) < 0 ? Saturated(a.Bits < 0) : new Fixed(sum);
        }

        public static Fixed operator -(Fixed a, Fixed b)
        {
            long rest = unchecked(a.Bits - b.Bits);
            return ((a.Bits ^ b.Bits) & (a.Bits ^ rest)) < 0 ? Saturated(a.Bits < 0) : new Fixed(rest);
        }

        public static Fixed operator *(Fixed a, Fixed b)
        {
            bool negative = a.Bits < 0 != b.Bits < 0;
            ulong x = Magnitude(a), y = Magnitude(b);
            ulong xLow = x & uint.MaxValue, yLow = y & uint.MaxValue, wholes = (x >> 32) * (y >> 32);
            // Neither magnitude is above 2^63, so this sum fits.
            ulong rest = (x >> 32) * yLow + xLow * (y >> 32) + ((xLow * yLow + (1UL << 31)) >> 32);
            if (wholes > int.MaxValue || rest > long.MaxValue - (wholes << 32)) return Saturated(negative);
            long product = (long)((wholes << 32) + rest);
            return new Fixed(negative ? -product : product);
        }

        public static Fixed operator -(Fixed value) => 0 - value;
        public static Fixed operator /(Fixed a, Fixed b) => new Fixed(Native.ls_fixed_div(a.Bits, b.Bits));
        public static bool operator ==(Fixed a, Fixed b) => a.Bits == b.Bits;
        public static bool operator !=(Fixed a, Fixed b) => a.Bits != b.Bits;
        public static bool operator <(Fixed a, Fixed b) => a.Bits < b.Bits;
        public static bool operator >(Fixed a, Fixed b) => a.Bits > b.Bits;
        public static bool operator <=(Fixed a, Fixed b) => a.Bits <= b.Bits;
        public static bool operator >=(Fixed a, Fixed b) => a.Bits >= b.Bits;

        public static Fixed Abs(Fixed value) => value < 0 ? -value : value;
        public static Fixed Min(Fixed a, Fixed b) => a < b ? a : b;
        public static Fixed Max(Fixed a, Fixed b) => a > b ? a : b;
        public static Fixed Clamp(Fixed value, Fixed low, Fixed high) => Min(Max(value, low), high);
        /// <summary>It has the sign of b, unlike C#'s remainder.</summary>
        public static Fixed Mod(Fixed a, Fixed b) => new Fixed(Native.ls_fixed_mod(a.Bits, b.Bits));
        public static Fixed Floor(Fixed value) => new Fixed(Native.ls_fixed_floor(value.Bits));
        public static Fixed Ceil(Fixed value) => new Fixed(Native.ls_fixed_ceil(value.Bits));
        public static Fixed Round(Fixed value) => new Fixed(Native.ls_fixed_round(value.Bits));
        public static Fixed Lerp(Fixed from, Fixed to, Fixed t) => new Fixed(Native.ls_fixed_lerp(from.Bits, to.Bits, t.Bits));
        public static Fixed Sqrt(Fixed value) => new Fixed(Native.ls_fixed_sqrt(value.Bits));
        public static Fixed Sin(Fixed angle) => new Fixed(Native.ls_fixed_sin(angle.Bits));
        public static Fixed Cos(Fixed angle) => new Fixed(Native.ls_fixed_cos(angle.Bits));
        public static Fixed Tan(Fixed angle) => new Fixed(Native.ls_fixed_tan(angle.Bits));
        public static Fixed Asin(Fixed value) => new Fixed(Native.ls_fixed_asin(value.Bits));
        public static Fixed Acos(Fixed value) => new Fixed(Native.ls_fixed_acos(value.Bits));
        public static Fixed Atan(Fixed value) => new Fixed(Native.ls_fixed_atan(value.Bits));
        public static Fixed Atan2(Fixed y, Fixed x) => new Fixed(Native.ls_fixed_atan2(y.Bits, x.Bits));
        public static Fixed Exp(Fixed value) => new Fixed(Native.ls_fixed_exp(value.Bits));
        public static Fixed Log(Fixed value) => new Fixed(Native.ls_fixed_log(value.Bits));
        public static Fixed Pow(Fixed value, Fixed exponent) => new Fixed(Native.ls_fixed_pow(value.Bits, exponent.Bits));

        public bool Equals(Fixed other) => this == other;
        public override bool Equals(object obj) => obj is Fixed other && this == other;
        public override int GetHashCode() => Bits.GetHashCode();
        public int CompareTo(Fixed other) => Bits.CompareTo(other.Bits);

        static Fixed Saturated(bool negative) => negative ? MinValue : MaxValue;
        static ulong Magnitude(Fixed value) => unchecked((ulong)(value.Bits < 0 ? -value.Bits : value.Bits));
    }

    /// <summary>Save and restore it by copying.</summary>
    public unsafe partial struct FixedRandom
    {
        public FixedRandom(ulong seed) => this = Native.ls_random_from_seed(seed);

        public ulong NextBits() { fixed (FixedRandom* self = &this) return Native.ls_random_bits(self); }

        /// <summary>Both bounds are included.</summary>
        public int NextInt(int low, int high) { fixed (FixedRandom* self = &this) return Native.ls_random_int(self, low, high); }

        /// <summary>The upper bound is not included.</summary>
        public Fixed NextFixed(Fixed low, Fixed high)
        {
            fixed (FixedRandom* self = &this) return Fixed.FromBits(Native.ls_random_fixed(self, low.Bits, high.Bits));
        }
    }
}
