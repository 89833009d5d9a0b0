/* Keeping a contact's manifold: as it is while the pair has barely moved (Erin Catto's contact recycling), and from the
 * narrow phase otherwise. */
#pragma once
#include "core/state/record_lanes.h"

/* A manifold is kept until the rider has moved by this share of its size, or half the margin if that is less. */
#define LS_RECYCLE_SHARE 0.02f
/* And a solid mesh's, by this share of that. */
#define LS_SOLID_RECYCLE_SHARE 0.125f

/* Bit i is set if contact i needs the narrow phase. `poses` gets each rider's pose in its base's frame. */
LS_KERNEL uint32_t find_stale_contacts(const void *const contacts[LS_LANES], const void *const bases[LS_LANES],
                                       const void *const riders[LS_LANES], const float swings[LS_LANES],
                                       void *const poses[LS_LANES])
{
    lane_frame base, rider;
    gather_frames(bases, &base);
    gather_frames(riders, &rider);
    const lane_ride ride = gather_rides(contacts, lane_mat3_from_quat(base.rotation), base.rotation,
                                        frame_offset(&rider, &base), rider.rotation);
    const lane motion = lane3_length(ride.shift) + lane3_length(ride.turn) * lane_load(swings);
    const uint32_t stale = mask_bits(mask_not(lane_less(motion, ride.slack)));
    if (stale) {
        lane row[8];
        lane3_put(row, lane3_stored(ride.position));
        lane_quat_put(row + 3, lane_quat_stored(ride.rotation));
        row[7] = lane_of(0.0f);
        lane_scatter(poses, 0, row);
    }
    return stale;
}

/* Friction acts amid the points that are nearest to bearing load. */
LS_KERNEL ls_vec3 friction_center(const ls_manifold *manifold, float tolerance)
{
    float nearest = FLT_MAX, total = 0.0f;
    for (uint32_t i = 0; i < manifold->point_count; ++i) nearest = float_min(nearest, manifold->separations[i]);
    nearest = float_max(nearest, 0.0f);
    ls_vec3 sum = vec3_all(0.0f);
    for (uint32_t i = 0; i < manifold->point_count; ++i) {
        const float weight = float_clamp(tolerance - (manifold->separations[i] - nearest), 0.0f, tolerance);
        sum = vec3_add_scaled(sum, vec3_sub(manifold->points[i], manifold->points[0]), weight);
        total += weight;
    }
    return vec3_add_scaled(manifold->points[0], sum, 1.0f / total);
}

/* Each old point's impulse goes to the nearest new one, so the load is kept even when the points are chosen anew. */
LS_KERNEL void inherit_impulses(const ls_contact_record *old, const ls_manifold *manifold, ls_mat3 axes,
                                ls_contact_record *contact)
{
    const ls_mat3 old_axes = mat3_around(old->normal);
    const float alignment = vec3_dot(old_axes.x, axes.x);
    if (!(alignment > 0.5f)) return;
    for (uint32_t i = 0; i < old->point_count; ++i) {
        const ls_vec3 point =
            vec3_add_scaled(vec3_add_scaled(old->center, old_axes.y, old->point_u[i]), old_axes.z, old->point_v[i]);
        uint32_t nearest = 0;
        float least = FLT_MAX;
        for (uint32_t k = 0; k < manifold->point_count; ++k) {
            const ls_vec3 apart = vec3_sub(manifold->points[k], point);
            const float distance = vec3_dot(apart, apart);
            nearest = distance < least ? k : nearest;
            least = float_min(distance, least);
        }
        contact->normal_impulse[nearest] = float_stored(contact->normal_impulse[nearest] + old->normal_impulse[i]);
    }
    const ls_vec3 friction =
        vec3_add_scaled(vec3_scale(old_axes.y, old->friction_impulse[0]), old_axes.z, old->friction_impulse[1]);
    contact->friction_impulse[0] = float_stored(vec3_dot(friction, axes.y));
    contact->friction_impulse[1] = float_stored(vec3_dot(friction, axes.z));
    contact->twist_impulse = old->twist_impulse;
    if (!(contact->flags & LS_CONTACT_SPECIAL)) return;
    const ls_vec3 rolling =
        vec3_add_scaled(vec3_scale(old_axes.y, old->rolling_impulse[0]), old_axes.z, old->rolling_impulse[1]);
    contact->rolling_impulse[0] = float_stored(vec3_dot(rolling, axes.y));
    contact->rolling_impulse[1] = float_stored(vec3_dot(rolling, axes.z));
}

/* `manifold` is in the base's axes about the rider's origin, with its normal from A to B. The impulses come from
 * `old`, which is not `contact` itself. */
LS_KERNEL_ROUTINE void adopt_manifold(ls_contact_record *contact, const ls_contact_record *old,
                                      const ls_manifold *manifold, ls_pose ride, float rider_reach, float margin)
{
    const float tolerance = float_min(LS_RECYCLE_SHARE * rider_reach, 0.5f * margin);
    contact->reference_position = ride.position;
    contact->reference_rotation = ride.rotation;
    contact->point_count = (uint8_t)manifold->point_count;
    clear_manifold(contact);
    if (!manifold->point_count) {
        contact->slack = float_clamp(manifold->gap - margin, 0.0f, LS_MAX_SHAPE_SIZE) + tolerance;
        return;
    }
    contact->slack = tolerance;
    contact->normal = vec3_stored(contact->base_is_b ? vec3_neg(manifold->normal) : manifold->normal);
    contact->center = vec3_stored(friction_center(manifold, tolerance));
    const ls_mat3 axes = mat3_around(contact->normal);
    for (uint32_t i = 0; i < manifold->point_count; ++i) {
        const ls_vec3 arm = vec3_sub(manifold->points[i], contact->center);
        contact->point_u[i] = float_stored(vec3_dot(arm, axes.y));
        contact->point_v[i] = float_stored(vec3_dot(arm, axes.z));
        contact->separation[i] = float_stored(manifold->separations[i]);
    }
    if (old->point_count) inherit_impulses(old, manifold, axes, contact);
}

/* A passive contact keeps only whether the shapes overlap, and is kept no longer than that is certain. */
LS_KERNEL_ROUTINE void adopt_overlap(ls_contact_record *contact, const ls_manifold *manifold, ls_pose ride,
                                     float margin)
{
    float nearest = manifold->point_count ? FLT_MAX : manifold->gap;
    for (uint32_t i = 0; i < manifold->point_count; ++i) nearest = float_min(nearest, manifold->separations[i]);
    const bool overlaps = manifold->point_count && nearest <= 0.0f;
    contact->flags = (uint16_t)((contact->flags & ~LS_CONTACT_OVERLAPS) | (overlaps ? LS_CONTACT_OVERLAPS : 0));
    contact->reference_position = ride.position;
    contact->reference_rotation = ride.rotation;
    /* Half, as a manifold's points may miss the very nearest by a little. */
    contact->slack =
        float_stored(0.5f * float_clamp(overlaps ? float_min(-nearest, margin) : nearest, 0.0f, LS_MAX_SHAPE_SIZE));
}
