/* Any solid with a cylinder or a cone. GJK and EPA find the normal roughly, as they see a round side as flat pieces;
 * the features there then give it exactly, so that a solid rolls with no bumps. */
#pragma once
#include "core/geometry/collide_round.h"
#include "core/geometry/curved/facet_contact.h"

typedef struct ls_curved_pair {
    ls_convex a, b;
    float skin; /* of A */
    ls_limits limits;
    ls_facet of_a, of_b;
} ls_curved_pair;

/* In the half plane through the axis, where x is the distance from it: the way out of the solid that is nearest the
 * point, and how far outside that lies. */
typedef struct ls_profile_exit {
    ls_vec3 outward;
    float height;
} ls_profile_exit;

LS_KERNEL ls_profile_exit profile_exit(const ls_geometry *solid, ls_vec3 point)
{
    const float radius = solid->radius, half_height = solid->half_extents.y;
    const bool is_cone = solid->type == LS_SHAPE_CONE;
    const ls_vec3 end = vec3_of(0.0f, !is_cone && point.y > 0.0f ? 1.0f : -1.0f, 0.0f);
    const ls_vec3 rim = vec3_of(radius, end.y * half_height, 0.0f), from_rim = vec3_sub(point, rim);
    const ls_vec3 along = is_cone ? vec3_unit(vec3_of(-radius, 2.0f * half_height, 0.0f)) : vec3_neg(end);
    const ls_vec3 side = is_cone ? vec3_of(along.y, -along.x, 0.0f) : vec3_of(1.0f, 0.0f, 0.0f);
    const ls_profile_exit by_side = {side, vec3_dot(from_rim, side)}, by_end = {end, vec3_dot(from_rim, end)};
    const ls_vec3 from_tip = vec3_of(point.x, point.y - half_height, 0.0f);
    const bool past_tip = is_cone && vec3_dot(from_tip, along) > 0.0f;
    const bool past_rim = from_rim.x > 0.0f && vec3_dot(from_rim, along) < 0.0f;
    const ls_vec3 offset = past_tip ? from_tip : from_rim;
    const float distance = vec3_length(offset);
    if ((past_tip || past_rim) && distance > 1e-15f) {
        const ls_profile_exit by_corner = {vec3_scale(offset, 1.0f / distance), distance};
        return by_corner;
    }
    if (by_side.height > 0.0f && by_end.height > 0.0f) return from_rim.x > 0.0f ? by_side : by_end;
    return by_side.height > by_end.height ? by_side : by_end;
}

LS_KERNEL_ROUTINE void collide_sphere_curved(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                             const ls_pose *pose_b, float margin, ls_manifold *manifold)
{
    const ls_mat3 axes = mat3_from_quat_precisely(pose_b->rotation);
    const ls_vec3 center = mat3_apply_transposed(axes, vec3_sub(pose_a->position, pose_b->position));
    const ls_vec3 radial = radial_direction(center);
    const ls_profile_exit way = profile_exit(b, vec3_of(vec3_dot(radial, center), center.y, 0.0f));
    const ls_vec3 normal =
        mat3_apply(axes, vec3_of(-way.outward.x * radial.x, -way.outward.y, -way.outward.x * radial.z));
    manifold_single_or_apart(manifold, normal, between_surfaces(pose_a->position, normal, way.height, a->radius, 0.0f),
                             margin, round_pair_rounding(a, pose_a, b, pose_b));
}

LS_KERNEL_ROUTINE void collide_curved_plane(const ls_geometry *a, const ls_pose *pose_a, const ls_pose *pose_b,
                                            float margin, ls_manifold *manifold)
{
    const ls_plane plane = plane_of_pose(pose_b);
    const ls_vec3 down = vec3_neg(plane.normal);
    ls_convex solid;
    convex_place(&solid, a, pose_a);
    const ls_limits limits = limits_of(margin, convex_rounding(&solid), solid.radius, convex_thickness(&solid, 0.0f));
    ls_facet facet;
    convex_facet(&solid, down, limits.tolerance, &facet);
    for (uint32_t i = 0; i < facet.count; ++i)
        facet.corners[i].separation = plane_height(plane, facet.corners[i].position);
    const uint32_t count = candidates_center(facet.corners, facet.count, down, margin);
    const float lowest = plane_height(plane, solid.position) - convex_extent(&solid, down);
    if (count)
        manifold_fill(manifold, down, facet.corners, count, &limits);
    else
        manifold_apart(manifold, down, lowest - limits.rounding - LS_ROUNDING_SHARE * float_abs(plane.offset));
}

