using System;
using System.Collections.Generic;
using System.Globalization;

namespace Lockstep.Tests
{
    static class FixedTests
    {
        public static void Arithmetic_in_CSharp_has_the_bits_of_C()
        {
            var values = new List<long> { long.MinValue, long.MaxValue };
            for (int shift = 0; shift < 63; ++shift)
                for (long nudge = -1; nudge <= 1; ++nudge) values.AddRange(new[] { (1L << shift) + nudge, nudge - (1L << shift) });
            var random = new FixedRandom(1);
            for (int i = 0; i < 640; ++i) values.Add(unchecked((long)random.NextBits()) >> i % 64);
            foreach (long x in values)
            {
                Fixed a = Fixed.FromBits(x);
                Expect.That((-a).Bits == Native.ls_fixed_neg(x) && Fixed.Abs(a).Bits == Native.ls_fixed_abs(x));
                foreach (long y in values)
                {
                    Fixed b = Fixed.FromBits(y);
                    bool agree = (a + b).Bits == Native.ls_fixed_add(x, y) && (a - b).Bits == Native.ls_fixed_sub(x, y) &&
                                 (a * b).Bits == Native.ls_fixed_mul(x, y);
                    if (!agree) Expect.That(false, $"for {a} and {b}");
                }
            }
        }

        public static void Functions_give_what_mathematics_says()
        {
            Fixed half = Fixed.Ratio(1, 2);
            (Fixed, double)[] cases = {
                (Fixed.Sin(half), Math.Sin(0.5)), (Fixed.Cos(half), Math.Cos(0.5)), (Fixed.Tan(half), Math.Tan(0.5)),
                (Fixed.Asin(half), Math.Asin(0.5)), (Fixed.Acos(half), Math.Acos(0.5)), (Fixed.Atan(half), Math.Atan(0.5)),
                (Fixed.Atan2(1, 3), Math.Atan2(1, 3)), (Fixed.Exp(half), Math.Exp(0.5)), (Fixed.Log(half), Math.Log(0.5)),
                (Fixed.Pow(3, half), Math.Sqrt(3)), (Fixed.Sqrt(2), Math.Sqrt(2)), (Fixed.One / 3, 1 / 3.0),
                (Fixed.Mod(-1, 3), 2), (Fixed.Floor(-half), -1), (Fixed.Ceil(half), 1), (Fixed.Round(-half), -1),
                (Fixed.Lerp(2, 6, half), 4), (Fixed.Clamp(7, 1, 3), 3), (new FixedVec3(2, 3, 6).Length, 7),
                ((FixedQuat.FromAxisAngle(new FixedVec3(0, 0, 1), Fixed.Pi / 2) * new FixedVec3(1, 0, 0)).Y, 1),
                (FixedVec3.Cross(new FixedVec3(1, 0, 0), new FixedVec3(0, 2, 0)).Z, 2)};
            foreach ((Fixed value, double wanted) in cases) Expect.Near((double)value, wanted, 1e-8);
        }

        public static void Text_does_not_follow_the_culture()
        {
            var commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            commas.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = commas;
            Expect.That(Fixed.Parse("-1.25") == Fixed.Ratio(-5, 4) && Fixed.Ratio(-5, 4).ToString() == "-1.25");
            Expect.That(new Vec3(0.5f, 1, 2).ToString() == "(0.5, 1, 2)");
            Expect.Throws<FormatException>(() => Fixed.Parse("1,25"));
            Expect.Throws<OverflowException>(() => Fixed.Parse("1e12"));
        }
    }
}
