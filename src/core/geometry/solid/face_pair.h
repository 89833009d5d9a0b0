/* Where a face of a solid mesh touches a face of another surface: flat on it, with a corner of either, or edge across
 * edge. Each point has the exact normal of its features, and counts only if both surfaces are exposed that way. */
#pragma once
#include "core/geometry/solid/side.h"
#include "core/geometry/solid/touches.h"

/* How much the surface may rise around a feature that is struck. Some is allowed even if it is flat, as faces within
 * that angle of each other lie flat. More lets a rolling solid meet its next corner in time. */
#define LS_LEAST_SLOPE 0.04f
#define LS_CORNER_SLOPE 0.3f
#define LS_EDGE_SLOPE 0.15f

/* Side 0 is the solid mesh whose frame it is. */
typedef struct ls_solid_search {
    ls_side sides[2];
    uint32_t named; /* the side whose triangles and materials the patches give */
    ls_touch_set found;
} ls_solid_search;

typedef struct ls_face_pair {
    const ls_face *faces[2];
    ls_vec3 heights[2]; /* of each one's corners, above the other */
    float depth;        /* the deepest overlap that is believed */
} ls_face_pair;

/* A feature in a flat stretch is hidden by just the angle to its face, so only half of that is ever allowed. */
LS_KERNEL float slope_allowed(const ls_face *face, ls_vec3 outward, float most)
{
    const float cosine = vec3_dot(face->normal, outward);
    return float_clamp(0.5f * float_sqrt(float_max(1.0f - cosine * cosine, 0.0f)), LS_LEAST_SLOPE, most);
}

/* Whether two walls near the point part the solids by much less than `depth`. That is so where they barely overlap
 * across an edge, and where the faces are the far sides of two thin walls. */
LS_KERNEL_ROUTINE bool has_shorter_way(const ls_solid_search *search, ls_vec3 point, float depth)
{
    const float tolerance = search->found.limits.tolerance;
    ls_walls walls[2];
    for (uint32_t side = 0; side < 2; ++side)
        side_find_walls(&search->sides[side], point, 0.5f * depth + tolerance, &walls[side]);
    for (uint32_t i = 0; i < walls[0].count; ++i)
        for (uint32_t k = 0; k < walls[1].count; ++k)
            if (vec3_dot(walls[0].normals[i], walls[1].normals[k]) < -0.7f &&
                -(walls[0].heights[i] + walls[1].heights[k]) < 0.7f * depth - tolerance)
                return true;
    return false;
}

/* Whether a side is a solid mesh that holds the point, about that far from all its surface. */
LS_KERNEL bool is_sunk_in(const ls_side *side, ls_vec3 point, float depth)
{
    if (side->geometry->type != LS_SHAPE_SOLID_MESH) return false;
    const ls_vec3 local = side_from_frame(side, point);
    return likely_depth(solid_reading(side->geometry, local)) > 0.7f * depth && solid_contains(side->geometry, local);
}

/* Nothing lies under a height field, so any depth in one is real. Otherwise the fields must bear it out. */
LS_KERNEL_ROUTINE bool is_real_overlap(const ls_solid_search *search, ls_candidate point, ls_vec3 normal)
{
    const float depth = -point.separation;
    if (depth <= 2.0f * search->found.limits.tolerance || search->sides[1].geometry->type == LS_SHAPE_HEIGHT_FIELD)
        return true;
    for (uint32_t i = 0; i < 2 && depth > search->found.limits.margin; ++i) {
        const ls_side *side = &search->sides[i];
        if (is_sunk_in(side, vec3_add_scaled(point.position, normal, i ? -0.5f * depth : 0.5f * depth), depth))
            return true;
    }
    for (uint32_t i = 0; i < 2 && depth > search->found.limits.margin; ++i) {
        const ls_side *side = &search->sides[i];
        if (side->geometry->type == LS_SHAPE_SOLID_MESH &&
            !solid_contains(side->geometry, side_from_frame(side, point.position)))
            return false;
    }
    return !has_shorter_way(search, point.position, depth);
}

/* `slopes` has what is allowed for each side's edge or corner, and 0 for a side that is struck on its face. `judged`
 * has the points of each at which to look. */
