#include "fixed/magnitude.h"

#include <string.h>

/* An IEEE 754 binary format. */
typedef struct float_format {
    int fraction_bits, exponent_bits;
} float_format;

static const float_format binary32 = {23, 8}, binary64 = {52, 11};

static int bias_of(float_format format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

static ls_fixed decode(uint64_t bits, float_format format)
{
    const uint64_t hidden_bit = UINT64_C(1) << format.fraction_bits, fraction = bits & (hidden_bit - 1);
    const bool negative = bits >> (format.fraction_bits + format.exponent_bits) != 0;
    const int bias = bias_of(format);
    const int exponent = (int)(bits >> format.fraction_bits & (uint64_t)(2 * bias + 1)) - bias;
    if (exponent > bias && fraction != 0) return LS_FIXED_MAX;
    if (exponent >= 31) return saturated(negative);
    if (exponent < -33) return 0;
    return rounded(negative, wide_of(hidden_bit | fraction, 0), 32 + format.fraction_bits - exponent);
}

static uint64_t encode(ls_fixed value, float_format format)
{
    const uint64_t magnitude = magnitude_of(value), half = UINT64_C(1) << 63;
    const int length = bit_length(magnitude);
    if (length == 0) return 0;
    const wide aligned = wide_shift_left(wide_of(0, magnitude), 65 + format.fraction_bits - length);
    const bool round_up = aligned.low > half || (aligned.low == half && (aligned.high & 1));
    /* The significand's leading bit adds one to the exponent field, and a carry out of it another. */
    const uint64_t exponent = (uint64_t)(bias_of(format) + length - 34) << format.fraction_bits;
    const uint64_t sign = (uint64_t)(value < 0) << (format.fraction_bits + format.exponent_bits);
    return sign | (exponent + aligned.high + round_up);
}

ls_fixed ls_fixed_from_int(int32_t value)
{
    return value * LS_FIXED_ONE;
}

ls_fixed ls_fixed_from_ratio(int64_t numerator, int64_t denominator)
{
    return ls_fixed_div(numerator, denominator);
}

ls_fixed ls_fixed_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return decode(bits, binary32);
}

ls_fixed ls_fixed_from_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return decode(bits, binary64);
}

int32_t ls_fixed_to_int(ls_fixed value)
{
    return (int32_t)(value / LS_FIXED_ONE);
}

float ls_fixed_to_float(ls_fixed value)
{
    const uint32_t bits = (uint32_t)encode(value, binary32);
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

double ls_fixed_to_double(ls_fixed value)
{
    const uint64_t bits = encode(value, binary64);
    double result;
    memcpy(&result, &bits, sizeof result);
    return result;
}
