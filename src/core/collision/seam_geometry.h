/* Tells a seam from an obstacle. The contacts here have points, and are between one moving shape and static ones. */
#pragma once
#include "core/state/state.h"

/* Unit normals that differ by less than this are one. */
#define LS_SEAM_NOISE 2e-4f

/* In the world's axes, and out of the static shape. */
ls_vec3 ls_footing_normal(const ls_state *state, uint32_t contact);

/* A contact that agrees with the support does no harm, and one that opposes it is no edge of the same surface. */
static inline bool normals_may_make_a_seam(ls_vec3 a, ls_vec3 b)
{
    const ls_vec3 apart = vec3_sub(a, b);
    return vec3_dot(apart, apart) > LS_SEAM_NOISE * LS_SEAM_NOISE && vec3_dot(a, b) > -0.5f;
}

/* Whether `support` is on a face, and `contact` on an edge or side of another shape that does not rise above it. */
bool ls_is_seam(const ls_state *state, uint32_t contact, uint32_t support);
