/* Sums onto bodies. They are integers, so their order is free. */
#pragma once
#include "modules/deformable/work.h"

/* On the processor each worker has a set of tallies to itself. A device's threads share theirs. */
#ifndef LS_TALLY_ADD
#define LS_TALLY_ADD(word, value) (*(word) += (value))
#endif

/* The share of a point's mass that is a tally's unit, so that much lighter points still count. */
#define LS_TALLY_UNIT (1.0f / 65536.0f)

LS_KERNEL ls_tally *tally_of(const ls_point_work *work, uint32_t proxy, uint32_t worker)
{
    return &work->tallies[(size_t)worker * work->proxy_count + proxy];
}

LS_KERNEL void tally_vector(uint64_t sums[3], ls_vec3 v)
{
    LS_TALLY_ADD(&sums[0], (uint64_t)fixed_from_float(v.x));
    LS_TALLY_ADD(&sums[1], (uint64_t)fixed_from_float(v.y));
    LS_TALLY_ADD(&sums[2], (uint64_t)fixed_from_float(v.z));
}

/* The proxy has moved a point, which is at `arm` from its centre, by `change`. */
LS_KERNEL void tally_reaction(const ls_point_work *work, ls_tally *tally, ls_vec3 arm, ls_vec3 change,
                              float inverse_mass)
{
    const ls_vec3 push = vec3_stored(vec3_scale(change, -1.0f / (inverse_mass * work->point_mass * LS_TALLY_UNIT)));
    tally_vector(tally->push, push);
    tally_vector(tally->twist, vec3_stored(vec3_cross(arm, push)));
}

/* How far a push along a unit direction moves the proxy there, for each unit of mass times distance. */
LS_KERNEL float proxy_give(const ls_proxy *proxy, ls_vec3 arm, ls_vec3 direction)
{
    const ls_vec3 lever = vec3_cross(arm, direction);
    return proxy->inverse_mass + vec3_dot(lever, sym3_apply(proxy->inverse_inertia, lever));
}

/* It gives no more than this in any direction. */
LS_KERNEL float proxy_most_give(const ls_proxy *proxy, ls_vec3 arm)
{
    return proxy_give(proxy, arm, vec3_of(1.0f, 0.0f, 0.0f)) + proxy_give(proxy, arm, vec3_of(0.0f, 1.0f, 0.0f)) +
           proxy_give(proxy, arm, vec3_of(0.0f, 0.0f, 1.0f)) - 2.0f * proxy->inverse_mass;
}

LS_KERNEL ls_vec3 proxy_motion_at(const ls_proxy *proxy, ls_vec3 arm)
{
    return vec3_add(proxy->moved, vec3_cross(proxy->turned, arm));
}
