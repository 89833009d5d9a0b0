/* Fixed-point numbers for positions and game logic. */
#pragma once
#include "base.h"

/* Signed, with 32 bits of fraction. */
typedef int64_t ls_fixed;

#define LS_FIXED_ONE ((ls_fixed)1 << 32)

typedef struct ls_fixed_vec3 {
    ls_fixed x, y, z;
} ls_fixed_vec3;
