/* The `lane` type that kernels are written in: LS_LANES floats, with + - * / and a float on either side.
 *
 * The build defines one LS_LANES_* for each compilation of a kernel source. Other sources get the width that every
 * processor of the target has. Each header in lanes/ supplies:
 *
 *   lane, lane_word (as many uint32_t), lane_mask
 *   lane_of, lane_sqrt, lane_abs, lane_min, lane_max   min is a < b ? a : b, and max is a > b ? a : b
 *   lane_less, lane_less_equal, lane_select, lane_from_word (signed)
 *   mask_and, mask_or, mask_not, mask_bits             bit i is lane i
 *   lane_gather, lane_scatter                          eight floats at each of LS_LANES addresses, as eight lanes
 */
#pragma once
#include "core/base/scalar.h"

#define LS_EACH_LANE(i) LS_UNROLL for (int i = 0; i < LS_LANES; ++i) /* NOLINT(bugprone-macro-parentheses) */
#define LS_MAX_LANES 16

#if defined(LS_LANES_SCALAR) || defined(__CUDACC__) || !LS_GNU_C
#include "core/base/lanes/scalar.h"
#elif defined(LS_LANES_AVX512)
#include "core/base/lanes/avx512.h"
#elif defined(LS_LANES_AVX2)
#include "core/base/lanes/avx2.h"
#elif defined(__SSE2__)
#include "core/base/lanes/sse2.h"
#elif defined(__aarch64__)
#include "core/base/lanes/neon.h"
#elif defined(__wasm_simd128__)
#include "core/base/lanes/simd128.h"
#else
#include "core/base/lanes/scalar.h"
#endif

LS_KERNEL lane lane_load(const float *values)
{
#ifdef __CUDA_ARCH__
    return *values; /* as a GPU's memcpy goes a byte at a time */
#else
    lane result;
    memcpy(&result, values, sizeof result);
    return result;
#endif
}

LS_KERNEL void lane_store(float *values, lane value)
{
#ifdef __CUDA_ARCH__
    *values = value;
#else
    memcpy(values, &value, sizeof value);
#endif
}

LS_KERNEL lane_mask lane_greater(lane a, lane b)
{
    return lane_less(b, a);
}

LS_KERNEL bool mask_any(lane_mask mask)
{
    return mask_bits(mask) != 0;
}

LS_KERNEL lane lane_clamp(lane value, lane low, lane high)
{
    return lane_min(lane_max(value, low), high);
}

/* As float_stored. */
LS_KERNEL lane lane_stored(lane value)
{
    const lane size = lane_abs(value);
    const lane_mask kept = mask_and(lane_less_equal(lane_of(LS_TINY), size), lane_less_equal(size, lane_of(FLT_MAX)));
    return lane_select(kept, value, lane_of(0.0f));
}

/* 1 / value, and 0 where the value is not usefully above zero. */
LS_KERNEL lane lane_inverse(lane value)
{
    const lane least = lane_of(1e-30f);
    return lane_select(lane_greater(value, least), 1.0f / lane_max(value, least), lane_of(0.0f));
}

/* Two exact halves and one rounding, so it equals a direct conversion. */
LS_KERNEL lane lane_from_unsigned(lane_word value)
{
    return lane_from_word(value >> 16) * 65536.0f + lane_from_word(value & 0xffffU);
}

/* float_from_fixed(to - from), where each is the two words of an ls_fixed as they lie in memory. */
LS_KERNEL lane lane_difference(const lane_word to[2], const lane_word from[2])
{
    const lane_word a = to[LS_BIG_ENDIAN], b = from[LS_BIG_ENDIAN], low = a - b;
    const lane_word borrow = ((~a & b) | (~(a ^ b) & low)) >> 31;
    const lane_word high = to[1 - LS_BIG_ENDIAN] - from[1 - LS_BIG_ENDIAN] - borrow;
    const lane_word negative = high >> 31, flip = 0U - negative;
    const lane_word carry = negative & ~((low | (0U - low)) >> 31);
    const lane size =
        lane_from_word((high ^ flip) + carry) + lane_from_unsigned((low ^ flip) + negative) * (1.0f / 4294967296.0f);
    return size * lane_from_word(flip | 1U);
}
