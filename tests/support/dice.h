/* Random values for the commands of chaos.h. */
#pragma once
#include "support/chaos.h"

#include <math.h>

enum { KEYS = 70 };

/* Each number is drawn in a statement of its own, as C leaves the order of arguments open. */
typedef struct dice {
    const chaos *source;
    ls_world *world;
    ls_random random;
} dice;

static inline uint32_t below(dice *d, uint32_t limit)
{
    return (uint32_t)ls_random_below(&d->random, limit);
}

/* Exact, so that the caller's rounding mode cannot change it. `most` is a power of two. */
static inline float up_to(dice *d, float most)
{
    return (float)(1 + below(d, 256)) / 256 * most;
}

static inline ls_vec3 vector(dice *d, float most)
{
    float parts[3];
    for (int i = 0; i < 3; ++i) parts[i] = (float)ls_random_int(&d->random, -256, 256) / 256 * most;
    if (!below(d, 200)) parts[below(d, 3)] = NAN;
    return (ls_vec3){parts[0], parts[1], parts[2]};
}

static inline ls_quat rotation(dice *d)
{
    const ls_vec3 v = vector(d, 1);
    return below(d, 3) ? (ls_quat){v.x, v.y, v.z, 0.5f} : (ls_quat){0, 0, 0, 1};
}

static inline ls_position place(dice *d)
{
    ls_position at = d->source->origin;
    at.x += ls_random_fixed(&d->random, -3 * LS_FIXED_ONE, 3 * LS_FIXED_ONE);
    at.y += ls_random_fixed(&d->random, 0, 3 * LS_FIXED_ONE);
    at.z += ls_random_fixed(&d->random, -3 * LS_FIXED_ONE, 3 * LS_FIXED_ONE);
    return at;
}

static inline uint64_t any_key(dice *d)
{
    return below(d, 10) ? 1 + below(d, KEYS) : LS_MAX_KEY + 1 + below(d, KEYS / 4);
}
