/* The short way to the contacts of a sphere, capsule, box or small hull, for where the triangles near it have no rim
 * and all face much alike. No edge can then be struck from the side, and there are only three ways to touch:
 *
 * 1. A vertex of the solid is over a triangle.
 * 2. An edge of the solid crosses a ridge.
 * 3. A peak is under the solid.
 *
 * Flat seams and valleys give no points, so they cannot trip anything. A sphere or capsule is its core and a skin. */
#pragma once
#include "core/geometry/polyhedron.h"
#include "core/geometry/surface/patches.h"
#include "core/geometry/surface/sieve.h"

/* Of each normal with their mean: about 14 degrees. */
#define LS_GENTLE_COSINE 0.97f

enum { LS_GENTLE_VERTICES = 32 };

/* Sets of triangles have a bit for each of the sieve's columns, and sets of vertices one for each of the solid's. */
typedef struct ls_ground {
    const ls_sieve *sieve;
    uint32_t nearby;
    ls_vec3 up;
    ls_limits limits;
    ls_convex solid;
    float skin;
    uint32_t vertex_count;
    float vertices[3][LS_GENTLE_VERTICES];
    /* By edge, the outward planes that bound the space over each triangle. */
    float sides[3][3][LS_SIEVE_SIZE], side_offsets[3][LS_SIEVE_SIZE];
    uint32_t low[LS_SIEVE_SIZE];  /* the vertices within the margin of its plane */
    uint32_t held[LS_SIEVE_SIZE]; /* those of them that are over it */
    ls_patch_set *found;
} ls_ground;

/* The edge that two triangles share. `side` points from the first to the second. */
typedef struct ls_fold {
    uint32_t first, second;
    ls_vec3 tail, step;
    ls_plane side;
} ls_fold;

LS_KERNEL ls_vec3_columns ground_vertices(const ls_ground *ground)
{
    const ls_vec3_columns columns = {ground->vertices[0], ground->vertices[1], ground->vertices[2]};
    return columns;
}

LS_KERNEL ls_plane ground_side(const ls_ground *ground, uint32_t triangle, uint32_t edge)
{
    const ls_plane side = {columns_at(sieve_columns(&ground->sides[edge][0][0]), triangle),
                           ground->side_offsets[edge][triangle]};
    return side;
}

/* The vertices that are at most `height` above the plane. */
LS_KERNEL uint32_t vertices_below(const ls_ground *ground, ls_plane plane, float height)
{
    uint32_t bits = 0;
    LS_EACH_BLOCK(at, ground->vertex_count)
    {
        const lane along = lane3_dot(columns_block(ground_vertices(ground), at), lane3_spread(plane.normal));
        bits |= mask_bits(lane_less_equal(along, lane_of(plane.offset + height))) << at;
    }
    return bits & UINT32_MAX >> (32 - ground->vertex_count);
}

/* `core` is on the solid's core, and `height` from the ground. */
LS_KERNEL_ROUTINE void ground_touch(ls_ground *ground, uint32_t triangle, ls_vec3 outward, bool is_face, ls_vec3 core,
                                    float height)
{
    const ls_candidate point = between_surfaces(core, vec3_neg(outward), height, ground->skin, 0.0f);
    ls_triangle touched;
    touched.number = ground->sieve->numbers[triangle];
    touched.material = ground->sieve->materials[triangle];
    if (point.separation <= ground->limits.margin)
        patches_add(ground->found, &touched, outward, is_face, &point, 1, &ground->limits);
}

LS_KERNEL void touch_with_vertices(ls_ground *ground, uint32_t triangle, uint32_t vertices)
{
    for (; vertices; vertices &= vertices - 1) {
        const ls_vec3 vertex = columns_at(ground_vertices(ground), lowest_bit(vertices));
        const ls_vec3 normal = sieve_normal(ground->sieve, triangle);
        ground_touch(ground, triangle, normal, true, vertex,
                     vec3_dot(vec3_sub(vertex, sieve_corner(ground->sieve, triangle, 0)), normal));
    }
}

