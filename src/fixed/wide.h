/* Unsigned 128-bit integers. Multiplying, dividing and counting bits use the compiler's own where it has them; the
 * portable forms give the same results. */
#pragma once
#include <lockstep/fixed.h>

typedef struct wide {
    uint64_t high, low;
} wide;

static inline wide wide_of(uint64_t high, uint64_t low)
{
    const wide value = {high, low};
    return value;
}

static inline bool wide_less(wide a, wide b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

static inline wide wide_add(wide a, wide b)
{
    const uint64_t low = a.low + b.low;
    return wide_of(a.high + b.high + (low < a.low), low);
}

static inline wide wide_sub(wide a, wide b)
{
    return wide_of(a.high - b.high - (a.low < b.low), a.low - b.low);
}

/* `count` is below 128. */
static inline wide wide_shift_left(wide value, int count)
{
    if (count >= 64) return wide_of(value.low << (count - 64), 0);
    return count == 0 ? value : wide_of(value.high << count | value.low >> (64 - count), value.low << count);
}

static inline wide wide_shift_right(wide value, int count)
{
    if (count >= 64) return wide_of(0, value.high >> (count - 64));
    return count == 0 ? value : wide_of(value.high >> count, value.low >> count | value.high << (64 - count));
}

/* value / 2^count with halves rounded up, for a `count` of 1 to 128. */
static inline wide wide_shift_rounded(wide value, int count)
{
    const wide halves = wide_shift_right(value, count - 1);
    return wide_add(wide_shift_right(halves, 1), wide_of(0, halves.low & 1));
}

static inline int bit_length_portable(uint64_t value)
{
    int length = 0;
    for (int step = 32; step > 0; step /= 2) {
        if (value >> step == 0) continue;
        value >>= step;
        length += step;
    }
    return length + (int)value;
}

static inline wide wide_mul_portable(uint64_t a, uint64_t b)
{
    const uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
    const uint64_t first = a_high * b_low + (a_low * b_low >> 32), second = a_low * b_high + (first & UINT32_MAX);
    return wide_of(a_high * b_high + (first >> 32) + (second >> 32), a * b);
}

/* One 32-bit digit of long division (Knuth's algorithm D). The divisor's top bit is set. */
static inline uint64_t wide_divide_digit(uint64_t *remainder, uint64_t next_digit, uint64_t divisor)
{
    const uint64_t top = divisor >> 32, bottom = divisor & UINT32_MAX;
    uint64_t digit = *remainder / top; /* NOLINT(clang-analyzer-core.DivideZero): the top bit is set */
    uint64_t rest = *remainder - digit * top;
    while (rest <= UINT32_MAX && (digit > UINT32_MAX || digit * bottom > (rest << 32 | next_digit))) {
        --digit;
        rest += top;
    }
    *remainder = (*remainder << 32 | next_digit) - digit * divisor;
    return digit;
}

static inline uint64_t wide_divide_portable(wide value, uint64_t divisor)
{
    const int shift = 64 - bit_length_portable(divisor);
    wide scaled = wide_shift_left(value, shift);
    const uint64_t upper = wide_divide_digit(&scaled.high, scaled.low >> 32, divisor << shift);
    return upper << 32 | wide_divide_digit(&scaled.high, scaled.low & UINT32_MAX, divisor << shift);
}

/* bit_length(0) is 0. wide_divide rounds down, and needs value.high below the divisor, so that the quotient fits. */
#if defined(__SIZEOF_INT128__) && !defined(_MSC_VER)
__extension__ typedef unsigned __int128 wide_native;

static inline int bit_length(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

static inline wide wide_mul(uint64_t a, uint64_t b)
{
    const wide_native product = (wide_native)a * b;
    return wide_of((uint64_t)(product >> 64), (uint64_t)product);
}

static inline uint64_t wide_divide(wide value, uint64_t divisor)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it overlooks the widening cast */
    return (uint64_t)(((wide_native)value.high << 64 | value.low) / divisor);
}
#else
#define bit_length bit_length_portable
#define wide_mul wide_mul_portable
#define wide_divide wide_divide_portable
#endif

/* Rounded to nearest. `value` is at most 3 * 2^126. Newton's method, falling from above the root. */
static inline uint64_t wide_sqrt(wide value)
{
    const int length = value.high ? 64 + bit_length(value.high) : bit_length(value.low);
    if (length == 0) return 0;
    uint64_t root = UINT64_MAX >> (64 - (length + 1) / 2);
    for (uint64_t other = wide_divide(value, root); other < root; other = wide_divide(value, root))
        root = other + (root - other) / 2;
    return root + wide_less(wide_of(0, root), wide_sub(value, wide_mul(root, root)));
}