LS_KERNEL_ROUTINE void offer_touch(ls_solid_search *search, const ls_face_pair *pair, ls_candidate point,
                                   ls_vec3 normal, const float slopes[2], const ls_vec3 judged[2])
{
    const ls_limits *limits = &search->found.limits;
    const ls_triangle *named = &pair->faces[search->named]->triangle;
    const ls_touch touch = {point, normal, named->number, named->material};
    if (point.separation > limits->margin || point.separation < -pair->depth || touches_repeat(&search->found, &touch))
        return;
    for (uint32_t i = 0; i < 2; ++i) {
        const ls_side *side = &search->sides[i];
        const ls_vec3 outward = i ? normal : vec3_neg(normal);
        if (slopes[i] > 0.0f
                ? !side_is_exposed(side, judged[i], outward, slopes[i], limits)
                : side->geometry->type == LS_SHAPE_MESH && side_buries(side, pair->faces[i], judged[i], limits))
            return;
    }
    if (is_real_overlap(search, point, normal)) touches_add(&search->found, &touch);
}

/* Offers a point of the other side that is `height` above the face of side `base`. */
LS_KERNEL void offer_over_face(ls_solid_search *search, const ls_face_pair *pair, uint32_t base, ls_vec3 point,
                               float height, float slope)
{
    const ls_vec3 up = pair->faces[base]->normal;
    const float slopes[2] = {base ? slope : 0.0f, base ? 0.0f : slope};
    const ls_vec3 foot = vec3_add_scaled(point, up, -height), judged[2] = {base ? point : foot, base ? foot : point};
    offer_touch(search, pair, candidate_of(vec3_add_scaled(point, up, -0.5f * height), height),
                base ? up : vec3_neg(up), slopes, judged);
}

/* The outline of what they share. The larger face, or the one that is no solid's, has the steadier normal. */
LS_KERNEL_ROUTINE void touch_flat(ls_solid_search *search, const ls_face_pair *pair)
{
    const uint32_t base =
        search->sides[1].geometry->type != LS_SHAPE_SOLID_MESH || pair->faces[1]->area >= 0.9f * pair->faces[0]->area;
    const ls_face *face = pair->faces[base];
    const ls_vec3 *corners = face->triangle.corners;
    ls_candidate rooms[2][9];
    for (uint32_t i = 0; i < 3; ++i) rooms[0][i] = candidate_of(pair->faces[1 - base]->triangle.corners[i], 0.0f);
    ls_polygon polygon = {rooms[0], rooms[1], 3, 9};
    for (uint32_t i = 0; i < 3 && polygon.count; ++i) {
        const ls_vec3 outside = vec3_cross(vec3_sub(corners[next_corner(i)], corners[i]), face->normal);
        polygon_clip(&polygon, outside, vec3_dot(outside, corners[i]),
                     search->found.limits.rounding * vec3_sum(vec3_abs(outside)));
    }
    for (uint32_t i = 0; i < polygon.count; ++i) {
        const ls_vec3 point = polygon.corners[i].position;
        offer_over_face(search, pair, base, point, height_above(face, point), 0.0f);
    }
}

/* A point that has sunk into a valley is over neither of its faces, but is behind both. */
LS_KERNEL_ROUTINE bool is_held_by(const ls_solid_search *search, uint32_t base, const ls_face *face, ls_vec3 point,
                                  float height)
{
    const float tolerance = search->found.limits.tolerance;
    const float beside = vec3_length(vec3_across(way_to_face(face, point), face->normal));
    if (beside <= tolerance) return true;
    if (beside > tolerance - height || height < -search->found.limits.margin) return false;
    return side_surrounds(&search->sides[base], point, 1.5f * (tolerance - height), tolerance);
}

/* The other side's corners on the face of side `base`. */
LS_KERNEL_ROUTINE void touch_corners(ls_solid_search *search, const ls_face_pair *pair, uint32_t base)
{
    const ls_face *face = pair->faces[base], *rider = pair->faces[1 - base];
    const ls_vec3 *corners = rider->triangle.corners, all = pair->heights[1 - base];
    const float heights[3] = {all.x, all.y, all.z};
    const float slope = slope_allowed(rider, vec3_neg(face->normal), LS_CORNER_SLOPE);
    for (uint32_t i = 0; i < 3; ++i) {
        bool leads = heights[i] <= search->found.limits.margin && heights[i] >= -pair->depth;
        for (uint32_t k = next_corner(i); k != i && leads; k = next_corner(k))
            leads = heights[i] <= heights[k] ||
                    heights[i] - heights[k] <= slope * vec3_length(vec3_sub(corners[k], corners[i]));
        if (leads && is_held_by(search, base, face, corners[i], heights[i]))
            offer_over_face(search, pair, base, corners[i], heights[i], slope);
    }
}

