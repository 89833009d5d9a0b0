/* Random fixed-point numbers. */
#pragma once
#include <lockstep/fixed.h>

#define ONE LS_FIXED_ONE
#define HALF LS_FIXED_HALF

/* Every magnitude is equally likely, and a quarter of the values lie next to a power of two or an end of the range. */
static inline ls_fixed any_fixed(ls_random *random)
{
    const uint64_t choice = ls_random_bits(random), bits = ls_random_bits(random);
    const uint64_t pattern = choice % 4 ? bits >> 1 : bits % 2 * INT64_MAX + (1 - bits % 2) * (UINT64_C(1) << 62);
    const ls_fixed size = (ls_fixed)(pattern >> (choice >> 8) % 64);
    return choice & 4 ? size : -size - (ls_fixed)(choice >> 3 & 1);
}
