/* Lengths, shared by vectors and quaternions. */
#pragma once
#include "fixed/magnitude.h"

/* Scales the four parts to a length of 1; false if all are zero. They are first brought to 62 bits, which keeps the
 * direction of the shortest vector and the squares of the longest. */
static inline bool make_unit_length(ls_fixed parts[4])
{
    uint64_t all_bits = 0, sizes[4];
    for (int i = 0; i < 4; ++i) all_bits |= magnitude_of(parts[i]);
    if (all_bits == 0) return false;
    wide squares = wide_of(0, 0);
    for (int i = 0; i < 4; ++i) {
        sizes[i] = magnitude_of(parts[i]) << (64 - bit_length(all_bits)) >> 2;
        squares = wide_add(squares, wide_mul(sizes[i], sizes[i]));
    }
    const uint64_t length = wide_sqrt(squares);
    for (int i = 0; i < 4; ++i) parts[i] = ratio_of(parts[i] < 0, sizes[i], length);
    return true;
}
