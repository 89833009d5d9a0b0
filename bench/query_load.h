/* The rays and sweeps that each engine is timed on. This is C and C++, so that all are given the very same ones. */
#pragma once
#include <stdint.h>

/* The quickest round counts, as it has the least of the machine's noise in it. */
enum { RAY_COUNT = 100000, SWEEP_COUNT = 10000, QUERY_ROUNDS = 15 };

/* Sweep i is of shape i % SWEPT_SHAPES: a sphere, a capsule of this radius and half height, or a cube. */
enum { SWEPT_SPHERE, SWEPT_CAPSULE, SWEPT_BOX, SWEPT_SHAPES };
#define SWEPT_RADIUS 0.3f
#define SWEPT_HALF_HEIGHT 0.5f

typedef struct planned_query {
    float start[3], travel[3];
    float rotation[4]; /* not of unit length */
} planned_query;

/* SplitMix64. */
static inline float draw_between(uint64_t *seed, float low, float high)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return low + (high - low) * (float)(bits >> 40) / 16777216.0f;
}

/* It starts 2 to 8 m up, within `half_side` of the middle in x and z, and ends within 2 m of level 0. A third go nearly
 * straight down, a third slant, and a third run up to 40 m sideways. */
static inline planned_query plan_query(uint64_t *seed, float half_side)
{
    const float kind = draw_between(seed, 0.0f, 3.0f), range = kind < 1.0f ? 1.0f : kind < 2.0f ? 8.0f : 40.0f;
    planned_query query;
    for (int axis = 0; axis < 3; axis += 2) {
        query.start[axis] = draw_between(seed, -half_side, half_side);
        query.travel[axis] = draw_between(seed, -range, range);
    }
    query.start[1] = draw_between(seed, 2.0f, 8.0f);
    query.travel[1] = draw_between(seed, -2.0f, 2.0f) - query.start[1];
    for (int part = 0; part < 4; ++part) query.rotation[part] = draw_between(seed, -1.0f, 1.0f);
    return query;
}
