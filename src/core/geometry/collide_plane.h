/* Any solid with a plane. */
#pragma once
#include "core/geometry/manifold.h"

typedef struct ls_plane {
    ls_vec3 normal; /* outward */
    float offset;
} ls_plane;

LS_KERNEL float plane_height(ls_plane plane, ls_vec3 point)
{
    return vec3_dot(plane.normal, point) - plane.offset;
}

LS_KERNEL ls_plane plane_of_pose(const ls_pose *pose)
{
    ls_plane plane;
    plane.normal = mat3_from_quat_precisely(pose->rotation).y;
    plane.offset = vec3_dot(plane.normal, pose->position);
    return plane;
}

/* Writes the vertices that lie within `margin` of the plane, and returns how many. */
LS_KERNEL uint32_t hull_vertices_near(const ls_convex *solid, ls_plane plane, float margin, ls_candidate *points)
{
    const ls_hull *hull = solid->hull;
    const float height = plane_height(plane, solid->position);
    float depths[LS_MAX_HULL_VERTICES + 1];
    hull_heights(hull, mat3_apply_transposed(solid->axes, vec3_neg(plane.normal)), depths);
    uint32_t count = 0;
    for (uint32_t first = 0; first < hull->vertex_count; first += 64) {
        for (uint64_t bits = bits_at_least(depths, first, hull->vertex_count, height - margin); bits;
             bits &= bits - 1) {
            const uint32_t vertex = first + lowest_bit(bits);
            points[count++] = candidate_of(convex_vertex(solid, vertex), height - depths[vertex]);
        }
    }
    return count;
}

/* Writes the corners of the face that looks most against `normal`, each with its height above the plane. */
LS_KERNEL void box_facing_corners(const ls_convex *box, ls_plane plane, ls_candidate corners[4])
{
    const ls_vec3 local = mat3_apply_transposed(box->axes, plane.normal), size = vec3_abs(local);
    const ls_vec3 arms[3] = {vec3_scale(box->axes.x, box->half_extents.x), vec3_scale(box->axes.y, box->half_extents.y),
                             vec3_scale(box->axes.z, box->half_extents.z)};
    const float rises[3] = {local.x * box->half_extents.x, local.y * box->half_extents.y,
                            local.z * box->half_extents.z};
    const uint32_t axis = size.z > float_max(size.x, size.y) ? 2 : size.y > size.x;
    const uint32_t u = axis == 2 ? 0 : axis + 1, v = 3 - axis - u;
    const ls_vec3 center = vec3_add_scaled(box->position, arms[axis], float_signed_by(1.0f, rises[axis] < 0.0f));
    const float height = plane_height(plane, box->position) - float_abs(rises[axis]);
    const ls_vec3 sum = vec3_add(arms[u], arms[v]), difference = vec3_sub(arms[u], arms[v]);
    corners[0] = candidate_of(vec3_add(center, sum), height + (rises[u] + rises[v]));
    corners[1] = candidate_of(vec3_sub(center, difference), height - (rises[u] - rises[v]));
    corners[2] = candidate_of(vec3_sub(center, sum), height - (rises[u] + rises[v]));
    corners[3] = candidate_of(vec3_add(center, difference), height + (rises[u] - rises[v]));
}

LS_KERNEL_ROUTINE void collide_plane(const ls_geometry *a, const ls_pose *pose_a, const ls_pose *pose_b, float margin,
                                     ls_manifold *manifold)
{
    const ls_plane plane = plane_of_pose(pose_b);
    const ls_vec3 down = vec3_neg(plane.normal);
    ls_convex solid;
    convex_place_plain(&solid, a, pose_a);
    const float rounding = convex_rounding(&solid);
    const float lowest = plane_height(plane, solid.position) - convex_extent(&solid, down) - a->radius;

    ls_candidate points[LS_MAX_CANDIDATES];
    uint32_t count = 0;
    float thickness = a->radius;
    if (lowest <= margin && a->type == LS_SHAPE_HULL) {
        count = hull_vertices_near(&solid, plane, margin, points);
        thickness = a->hull->thickness;
    } else if (lowest <= margin && a->type == LS_SHAPE_BOX) {
        box_facing_corners(&solid, plane, points);
        count = 4;
        thickness = vec3_lowest(a->half_extents);
    } else if (lowest <= margin) {
        for (; count < convex_vertex_count(&solid); ++count) {
            const ls_vec3 end = convex_vertex(&solid, count);
            points[count] = candidate_of(vec3_add_scaled(end, down, a->radius), plane_height(plane, end) - a->radius);
        }
    }
    count = candidates_center(points, count, down, margin);
    if (count == 0) {
        manifold_apart(manifold, down, lowest - rounding - LS_ROUNDING_SHARE * float_abs(plane.offset));
        return;
    }
    const ls_limits limits = limits_of(margin, rounding, solid.radius, thickness);
    manifold_fill(manifold, down, points, count, &limits);
}