LS_KERNEL void touch_triangle(ls_ground *ground, uint32_t triangle)
{
    const ls_vec3 normal = sieve_normal(ground->sieve, triangle);
    const ls_plane plane = {normal, vec3_dot(normal, sieve_corner(ground->sieve, triangle, 0))};
    /* A core is well above the ground, where the spaces over triangles part even at folds that count as flat. */
    const float slack = ground->skin > 0.0f ? 2.0f * ground->limits.tolerance : ground->limits.rounding;
    uint32_t held = ground->low[triangle] = vertices_below(ground, plane, ground->skin + ground->limits.margin);
    LS_UNROLL for (uint32_t edge = 0; edge < 3; ++edge) held &=
        vertices_below(ground, ground_side(ground, triangle, edge), slack);
    ground->held[triangle] = held;
    touch_with_vertices(ground, triangle, held);
}

/* Whether the point lies between the fold's ends. */
LS_KERNEL bool is_along_fold(const ls_ground *ground, const ls_fold *fold, ls_vec3 point)
{
    const float along = vec3_dot(vec3_sub(point, fold->tail), fold->step), square = vec3_dot(fold->step, fold->step);
    const float beyond = float_max(float_max(-along, along - square), 0.0f);
    return beyond * beyond <= ground->limits.tolerance * ground->limits.tolerance * square;
}

/* The normal is the one between the two faces' that is square to the solid's edge, or else the nearer face's. */
LS_KERNEL_ROUTINE void cross_ridge(ls_ground *ground, const ls_fold *ridge, ls_vec3 from, ls_vec3 to)
{
    const ls_vec3 first = sieve_normal(ground->sieve, ridge->first),
                  second = sieve_normal(ground->sieve, ridge->second);
    const ls_vec3 edge = vec3_sub(to, from);
    const float way = vec3_dot(edge, ridge->side.normal) < 0.0f ? -1.0f : 1.0f;
    const float rise_first = way * vec3_dot(edge, first), rise_second = way * vec3_dot(edge, second);
    /* A steep edge is that low only beside its vertex. */
    const float rise = float_max(float_max(rise_first, -rise_second), 0.0f);
    if (rise * rise > 0.1f * vec3_dot(edge, edge)) return;
    const float share = float_clamp(rise_second / float_max(rise_second - rise_first, 1e-20f), 0.0f, 1.0f);
    const ls_vec3 outward = vec3_unit(vec3_add_scaled(vec3_scale(first, share), second, 1.0f - share));
    const ls_vec3 across = vec3_cross(ridge->step, outward);
    const float before = vec3_dot(vec3_sub(ridge->tail, from), across),
                after = vec3_dot(vec3_sub(to, ridge->tail), across);
    if (!(before * after > 0.0f)) return;
    const ls_vec3 point = vec3_add_scaled(from, edge, before / (before + after));
    if (is_along_fold(ground, ridge, point))
        ground_touch(ground, share < 0.5f ? ridge->second : ridge->first, outward, rise > 0.0f, point,
                     vec3_dot(vec3_sub(point, ridge->tail), outward));
}

LS_KERNEL void polyhedron_on_ridge(ls_ground *ground, const ls_fold *ridge)
{
    const ls_hull *hull = ground->solid.hull;
    const uint32_t before = vertices_below(ground, ridge->side, 0.0f);
    const uint32_t low = ground->low[ridge->first] | ground->low[ridge->second];
    uint8_t crossing[3 * LS_GENTLE_VERTICES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull->edge_count; ++i) {
        const uint32_t tail = hull->edges[i].tail, head = hull->edges[i].head;
        crossing[count] = (uint8_t)i;
        count += (before >> tail ^ before >> head) & (low >> tail | low >> head) & 1;
    }
    for (uint32_t i = 0; i < count; ++i)
        cross_ridge(ground, ridge, columns_at(ground_vertices(ground), hull->edges[crossing[i]].tail),
                    columns_at(ground_vertices(ground), hull->edges[crossing[i]].head));
}

