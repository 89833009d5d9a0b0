/* The pairs with a closed form: spheres and capsules with each other, and a sphere with a box. */
#pragma once
#include "core/geometry/segment.h"

LS_KERNEL ls_segment capsule_core(const ls_geometry *capsule, const ls_pose *pose)
{
    return segment_of(pose->position, mat3_from_quat(pose->rotation).y, capsule->half_extents.y);
}

LS_KERNEL float round_pair_rounding(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                    const ls_pose *pose_b)
{
    const float places = vec3_sum(vec3_add(vec3_abs(pose_a->position), vec3_abs(pose_b->position)));
    return LS_ROUNDING_SHARE * (places + a->half_extents.y + b->half_extents.y + a->radius + b->radius);
}

/* Cores nearer than this share of the radii give no direction. */
#define LS_COINCIDENT_SHARE 1e-6f

LS_KERNEL void manifold_single_or_apart(ls_manifold *manifold, ls_vec3 normal, ls_candidate point, float margin,
                                        float rounding)
{
    const bool touching = point.separation <= margin;
    manifold_single(manifold, normal, point);
    manifold->point_count = touching;
    manifold->gap = touching ? 0.0f : float_max(point.separation - rounding, 0.0f);
}

LS_KERNEL void collide_spheres(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                               float margin, ls_manifold *manifold)
{
    const ls_vec3 offset = vec3_sub(pose_b->position, pose_a->position);
    const float distance = vec3_length(offset);
    const ls_vec3 normal = distance > LS_COINCIDENT_SHARE * (a->radius + b->radius)
                               ? vec3_scale(offset, 1.0f / distance)
                               : vec3_of(0.0f, 1.0f, 0.0f);
    manifold_single_or_apart(manifold, normal,
                             between_surfaces(pose_a->position, normal, distance, a->radius, b->radius), margin,
                             LS_ROUNDING_SHARE * distance);
}

/* Removes what rounding left along the segment from an offset to one of its inner points. */
LS_KERNEL ls_vec3 offset_to_segment(ls_vec3 offset, ls_segment segment, float along)
{
    return vec3_add_scaled(offset, segment.axis,
                           float_abs(along) < segment.half_length ? -vec3_dot(offset, segment.axis) : 0.0f);
}

LS_KERNEL void collide_sphere_capsule(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                      const ls_pose *pose_b, float margin, ls_manifold *manifold)
{
    const ls_segment core = capsule_core(b, pose_b);
    const float along = segment_nearest(core, pose_a->position);
    const ls_vec3 offset = offset_to_segment(vec3_sub(segment_at(core, along), pose_a->position), core, along);
    const float distance = vec3_length(offset);
    const ls_vec3 normal = distance > LS_COINCIDENT_SHARE * (a->radius + b->radius)
                               ? vec3_scale(offset, 1.0f / distance)
                               : mat3_around(core.axis).y;
    manifold_single_or_apart(manifold, normal,
                             between_surfaces(pose_a->position, normal, distance, a->radius, b->radius), margin,
                             round_pair_rounding(a, pose_a, b, pose_b));
}

LS_KERNEL_ROUTINE void collide_capsules(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                        const ls_pose *pose_b, float margin, ls_manifold *manifold)
{
    const ls_segment core_a = capsule_core(a, pose_a), core_b = capsule_core(b, pose_b);
    const ls_crossing crossing = segments_cross(core_a, core_b);
    const ls_vec3 on_a = segment_at(core_a, crossing.along_a);
    const ls_vec3 rough = vec3_sub(segment_at(core_b, crossing.along_b), on_a);
    const ls_vec3 offset =
        offset_to_segment(offset_to_segment(rough, core_b, crossing.along_b), core_a, crossing.along_a);
    const float distance = vec3_length(offset), rounding = round_pair_rounding(a, pose_a, b, pose_b);
    const bool inner =
        float_abs(crossing.along_a) < core_a.half_length && float_abs(crossing.along_b) < core_b.half_length;
    const bool coincident = distance <= float_min(30.0f * rounding, 0.01f * (a->radius + b->radius));
    ls_vec3 normal;
    if (crossing.sine_square > 1e-6f && (coincident || (inner && distance < 1000.0f * rounding)))
        normal = vec3_unit(vec3_dot(crossing.across, offset) < 0.0f ? vec3_neg(crossing.across) : crossing.across);
    else
        normal = coincident ? mat3_around(core_a.axis).y : vec3_scale(offset, 1.0f / distance);

    const ls_candidate nearest = between_surfaces(on_a, normal, distance, a->radius, b->radius);
    manifold_single_or_apart(manifold, normal, nearest, margin, rounding);
    if (crossing.sine_square > LS_PARALLEL_SINE * LS_PARALLEL_SINE || nearest.separation > margin) return;
    const float radius = float_min(a->radius + core_a.half_length, b->radius + core_b.half_length);
    const ls_limits limits = limits_of(margin, rounding, radius, float_min(a->radius, b->radius));
    ls_candidate points[3];
    const uint32_t count = side_by_side_points(core_a, a->radius, core_b, b->radius, normal, &limits, points);
    manifold_fill_line(manifold, normal, points, count, nearest, &limits);
}

/* The way into the box through the face nearest a point within it, given the depths below each side. */
LS_KERNEL ls_vec3 nearest_way_in(ls_vec3 above_lower, ls_vec3 below_upper, float depth)
{
    if (below_upper.y <= depth || above_lower.y <= depth)
        return vec3_of(0.0f, below_upper.y <= depth ? -1.0f : 1.0f, 0.0f);
    if (below_upper.x <= depth || above_lower.x <= depth)
        return vec3_of(below_upper.x <= depth ? -1.0f : 1.0f, 0.0f, 0.0f);
    return vec3_of(0.0f, 0.0f, below_upper.z <= depth ? -1.0f : 1.0f);
}

LS_KERNEL_ROUTINE void collide_sphere_box(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                          const ls_pose *pose_b, float margin, ls_manifold *manifold)
{
    const float size = vec3_sum(b->half_extents);
    const ls_mat3 axes =
        size > 32.0f * a->radius ? mat3_from_quat_precisely(pose_b->rotation) : mat3_from_quat(pose_b->rotation);
    const ls_box slabs = box_slabs(axes, pose_b->position, b->half_extents);
    const ls_vec3 center = mat3_apply_transposed(axes, pose_a->position);
    const ls_vec3 offset = vec3_sub(vec3_clamp(center, slabs.lower, slabs.upper), center);
    float distance = vec3_length(offset);
    ls_vec3 normal;
    if (distance > LS_COINCIDENT_SHARE * a->radius) {
        normal = vec3_scale(mat3_apply(axes, offset), 1.0f / distance);
    } else {
        const ls_vec3 above_lower = vec3_sub(center, slabs.lower), below_upper = vec3_sub(slabs.upper, center);
        distance = -vec3_lowest(vec3_min(above_lower, below_upper));
        normal = mat3_apply(axes, nearest_way_in(above_lower, below_upper, -distance));
    }
    const float places = vec3_sum(vec3_add(vec3_abs(pose_a->position), vec3_abs(pose_b->position)));
    manifold_single_or_apart(manifold, normal, between_surfaces(pose_a->position, normal, distance, a->radius, 0.0f),
                             margin, LS_ROUNDING_SHARE * places);
}
