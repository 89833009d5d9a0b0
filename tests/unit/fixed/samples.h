/* Inputs for the fixed-point tests, and long double as their reference. */
#pragma once
#include "support/expect.h"
#include "support/suite.h"
#include "unit/fixed/any_fixed.h"

#include <float.h>
#include <lockstep/fixed.h>
#include <math.h>
#include <stdio.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference must hold any ls_fixed exactly");

enum { SAMPLES = 100000 };

static inline ls_fixed_vec3 any_vector(ls_random *random)
{
    ls_fixed_vec3 v;
    v.x = any_fixed(random);
    v.y = any_fixed(random);
    v.z = any_fixed(random);
    return v;
}

static inline long double real_of(ls_fixed value)
{
    return (long double)value * 0x1p-32L;
}

/* In units of 2^-32, from the exact value after saturation. */
static inline long double error_of(ls_fixed value, long double exact)
{
    EXPECT(!isnan(exact));
    return fabsl((long double)value - fminl(fmaxl(exact * 0x1p32L, LS_FIXED_MIN), LS_FIXED_MAX));
}

/* Prints the figure that docs/math.md quotes. */
static inline void expect_error(const char *name, long double worst, long double bound)
{
    printf("%s: worst error %.4Lf, bound %.4Lf\n", name, worst, bound);
    ck_assert_int_eq(fflush(stdout), 0);
    ck_assert_msg(worst <= bound, "%s is off by %Lf", name, worst);
}
