/* Single floats and integers, and the conversions between floats and fixed point. */
#pragma once
#include "core/base/compiler.h"

#include <lockstep/math.h>
#include <math.h>
#include <string.h>

/* No slot, id or index. */
#define LS_NONE UINT32_MAX

/* Smaller values are stored as +0, so that the product of two stored values is never subnormal, which is slow. */
#define LS_TINY 1e-18f

LS_KERNEL float float_min(float a, float b)
{
    return a < b ? a : b;
}

LS_KERNEL float float_max(float a, float b)
{
    return a > b ? a : b;
}

LS_KERNEL float float_clamp(float value, float low, float high)
{
    return float_min(float_max(value, low), high);
}

LS_KERNEL float float_abs(float value)
{
    return fabsf(value);
}

LS_KERNEL float float_sqrt(float value)
{
    return sqrtf(value);
}

/* As lane_inverse. */
LS_KERNEL float float_inverse(float value)
{
    return value > 1e-30f ? 1.0f / value : 0.0f;
}

LS_KERNEL bool float_is_finite(float value)
{
    return float_abs(value) <= FLT_MAX;
}

/* The form in which a float enters the state. */
LS_KERNEL float float_stored(float value)
{
    const float size = float_abs(value);
    return size >= LS_TINY && size <= FLT_MAX ? value : 0.0f;
}

LS_KERNEL uint32_t u32_min(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

LS_KERNEL uint32_t u32_max(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

LS_KERNEL uint32_t u32_divide_up(uint32_t value, uint32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* `bits` is not 0. */
LS_KERNEL uint32_t lowest_bit(uint64_t bits)
{
#if LS_GNU_C && !defined(__CUDACC__)
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t index = 0;
    while (!(bits >> index & 1)) ++index;
    return index;
#endif
}

LS_KERNEL uint32_t count_bits(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0f0f0f0fU) * 0x01010101U >> 24;
}

/* For an item of an array that starts at a cache line, if its size is a multiple of half a line. */
LS_KERNEL void prefetch_bytes(const void *start, size_t size)
{
    LS_UNROLL for (size_t at = 0; at < size; at += 64) LS_PREFETCH((const char *)start + at);
}

/* The index of the first byte from `at` on that is not 0, or `count`. */
static inline uint32_t next_set_byte(const unsigned char *bytes, uint32_t at, uint32_t count)
{
    for (uint64_t word; at + sizeof word <= count; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        if (word && !LS_BIG_ENDIAN) return at + lowest_bit(word) / 8;
        if (word) break;
    }
    while (at < count && !bytes[at]) ++at;
    return at;
}

/* The one formula, here and in lane_difference: convert the two halves of the magnitude, then restore the sign. */
LS_KERNEL float float_from_fixed(ls_fixed value)
{
    const uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    const float size = (float)(uint32_t)(magnitude >> 32) + (float)(uint32_t)magnitude * (1.0f / 4294967296.0f);
    return size * (float)(1 | value >> 63);
}

/* Rounds toward zero. Clamped to 2^30, which also catches NaN. */
LS_KERNEL ls_fixed fixed_from_float(float value)
{
    return (ls_fixed)(float_clamp(value, -1073741824.0f, 1073741824.0f) * 4294967296.0f);
}