/* An end of the core may also be in the wedge between the spaces over the two triangles. */
LS_KERNEL void core_on_ridge(ls_ground *ground, const ls_fold *ridge)
{
    const ls_vec3 back = vec3_cross(sieve_normal(ground->sieve, ridge->second), ridge->step);
    const ls_plane other_side = {back, vec3_dot(back, ridge->tail)};
    const uint32_t taken = vertices_below(ground, ridge->side, 0.0f) | vertices_below(ground, other_side, 0.0f) |
                           ground->held[ridge->first] | ground->held[ridge->second];
    for (uint32_t ends = ground->low[ridge->first] & ~taken; ends; ends &= ends - 1) {
        const ls_vec3 end = columns_at(ground_vertices(ground), lowest_bit(ends));
        const ls_vec3 offset = vec3_across(vec3_sub(end, ridge->tail), vec3_unit(ridge->step));
        if (is_along_fold(ground, ridge, end))
            ground_touch(ground, ridge->first, vec3_unit(offset), false, end, vec3_length(offset));
    }
    if (ground->vertex_count == 2)
        cross_ridge(ground, ridge, columns_at(ground_vertices(ground), 0), columns_at(ground_vertices(ground), 1));
}

/* A vertex at the very bottom of a valley rests on both its sides. `bend` is the sine of the fold. */
LS_KERNEL void polyhedron_in_valley(ls_ground *ground, const ls_fold *valley, float bend)
{
    const float width = float_min(ground->limits.margin, 3.0f * ground->limits.tolerance / bend);
    const uint32_t within = vertices_below(ground, valley->side, width) & ~vertices_below(ground, valley->side, -width);
    const uint32_t on_first = ground->held[valley->first], on_second = ground->held[valley->second];
    touch_with_vertices(ground, valley->second, within & on_first & ~on_second);
    touch_with_vertices(ground, valley->first, within & on_second & ~on_first);
}

LS_KERNEL_ROUTINE void touch_fold(ls_ground *ground, uint32_t first, uint32_t edge, uint32_t second)
{
    const ls_sieve *sieve = ground->sieve;
    const ls_vec3 tail = sieve_corner(sieve, first, edge), normal = sieve_normal(sieve, first);
    const ls_fold fold = {first, second, tail, vec3_sub(sieve_corner(sieve, first, next_corner(edge)), tail),
                          ground_side(ground, first, edge)};
    const float bend = vec3_dot(vec3_sub(sieve_normal(sieve, second), normal), fold.side.normal);
    if (ground->skin > 0.0f) {
        if (bend > 0.0f) core_on_ridge(ground, &fold);
    } else if (bend > 0.0f) {
        polyhedron_on_ridge(ground, &fold);
    } else if (bend < 0.0f && vec3_dot(normal, sieve_normal(sieve, second)) <= LS_PATCH_COSINE) {
        polyhedron_in_valley(ground, &fold, -bend);
    }
}

/* Whether none of the triangles rises above the corner that they share. */
LS_KERNEL bool is_peak(const ls_ground *ground, uint32_t triangles, ls_vec3 corner, ls_vec3 outward)
{
    const lane level = lane_of(vec3_dot(corner, outward) + 0.25f * ground->limits.tolerance);
    uint32_t rising = 0;
    LS_EACH_BLOCK(at, ground->sieve->count)
    {
        lane3 corners[3];
        sieve_corners(ground->sieve, at, corners);
        rising |= mask_bits(lane_greater(corners_top(corners, lane3_spread(outward)), level)) << at;
    }
    return !(rising & triangles);
}

LS_KERNEL void core_on_corner(ls_ground *ground, uint32_t triangles, ls_vec3 corner)
{
    const ls_segment core = segment_of(vec3_all(0.0f), ground->solid.axes.y, ground->solid.half_extents.y);
    const ls_vec3 nearest = segment_at(core, segment_nearest(core, corner)), offset = vec3_sub(nearest, corner);
    const float distance = vec3_length(offset);
    if (distance > ground->skin + ground->limits.margin) return;
    const ls_vec3 outward = vec3_scale(offset, 1.0f / distance);
    if (is_peak(ground, triangles, corner, outward))
        ground_touch(ground, lowest_bit(triangles), outward, false, nearest, distance);
}