LS_KERNEL_ROUTINE float room_along(const ls_curved_pair *pair, ls_vec3 normal)
{
    return separation_along(&pair->a, &pair->b, normal) - pair->skin;
}

LS_KERNEL void find_facets(ls_curved_pair *pair, ls_vec3 normal)
{
    convex_facet(&pair->a, normal, pair->limits.tolerance, &pair->of_a);
    convex_facet(&pair->b, vec3_neg(normal), pair->limits.tolerance, &pair->of_b);
}

/* Takes the normal of a face or cap there if it leaves at least this much room. The larger solid's tilts less. */
LS_KERNEL_ROUTINE bool adopt_flat_normal(const ls_curved_pair *pair, float needed, ls_vec3 *normal, float *room)
{
    const bool a_is_larger = pair->a.radius > pair->b.radius;
    bool adopted = false;
    for (uint32_t turn = 0; turn < 2; ++turn) {
        const bool of_a = (turn == 0) == a_is_larger;
        if (!facet_is_flat(of_a ? &pair->of_a : &pair->of_b)) continue;
        const ls_vec3 flat = of_a ? pair->of_a.normal : vec3_neg(pair->of_b.normal);
        const float along = room_along(pair, flat);
        if (along < needed) continue;
        *normal = flat;
        *room = along;
        needed = along + 0.5f * pair->limits.tolerance;
        adopted = true;
    }
    return adopted;
}

LS_KERNEL_ROUTINE void adopt_if_as_good(const ls_curved_pair *pair, ls_vec3 direction, ls_vec3 *normal, float *room)
{
    if (vec3_dot(direction, direction) <= 1e-20f) return;
    const ls_vec3 unit = vec3_unit(vec3_dot(direction, *normal) < 0.0f ? vec3_neg(direction) : direction);
    const float along = room_along(pair, unit);
    if (along < *room - pair->limits.rounding) return;
    *normal = unit;
    *room = along;
}

/* A cylinder's side acts as its axis does. */
LS_KERNEL ls_segment facet_line(const ls_convex *solid, const ls_facet *facet, ls_vec3 direction)
{
    if (solid->type == LS_SHAPE_CYLINDER) return segment_of(solid->position, solid->axes.y, solid->half_extents.y);
    return outline_ridge(facet->corners, facet->count, direction);
}

/* Tries the normals of two straight features: as they lie side by side, and as they cross. */
LS_KERNEL_ROUTINE void adopt_line_normal(const ls_curved_pair *pair, ls_vec3 *normal, float *room)
{
    const ls_segment a = facet_line(&pair->a, &pair->of_a, *normal);
    const ls_segment b = facet_line(&pair->b, &pair->of_b, vec3_neg(*normal));
    const ls_crossing crossing = segments_cross(a, b);
    const ls_vec3 offset = vec3_sub(segment_at(b, crossing.along_b), segment_at(a, crossing.along_a));
    adopt_if_as_good(pair, offset_to_segment(offset_to_segment(offset, b, crossing.along_b), a, crossing.along_a),
                     normal, room);
    if (crossing.sine_square > 1e-6f) adopt_if_as_good(pair, crossing.across, normal, room);
}

LS_KERNEL_ROUTINE void points_along(ls_curved_pair *pair, ls_vec3 normal, ls_contact_points *found)
{
    find_facets(pair, normal);
    /* Where a cap gives the normal, the lowest point of its rim follows from the other's tilt. */
    if (pair->of_a.radius > 0.0f && pair->of_a.cosine > pair->of_b.cosine && facet_is_flat(&pair->of_b))
        cap_outline(&pair->of_a, &pair->a, vec3_neg(pair->of_b.normal), pair->limits.tolerance);
    else if (pair->of_b.radius > 0.0f && pair->of_b.cosine > pair->of_a.cosine && facet_is_flat(&pair->of_a))
        cap_outline(&pair->of_b, &pair->b, vec3_neg(pair->of_a.normal), pair->limits.tolerance);
    facet_contact(&pair->of_a, pair->skin, &pair->of_b, normal, &pair->limits, found);
}

