/* The kernel behind ls_collide_solid. The distance field finds the other surface's faces that are near the solid mesh,
 * says how deep to look behind each, and parts what is buried. The points themselves come from the triangles, so no
 * resolution rounds a corner or loses a thin wall. */
#pragma once
#include "core/geometry/solid/convex_pair.h"

/* B is a solid mesh. To a smaller convex solid that is not buried in it, it is a mesh like any other. */
LS_KERNEL_ROUTINE bool solid_takes_pair(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                        const ls_pose *pose_b)
{
    if (a->type >= LS_SHAPE_PLANE) return true;
    ls_convex convex;
    convex_place(&convex, a, pose_a);
    return convex.radius > solid_radius(b) ||
           solid_contains(b, quat_unrotate(pose_b->rotation, vec3_sub(convex_center(&convex), pose_b->position)));
}

/* The solid's faces that are in front of the other's, or not too far behind it. */
LS_KERNEL_ROUTINE void touch_with_face(ls_solid_search *search, const ls_face *other, float depth)
{
    const float margin = search->found.limits.margin, level = vec3_dot(other->triangle.corners[0], other->normal);
    const ls_box bounds = triangle_bounds(other->triangle.corners);
    const ls_vec3 back = vec3_scale(other->normal, margin - depth);
    const ls_box behind = {vec3_add(bounds.lower, back), vec3_add(bounds.upper, back)};
    ls_scout scout;
    scout_slab(&scout, &search->sides[0], box_widened(box_joined(bounds, behind), vec3_all(margin)), other->normal,
               level - depth, level + margin);
    for (ls_face own; scout_next(&scout, &own);) touch_faces(search, &own, other, depth);
}

/* Parts the two along the shortest way out for a point that the holder contains. It pushes at the centre of mass of
 * side 0, since a push at the point would only turn it. */
LS_KERNEL_ROUTINE void touch_buried(ls_solid_search *search, uint32_t holder, ls_vec3 point, const ls_triangle *own)
{
    const ls_side *side = &search->sides[holder];
    const ls_way_out way = solid_way_out(side->geometry, side_from_frame(side, point));
    const bool is_named = holder == search->named;
    const ls_geometry *solid = search->sides[0].geometry;
    const ls_vec3 center = vec3_mul(solid->surface->solid.center, geometry_scale(solid));
    const ls_touch touch = {candidate_of(center, -(way.depth + solid_thickness(solid))),
                            holder ? mat3_apply_transposed(side->axes, way.normal) : vec3_neg(way.normal),
                            is_named ? way.triangle : own->number, is_named ? way.material : own->material};
    touches_add(&search->found, &touch);
}

LS_KERNEL_ROUTINE void touch_surface(ls_solid_search *search)
{
    const ls_geometry *solid = search->sides[0].geometry, *other = search->sides[1].geometry;
    const float margin = search->found.limits.margin, size = solid_radius(solid);
    ls_triangle buried;
    memset(&buried, 0, sizeof buried);
    ls_vec3 deepest_point = vec3_all(0.0f);
    float deepest = 0.0f;
    ls_scout scout;
    scout_near(&scout, &search->sides[1], solid, margin);
    for (ls_face face; scout_next(&scout, &face);) {
        ls_convex flat;
        convex_place_triangle(&flat, face.triangle.corners);
        const ls_reading reading = solid_reading(solid, flat.position);
        if (reading.clearance > flat.radius + margin) continue;
        if (reading.depth > deepest) {
            deepest = reading.depth;
            deepest_point = flat.position;
            buried = face.triangle;
        }
        const float within = 2.0f * (flat.radius + likely_depth(reading));
        const float most = (other->type == LS_SHAPE_MESH ? 0.5f : 2.0f) * size;
        const float depth = other->type == LS_SHAPE_HEIGHT_FIELD ? most : float_clamp(within, 0.0f, most);
        touch_with_face(search, &face, margin + depth);
    }
    if (search->found.count && search->found.touches[deepest_touch(&search->found)].point.separation < 0.0f) return;
    if (other->type == LS_SHAPE_SOLID_MESH &&
        solid_contains(other, side_from_frame(&search->sides[1], solid_core(solid))))
        touch_buried(search, 1, solid_core(solid), &buried);
    else if (deepest > 0.0f)
        touch_buried(search, 0, deepest_point, &buried);
}

/* See ls_collide_surface_fn. B is a solid mesh, and A is of any type. */
LS_KERNEL_ROUTINE uint32_t collide_solid(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                         const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                         float *gap)
{
    const bool two_solids = a->type == LS_SHAPE_SOLID_MESH, about_a = two_solids && solid_radius(a) < solid_radius(b);
    const ls_geometry *solid = about_a ? a : b, *other = about_a ? b : a;
    const ls_pose *frame = about_a ? pose_a : pose_b, *placed = about_a ? pose_b : pose_a;
    const ls_vec3 offset = vec3_sub(placed->position, frame->position);
    const ls_mat3 own_axes = mat3_from_quat_precisely(frame->rotation);
    const ls_mat3 other_axes = mat3_from_quat_precisely(placed->rotation);
    const ls_mat3 axes = {mat3_apply_transposed(other_axes, own_axes.x), mat3_apply_transposed(other_axes, own_axes.y),
                          mat3_apply_transposed(other_axes, own_axes.z)};
    const ls_side far_side = {other, true, axes, mat3_apply_transposed(other_axes, vec3_neg(offset))};

    ls_solid_search search;
    search.sides[0] = side_at_home(solid);
    search.sides[1] = far_side;
    search.named = two_solids ? about_a : other->type >= LS_SHAPE_MESH;
    search.found.count = 0;
    search.found.size = solid_radius(solid);
    /* Far from a surface's origin, its vertices are only as flat as floats are fine. */
    const float place = other->type >= LS_SHAPE_MESH ? vec3_highest(vec3_abs(far_side.origin)) : 0.0f;
    const float rounding =
        2.0f * LS_ROUNDING_SHARE * vec3_length(box_farthest(solid_bounds(solid))) + 0.5f * FLT_EPSILON * place;
    search.found.limits = limits_of(margin, rounding, search.found.size,
                                    float_min(solid_thickness(solid), solid_thickness(two_solids ? other : solid)));
    if (other->type >= LS_SHAPE_MESH) {
        touch_surface(&search);
    } else if (other->type == LS_SHAPE_PLANE) {
        touch_floor(&search, vec3_of(axes.x.y, axes.y.y, axes.z.y), -far_side.origin.y);
    } else {
        ls_scaled_hull storage;
        const ls_geometry plain = hull_rescale(other, &storage);
        const ls_pose within = pose_of(mat3_apply_transposed(own_axes, offset),
                                       quat_mul(quat_conjugate(frame->rotation), placed->rotation));
        touch_convex(&search, &plain, &within);
    }
    *gap = margin;
    return touches_finish(&search.found, frame, about_a ? -1.0f : 1.0f, patches);
}
