#include "fixed/magnitude.h"

ls_fixed ls_fixed_add(ls_fixed a, ls_fixed b)
{
    const bool overflows = b < 0 ? a < LS_FIXED_MIN - b : a > LS_FIXED_MAX - b;
    return overflows ? saturated(b < 0) : a + b;
}

ls_fixed ls_fixed_sub(ls_fixed a, ls_fixed b)
{
    const bool overflows = b < 0 ? a > LS_FIXED_MAX + b : a < LS_FIXED_MIN + b;
    return overflows ? saturated(b > 0) : a - b;
}

ls_fixed ls_fixed_neg(ls_fixed value)
{
    return ls_fixed_sub(0, value);
}

ls_fixed ls_fixed_abs(ls_fixed value)
{
    return with_sign(false, magnitude_of(value));
}

ls_fixed ls_fixed_mul(ls_fixed a, ls_fixed b)
{
    return rounded((a < 0) != (b < 0), wide_mul(magnitude_of(a), magnitude_of(b)), 32);
}

ls_fixed ls_fixed_div(ls_fixed a, ls_fixed b)
{
    return ratio_of((a < 0) != (b < 0), magnitude_of(a), magnitude_of(b));
}

ls_fixed ls_fixed_mod(ls_fixed a, ls_fixed b)
{
    if (b == 0 || b == -1) return 0; /* LS_FIXED_MIN % -1 would trap */
    const ls_fixed rest = a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

ls_fixed ls_fixed_floor(ls_fixed value)
{
    return value - (ls_fixed)((uint64_t)value & UINT32_MAX);
}

ls_fixed ls_fixed_ceil(ls_fixed value)
{
    const ls_fixed below = ls_fixed_floor(value);
    return below == value ? value : ls_fixed_add(below, LS_FIXED_ONE);
}

ls_fixed ls_fixed_round(ls_fixed value)
{
    return with_sign(value < 0, (magnitude_of(value) + LS_FIXED_HALF) >> 32 << 32);
}

ls_fixed ls_fixed_min(ls_fixed a, ls_fixed b)
{
    return a < b ? a : b;
}

ls_fixed ls_fixed_max(ls_fixed a, ls_fixed b)
{
    return a > b ? a : b;
}

ls_fixed ls_fixed_clamp(ls_fixed value, ls_fixed low, ls_fixed high)
{
    return ls_fixed_min(ls_fixed_max(value, low), high);
}

ls_fixed ls_fixed_lerp(ls_fixed from, ls_fixed to, ls_fixed t)
{
    product_sum sum = {0};
    sum_add(&sum, from, LS_FIXED_ONE);
    sum_add(&sum, to, t);
    sum_subtract(&sum, from, t);
    return sum_rounded(sum);
}

ls_fixed ls_fixed_sqrt(ls_fixed value)
{
    return value <= 0 ? 0 : (ls_fixed)wide_sqrt(wide_shift_left(wide_of(0, (uint64_t)value), 32));
}