/* Succeeds if a face or cap near the normal leaves the room that is needed, and they do meet on it. */
LS_KERNEL_ROUTINE bool flat_contact(ls_curved_pair *pair, ls_vec3 normal, float needed, ls_manifold *manifold)
{
    float room = 0.0f;
    find_facets(pair, normal);
    if (!adopt_flat_normal(pair, needed, &normal, &room)) return false;
    ls_contact_points found;
    points_along(pair, normal, &found);
    if (candidates_deepest(found.points, found.count) > room + pair->limits.tolerance) return false;
    manifold_fill(manifold, normal, found.points, found.count, &pair->limits);
    return true;
}

/* Succeeds if they are still apart along the normal, or barely touch on a face there, which nothing can better. */
LS_KERNEL bool try_remembered_normal(ls_curved_pair *pair, ls_vec3 normal, ls_manifold *manifold)
{
    const float room = room_along(pair, normal);
    if (room <= pair->limits.margin) return flat_contact(pair, normal, -2.0f * pair->limits.tolerance, manifold);
    manifold_apart(manifold, normal, room - pair->limits.rounding);
    return true;
}

LS_KERNEL_ROUTINE void search_curved(ls_curved_pair *pair, ls_vec3 guess, ls_manifold *manifold)
{
    const ls_limits *limits = &pair->limits;
    ls_distance rough = convex_distance(&pair->a, &pair->b, guess, limits->margin + pair->skin);
    if (rough.separation - pair->skin > limits->margin) {
        manifold_apart(manifold, rough.normal, rough.lower_bound - pair->skin - limits->rounding);
        return;
    }
    ls_vec3 normal = rough.normal;
    if (flat_contact(pair, normal, rough.separation - pair->skin - limits->tolerance, manifold)) return;
    float room = room_along(pair, normal);
    find_facets(pair, normal);
    adopt_line_normal(pair, &normal, &room);
    ls_contact_points found;
    points_along(pair, normal, &found);
    if (rough.overlap && vec3_dot(normal, rough.normal) < 0.99999f &&
        candidates_deepest(found.points, found.count) > room + limits->tolerance) {
        /* The witness belongs to another normal. */
        rough.normal = normal;
        rough.separation = room + pair->skin;
        refine_depth(&pair->a, &pair->b, &rough);
    }
    const float distance = rough.overlap ? room + pair->skin : rough.separation;
    points_include(&found, between_surfaces(rough.on_a, normal, distance, pair->skin, 0.0f), limits);
    manifold_fill(manifold, normal, found.points, found.count, limits);
}

/* B is a cylinder or a cone, and A is neither a sphere nor a scaled hull. */
LS_KERNEL_ROUTINE void collide_curved(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                      const ls_pose *pose_b, float margin, uint32_t *feature, ls_manifold *manifold)
{
    ls_curved_pair pair;
    convex_place(&pair.a, a, pose_a);
    convex_place(&pair.b, b, pose_b);
    const float cropping = a->type == LS_SHAPE_BOX ? box_crop(&pair.a, pose_a->rotation, &pair.b) : 0.0f;
    pair.skin = geometry_skin(a);
    pair.limits =
        limits_of(margin, convex_rounding(&pair.a) + convex_rounding(&pair.b), float_min(pair.a.radius, pair.b.radius),
                  float_min(convex_thickness(&pair.a, pair.skin), convex_thickness(&pair.b, 0.0f)));
    const bool remembers = feature_kind(*feature) == LS_FEATURE_DIRECTION;
    const ls_vec3 guess = remembers ? mat3_apply(pair.a.axes, feature_direction(*feature))
                                    : vec3_sub(pair.b.position, convex_center(&pair.a));
    if (!remembers || !try_remembered_normal(&pair, guess, manifold)) search_curved(&pair, guess, manifold);
    *feature = feature_of_direction(mat3_apply_transposed(pair.a.axes, manifold->normal));
    manifold->gap = float_max(manifold->gap - cropping, 0.0f);
}