/* A corner that is no peak yet pushes as the triangle that lies most like the solid's face. */
LS_KERNEL void polyhedron_on_corner(ls_ground *ground, uint32_t triangles, ls_vec3 corner)
{
    const ls_found face = polyhedron_height(&ground->solid, corner);
    if (face.value > ground->limits.margin) return;
    const ls_vec3 inward = vec3_neg(polyhedron_plane(&ground->solid, face.index).normal);
    if (vec3_dot(inward, ground->up) < 0.9f) return;
    ls_found likest = {-1.0f, 0};
    for (uint32_t left = triangles; left; left &= left - 1) {
        const ls_found other = {vec3_dot(sieve_normal(ground->sieve, lowest_bit(left)), inward), lowest_bit(left)};
        if (other.value > likest.value) likest = other;
    }
    const bool peak = is_peak(ground, triangles, corner, inward);
    const ls_vec3 outward = peak ? inward : sieve_normal(ground->sieve, likest.index);
    const float height = peak ? face.value : face.value / likest.value;
    const ls_vec3 on_face = vec3_add_scaled(corner, outward, height);
    if (polyhedron_height(&ground->solid, on_face).value <= ground->limits.tolerance)
        ground_touch(ground, likest.index, outward, !peak, on_face, height);
}

LS_KERNEL_ROUTINE void touch_corner(ls_ground *ground, uint32_t triangles, ls_vec3 corner)
{
    if (ground->skin > 0.0f)
        core_on_corner(ground, triangles, corner);
    else
        polyhedron_on_corner(ground, triangles, corner);
}

LS_KERNEL lane_mask lane3_is(lane3 v, ls_vec3 point)
{
    const lane3 apart = lane3_abs(lane3_sub(v, lane3_spread(point)));
    return lane_less_equal(apart.x + apart.y + apart.z, lane_of(0.0f));
}

/* Takes the folds and corners that the triangle shares with later ones, unless they are flat at the solid's scale. */
LS_KERNEL void touch_neighbours(ls_ground *ground, uint32_t triangle)
{
    const ls_sieve *sieve = ground->sieve;
    const float flat = 0.5f * ground->limits.tolerance / ground->solid.radius;
    uint32_t bent = 0, sharing[3] = {0, 0, 0};
    LS_EACH_BLOCK(at, sieve->count)
    {
        const lane3 turn = lane3_sub(columns_block(sieve_columns(&sieve->normals[0][0]), at),
                                     lane3_spread(sieve_normal(sieve, triangle)));
        bent |= mask_bits(lane_greater(lane3_dot(turn, turn), lane_of(flat * flat))) << at;
        lane3 corners[3];
        sieve_corners(sieve, at, corners);
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
        {
            const ls_vec3 own = sieve_corner(sieve, triangle, i);
            sharing[i] |= mask_bits(mask_or(mask_or(lane3_is(corners[0], own), lane3_is(corners[1], own)),
                                            lane3_is(corners[2], own)))
                          << at;
        }
    }
    const uint32_t earlier = ground->nearby & ((1U << triangle) - 1), later = ground->nearby & ~earlier & bent;
    const float reach = ground->solid.radius + ground->limits.margin;
    const ls_vec3 center = convex_center(&ground->solid);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        const uint32_t across = sharing[i] & sharing[next_corner(i)] & later;
        if (across) touch_fold(ground, triangle, i, lowest_bit(across));
        const ls_vec3 corner = sieve_corner(sieve, triangle, i), arm = vec3_sub(corner, center);
        if ((vec3_dot(arm, arm) <= reach * reach) & !(sharing[i] & earlier) & ((sharing[i] & later) != 0))
            touch_corner(ground, sharing[i] & ground->nearby, corner);
    }
}

