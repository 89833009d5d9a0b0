/* The keys of the bodies and joints that a module makes for an owner. They follow from the owner's key and a local
 * number alone, so they are the same on every peer and take nothing from the counter. From the highest bit:
 *
 *   11 | family (2) | form (2) | owner (42) | number (16)
 *
 * The parts of one owner are in the order of their numbers, and owners from the counter keep their order. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/hash.h"

#include <lockstep/body.h>

/* Owners of different kinds have key spaces of their own, so each kind has a family. These numbers are in the state. */
typedef enum ls_part_family { LS_PARTS_OF_DESTRUCTIBLE, LS_PARTS_OF_RAGDOLL } ls_part_family;

enum { LS_PART_NUMBER_BITS = 16, LS_PART_OWNER_BITS = 42 };

/* An owner that does not fit is hashed, and may then meet another such. Its module refuses the second, by
 * ls_check_part_key or by comparing their first keys. */
enum { LS_OWNER_CHOSEN, LS_OWNER_HASHED, LS_OWNER_COUNTED };

static inline bool ls_owner_is_hashed(uint64_t owner)
{
    return (owner & LS_MAX_KEY) >> LS_PART_OWNER_BITS != 0;
}

static inline uint64_t ls_part_key(ls_part_family family, uint64_t owner, uint16_t number)
{
    const uint64_t most = (UINT64_C(1) << LS_PART_OWNER_BITS) - 1;
    uint64_t form = owner > LS_MAX_KEY ? LS_OWNER_COUNTED : LS_OWNER_CHOSEN, digits = owner & LS_MAX_KEY;
    if (ls_owner_is_hashed(owner)) {
        unsigned char bytes[sizeof owner];
        ls_store_uint(bytes, owner, sizeof owner);
        form = LS_OWNER_HASHED;
        digits = XXH3_64bits(bytes, sizeof bytes) & most;
    }
    return LS_FIRST_PART_KEY | (((uint64_t)family << 2 | form) << LS_PART_OWNER_BITS | digits) << LS_PART_NUMBER_BITS |
           number;
}

static inline bool ls_is_part_key(ls_part_family family, uint64_t key)
{
    const int below_family = 2 + LS_PART_OWNER_BITS + LS_PART_NUMBER_BITS;
    return key >> below_family == ls_part_key(family, 0, 0) >> below_family;
}

static inline uint16_t ls_part_number(uint64_t key)
{
    return (uint16_t)key;
}
