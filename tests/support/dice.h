/* Random values for the commands of chaos.h. */
#pragma once
#include "support/chaos.h"

#include <math.h>

/* A bundle has the few keys after a source's own. */
enum { KEYS = 70, BUNDLE_KEYS = 3 };

/* Each number is drawn in a statement of its own, as C leaves the order of arguments open. */
typedef struct dice {
    const chaos *source;
    ls_world *world;
    ls_random random;
    uint64_t digest; /* of the results noted */
} dice;

/* Each `purpose` gives other numbers in each step. */
static inline dice dice_for(const chaos *source, ls_world *world, uint64_t purpose)
{
    const uint64_t seed = (source->seed << 32 | ls_world_step_number(world)) + purpose * UINT64_C(0x9e3779b97f4a7c15);
    return (dice){source, world, ls_random_from_seed(seed), 0};
}

static inline ls_result note(dice *d, ls_result result)
{
    d->digest = d->digest * 31 + (uint64_t)result + 1;
    transcript_add(d->source->transcript, "result", (uint64_t)result, result ? ls_world_error(d->world) : "");
    return result;
}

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

/* Fewer bodies keep closer together, so that they still meet. */
static inline ls_position place(dice *d)
{
    const ls_fixed reach = (d->source->keys < KEYS / 2 ? 3 : 6) * LS_FIXED_ONE / 2;
    ls_position at = d->source->origin;
    at.x += ls_random_fixed(&d->random, -reach, reach);
    at.y += ls_random_fixed(&d->random, 0, reach);
    at.z += ls_random_fixed(&d->random, -reach, reach);
    return at;
}

static inline uint64_t key_number(const chaos *source, uint32_t number)
{
    return (source->guest ? CHAOS_GUEST_KEYS : 0) + 1 + number;
}

static inline uint64_t any_key(dice *d)
{
    const chaos *source = d->source;
    if (!source->guest && !below(d, 10)) return LS_MAX_KEY + 1 + below(d, source->keys / 4 + 1);
    return key_number(source, below(d, source->keys + (below(d, 4) ? 0 : BUNDLE_KEYS + source->crowd)));
}