LS_KERNEL void ground_place_vertices(ls_ground *ground)
{
    static const float ends[LS_MAX_LANES] = {-1.0f, 1.0f};
    const ls_convex *solid = &ground->solid;
    ground->vertex_count = convex_vertex_count(solid);
    LS_EACH_BLOCK(at, ground->vertex_count)
    {
        const lane3 vertex =
            ground->skin > 0.0f
                ? lane3_scale(lane3_spread(solid->axes.y), lane_load(ends + at) * solid->half_extents.y)
                : lane_mat3_apply(lane_mat3_spread(solid->axes), columns_block(solid->hull->vertices, at));
        lane_store(ground->vertices[0] + at, vertex.x);
        lane_store(ground->vertices[1] + at, vertex.y);
        lane_store(ground->vertices[2] + at, vertex.z);
    }
}

/* A core is over a triangle along its own normal. A vertex is at the ground itself, and one direction for all leaves no
 * gaps. False if a triangle is too steep. */
LS_KERNEL bool ground_place_sides(ls_ground *ground)
{
    const lane3 up = lane3_spread(ground->up);
    uint32_t steep = 0;
    LS_EACH_BLOCK(at, ground->sieve->count)
    {
        const lane3 normal = columns_block(sieve_columns(&ground->sieve->normals[0][0]), at);
        steep |= mask_bits(lane_less(lane3_dot(normal, up), lane_of(LS_GENTLE_COSINE))) << at;
        lane3 corners[3];
        sieve_corners(ground->sieve, at, corners);
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
        {
            const lane3 side = lane3_unit_or_less(
                lane3_cross(lane3_sub(corners[next_corner(i)], corners[i]), ground->skin > 0.0f ? normal : up));
            sieve_store(ground->sides[i], at, side);
            lane_store(ground->side_offsets[i] + at, lane3_dot(side, corners[i]));
        }
    }
    return !(steep & ground->nearby);
}

/* `nearby` holds every triangle within the margin, from whichever side, and none has a rim. The solid is at the origin.
 * False, with nothing found, if this is not such ground, or the solid is deep in it. */
LS_KERNEL_ROUTINE bool touch_gentle_ground(const ls_sieve *sieve, uint32_t nearby, const ls_convex *solid, float skin,
                                           float thickness, const ls_limits *limits, ls_patch_set *found)
{
    if (solid->type > LS_SHAPE_HULL || convex_vertex_count(solid) > LS_GENTLE_VERTICES) return false;
    ls_vec3 sum = vec3_all(0.0f);
    float lowest = FLT_MAX, size = 0.0f;
    bool mixed = false;
    for (uint32_t left = nearby; left; left &= left - 1) {
        const uint32_t at = lowest_bit(left);
        sum = vec3_add(sum, sieve_normal(sieve, at));
        lowest = float_min(lowest, sieve->lowest[at]);
        size = float_max(size, sieve->size[at]);
        mixed |= sieve->materials[at] != sieve->materials[lowest_bit(nearby)];
    }
    if (mixed || lowest < -0.5f * thickness || vec3_dot(sum, sum) < 0.5f) return false;

    ls_ground ground;
    ground.sieve = sieve;
    ground.nearby = nearby;
    ground.up = vec3_unit(sum);
    ground.limits = limits_widened(limits, LS_ROUNDING_SHARE * size);
    ground.solid = *solid;
    ground.skin = skin;
    ground.found = found;
    if (!ground_place_sides(&ground)) return false;
    ls_box_hull box;
    if (solid->type == LS_SHAPE_BOX) box_as_hull(&ground.solid, &box);
    ground_place_vertices(&ground);
    for (uint32_t left = nearby; left; left &= left - 1) touch_triangle(&ground, lowest_bit(left));
    for (uint32_t left = nearby; left & (left - 1); left &= left - 1) touch_neighbours(&ground, lowest_bit(left));
    /* A tip that has gone right through may be under a triangle that is not near. */
    return found->count || lowest >= -limits->margin;
}
