/* Keeps each point's contacts good for the substep. They are sought again when the point and the colliders together
 * have gone a radius past what the last search allowed for, so a slow point searches once in a step, and a fast one in
 * each substep, as far as it is about to go. */
#pragma once
#include "core/geometry/surface/walk.h"
#include "modules/deformable/kernels/point_lanes.h"

#ifdef LS_POINT_KERNELS_ON_DEVICE
#include "modules/deformable/kernels/nearest.h"
#define ls_meet_collider meet_collider
#else
/* Compiled once: its time goes on branches, not on lanes. */
void ls_meet_collider(const ls_point_work *work, const ls_collider *collider, uint32_t point, float reach);
#endif

LS_KERNEL lane_mask is_near_own_bounds(const ls_collider *collider, lane3 position, lane reach)
{
    const ls_quat q = collider->pose.rotation;
    const lane3 local = lane_quat_unrotate(lane_quat_of(lane3_spread(quat_vector(q)), lane_of(q.w)),
                                           lane3_sub(position, lane3_spread(collider->pose.position)));
    const lane3 beyond = lane3_max(lane3_max(lane3_sub(lane3_spread(collider->own_bounds.lower), local),
                                             lane3_sub(local, lane3_spread(collider->own_bounds.upper))),
                                   lane3_zero());
    return lane_less(lane3_dot(beyond, beyond), reach * reach);
}

LS_KERNEL void seek_contacts(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const lane_point point = read_points(work->points + at);
    float *x = work->searches + at, *y = x + work->padded, *z = y + work->padded, *expiry = z + work->padded;
    const lane3 sought_at = lane3_of(lane_load(x), lane_load(y), lane_load(z));
    const lane strayed = lane3_length(lane3_add(lane3_sub(point.position, sought_at), point.moved));
    const lane_mask stale =
        mask_and(lane_positive(point.inverse_mass), lane_less_equal(lane_load(expiry), strayed + *work->odometer));
    (void)worker;
    if (!mask_any(stale)) return;

    const lane allowed = lane_min(lane3_length(point.moved), lane_of(work->max_move)) + work->radius;
    lane_store(x, lane_select(stale, point.position.x, sought_at.x));
    lane_store(y, lane_select(stale, point.position.y, sought_at.y));
    lane_store(z, lane_select(stale, point.position.z, sought_at.z));
    lane_store(expiry, lane_select(stale, allowed + *work->odometer, lane_load(expiry)));
    const uint32_t stale_bits = mask_bits(stale);
    LS_EACH_LANE (i) work->contact_counts[at + (uint32_t)i] &= (stale_bits >> i & 1) - 1;

    const lane reach = allowed + (work->radius + work->contact_reach);
    const lane3 extents = lane3_of(reach, reach, reach);
    const lane3 lower = lane3_sub(point.position, extents), upper = lane3_add(point.position, extents);
    float reaches[LS_LANES];
    lane_store(reaches, reach);
    for (const ls_collider *collider = work->colliders; collider < work->colliders + work->collider_count; ++collider) {
        uint32_t bits = stale_bits & boxes_met(&collider->bounds, lower, upper);
        if (bits) bits &= mask_bits(is_near_own_bounds(collider, point.position, reach + collider->travel));
        for (; bits; bits &= bits - 1)
            ls_meet_collider(work, collider, at + lowest_bit(bits), reaches[lowest_bit(bits)] + collider->travel);
    }
}