/* Likewise, an edge that has sunk into a notch between two edges crosses neither, but passes under both ends. */
LS_KERNEL_ROUTINE bool is_held_by_edge(const ls_solid_search *search, uint32_t side, ls_vec3 tail, ls_vec3 edge,
                                       float along, float depth)
{
    const float past = float_max(-along, along - 1.0f), tolerance = search->found.limits.tolerance;
    if (past <= 1e-3f) return true;
    const float beside = past * vec3_length(edge);
    return beside <= depth + tolerance && side_surrounds(&search->sides[side], vec3_add_scaled(tail, edge, along),
                                                         1.5f * beside, 0.02f * beside + search->found.limits.rounding);
}

LS_KERNEL_ROUTINE void touch_crossing(ls_solid_search *search, const ls_face_pair *pair, const ls_vec3 tails[2],
                                      const ls_vec3 edges[2])
{
    const ls_vec3 across = vec3_cross(edges[0], edges[1]), between = vec3_sub(tails[1], tails[0]);
    const float square = vec3_dot(across, across);
    /* Edges that are all but parallel meet at their ends. */
    if (!(square > 1e-3f * vec3_dot(edges[0], edges[0]) * vec3_dot(edges[1], edges[1]) + 1e-30f)) return;
    const ls_vec3 lever = vec3_cross(across, between);
    const float along[2] = {vec3_dot(lever, edges[1]) / square, vec3_dot(lever, edges[0]) / square};
    if (float_min(along[0], along[1]) < -0.25f || float_max(along[0], along[1]) > 1.25f) return;
    const bool points_back = vec3_dot(across, vec3_sub(pair->faces[1]->normal, pair->faces[0]->normal)) < 0.0f;
    const ls_vec3 normal = vec3_scale(across, (points_back ? -1.0f : 1.0f) / float_sqrt(square));
    const float separation = -vec3_dot(between, normal);
    if (separation > search->found.limits.margin || separation < -pair->depth) return;
    float slopes[2];
    for (uint32_t i = 0; i < 2; ++i) {
        const ls_vec3 outward = i ? normal : vec3_neg(normal);
        slopes[i] = slope_allowed(pair->faces[i], outward, LS_EDGE_SLOPE);
        if (vec3_dot(vec3_cross(pair->faces[i]->normal, edges[i]), outward) > slopes[i] * vec3_length(edges[i])) return;
    }
    ls_vec3 judged[2];
    for (uint32_t i = 0; i < 2; ++i) {
        if (!is_held_by_edge(search, i, tails[i], edges[i], along[i], -separation)) return;
        judged[i] = clear_of_ends(tails[i], edges[i], along[i], &search->found.limits);
    }
    const ls_vec3 on_first = vec3_add_scaled(tails[0], edges[0], along[0]);
    offer_touch(search, pair, candidate_of(vec3_add_scaled(on_first, normal, -0.5f * separation), separation), normal,
                slopes, judged);
}

LS_KERNEL_ROUTINE void touch_edges(ls_solid_search *search, const ls_face_pair *pair)
{
    uint32_t near[2];
    const float margin = search->found.limits.margin;
    for (uint32_t side = 0; side < 2; ++side) {
        const ls_vec3 heights = pair->heights[side];
        near[side] =
            (heights.x <= margin ? 5U : 0U) | (heights.y <= margin ? 3U : 0U) | (heights.z <= margin ? 6U : 0U);
    }
    const ls_vec3 *first = pair->faces[0]->triangle.corners, *second = pair->faces[1]->triangle.corners;
    for (uint32_t i = 0; i < 3; ++i)
        for (uint32_t k = 0; k < 3 && near[0] >> i & 1; ++k) {
            if (!(near[1] >> k & 1)) continue;
            const ls_vec3 tails[2] = {first[i], second[k]};
            const ls_vec3 edges[2] = {vec3_sub(first[next_corner(i)], first[i]),
                                      vec3_sub(second[next_corner(k)], second[k])};
            touch_crossing(search, pair, tails, edges);
        }
}

/* Of the faces around any two features that touch, some two look toward each other, so the rest are passed over. */
LS_KERNEL_ROUTINE void touch_faces(ls_solid_search *search, const ls_face *own, const ls_face *other, float depth)
{
    const float facing = -vec3_dot(own->normal, other->normal);
    if (facing < 1e-3f) return;
    const ls_face_pair pair = {{own, other}, {heights_above(other, own), heights_above(own, other)}, depth};
    for (uint32_t side = 0; side < 2; ++side)
        if (vec3_lowest(pair.heights[side]) > search->found.limits.margin || vec3_highest(pair.heights[side]) < -depth)
            return;
    if (facing > LS_PATCH_COSINE) {
        touch_flat(search, &pair);
        return;
    }
    touch_corners(search, &pair, 1);
    touch_corners(search, &pair, 0);
    touch_edges(search, &pair);
}
