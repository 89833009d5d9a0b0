/* One of a pair's surfaces, placed in the frame in which their contacts are found, and what can be asked of it near a
 * point. Asking the triangles there needs no adjacency, and sees past T-junctions and parts that overlap. */
#pragma once
#include "core/geometry/manifold.h"
#include "core/geometry/simplex.h"
#include "core/geometry/solid/field.h"
#include "core/geometry/solid/solid.h"
#include "core/geometry/solid/winding.h"

typedef struct ls_side {
    const ls_geometry *geometry;
    bool is_moved;  /* or else the frame is the geometry's own */
    ls_mat3 axes;   /* the frame's, in the geometry's */
    ls_vec3 origin; /* likewise */
} ls_side;

/* A triangle in the frame. */
typedef struct ls_face {
    ls_triangle triangle;
    ls_vec3 normal;
    float area; /* twice */
} ls_face;

LS_KERNEL ls_side side_at_home(const ls_geometry *geometry)
{
    const ls_side side = {geometry, false, mat3_from_quat(quat_identity()), vec3_all(0.0f)};
    return side;
}

LS_KERNEL ls_vec3 side_to_frame(const ls_side *side, ls_vec3 point)
{
    return side->is_moved ? mat3_apply_transposed(side->axes, vec3_sub(point, side->origin)) : point;
}

LS_KERNEL ls_vec3 side_from_frame(const ls_side *side, ls_vec3 point)
{
    return side->is_moved ? vec3_add(side->origin, mat3_apply(side->axes, point)) : point;
}

LS_KERNEL ls_box box_about(ls_vec3 middle, ls_vec3 half)
{
    return box_widened(box_between(middle, middle), half);
}

LS_KERNEL_ROUTINE void side_walk_start(const ls_side *side, ls_box box, ls_walk *walk)
{
    if (side->is_moved) {
        const ls_vec3 half = vec3_scale(vec3_sub(box.upper, box.lower), 0.5f);
        const ls_mat3 sizes = {vec3_abs(side->axes.x), vec3_abs(side->axes.y), vec3_abs(side->axes.z)};
        box = box_about(side_from_frame(side, vec3_add(box.lower, half)), mat3_apply(sizes, half));
    }
    walk_start(walk, side->geometry, box_unscaled(side->geometry, box));
}

/* From the walk's triangle. False if it is too small to have a normal. */
LS_KERNEL_ROUTINE bool side_place(const ls_side *side, ls_face *face)
{
    triangle_scale(&face->triangle, side->geometry);
    ls_vec3 *corners = face->triangle.corners;
    for (uint32_t i = 0; i < 3; ++i) corners[i] = side_to_frame(side, corners[i]);
    const ls_vec3 area = triangle_area(corners);
    face->area = vec3_length(area);
    if (!(face->area > 1e-17f)) return false;
    face->normal = vec3_scale(area, 1.0f / face->area);
    return true;
}

LS_KERNEL_ROUTINE bool side_next(const ls_side *side, ls_walk *walk, ls_face *face)
{
    while (walk_next(walk, &face->triangle))
        if (side_place(side, face)) return true;
    return false;
}

LS_KERNEL float height_above(const ls_face *face, ls_vec3 point)
{
    return vec3_dot(vec3_sub(point, face->triangle.corners[0]), face->normal);
}

LS_KERNEL ls_vec3 heights_above(const ls_face *face, const ls_face *rider)
{
    const ls_vec3 *corners = rider->triangle.corners;
    return vec3_of(height_above(face, corners[0]), height_above(face, corners[1]), height_above(face, corners[2]));
}

/* From the point to the face's nearest. */
LS_KERNEL_ROUTINE ls_vec3 way_to_face(const ls_face *face, ls_vec3 point)
{
    ls_vec3 seen[3];
    for (uint32_t i = 0; i < 3; ++i) seen[i] = vec3_sub(face->triangle.corners[i], point);
    return nearest_on_triangle(seen, 0, 1, 2).point;
}

/* How far from a feature the surface is judged. */
LS_KERNEL float probing_distance(const ls_limits *limits)
{
    return float_max(limits->spacing, 200.0f * limits->rounding);
}

/* Whether the surface, around that point of it, rises toward `outward` by no more than the slope. */
LS_KERNEL_ROUTINE bool side_is_exposed(const ls_side *side, ls_vec3 point, ls_vec3 outward, float slope,
                                       const ls_limits *limits)
{
    const float way = probing_distance(limits), astray = slope * way + limits->rounding;
    const ls_vec3 probe = vec3_add_scaled(point, outward, way);
    ls_walk walk;
    side_walk_start(side, box_about(probe, vec3_all(way + limits->rounding)), &walk);
    for (ls_face face; side_next(side, &walk, &face);) {
        const ls_vec3 to_face = way_to_face(&face, probe), from_point = vec3_add_scaled(to_face, outward, way);
        if (vec3_length(to_face) < way + limits->rounding && vec3_length(from_point) > astray) return false;
    }
    return true;
}

/* Where to judge an edge that is struck `along` its length. An edge faces the same ways throughout, but at its very end
 * the next one would hide it, if the two make a valley. */
LS_KERNEL ls_vec3 clear_of_ends(ls_vec3 tail, ls_vec3 edge, float along, const ls_limits *limits)
{
    const float clear = float_min(2.0f * probing_distance(limits) / vec3_length(edge), 0.5f);
    return vec3_add_scaled(tail, edge, float_clamp(along, clear, 1.0f - clear));
}

/* Whether the face's front, at that point, lies just under another face that it does not rise above. The sides of
 * closed tiles that are set flush do. */
LS_KERNEL_ROUTINE bool side_buries(const ls_side *side, const ls_face *face, ls_vec3 point, const ls_limits *limits)
{
    const ls_vec3 probe = vec3_add_scaled(point, face->normal, probing_distance(limits));
    const float reach = 0.25f * limits->margin;
    ls_walk walk;
    side_walk_start(side, box_about(probe, vec3_all(reach)), &walk);
    for (ls_face lid; side_next(side, &walk, &lid);) {
        if (float_abs(vec3_dot(lid.normal, face->normal)) > 0.5f || height_above(&lid, probe) < -reach ||
            vec3_highest(heights_above(&lid, face)) > limits->tolerance)
            continue;
        if (vec3_length(vec3_across(way_to_face(&lid, probe), lid.normal)) <= 2.0f * limits->tolerance) return true;
    }
    return false;
}

/* Whether the point is in front of none of the faces that are within the radius. */
LS_KERNEL_ROUTINE bool side_surrounds(const ls_side *side, ls_vec3 point, float radius, float tolerance)
{
    ls_walk walk;
    side_walk_start(side, box_about(point, vec3_all(radius)), &walk);
    for (ls_face face; side_next(side, &walk, &face);) {
        const float height = height_above(&face, point);
        if (height > tolerance && height <= radius && vec3_length(way_to_face(&face, point)) <= radius) return false;
    }
    return true;
}

enum { LS_MAX_WALLS = 8 };

/* The planes of the faces near a point, each with the point's height above it. Further ones are left out. */
typedef struct ls_walls {
    ls_vec3 normals[LS_MAX_WALLS];
    float heights[LS_MAX_WALLS];
    uint32_t count;
} ls_walls;

LS_KERNEL_ROUTINE void side_find_walls(const ls_side *side, ls_vec3 point, float radius, ls_walls *walls)
{
    walls->count = 0;
    ls_walk walk;
    side_walk_start(side, box_about(point, vec3_all(radius)), &walk);
    for (ls_face face; side_next(side, &walk, &face);) {
        const float height = height_above(&face, point);
        if (float_abs(height) > radius || vec3_length(way_to_face(&face, point)) > radius) continue;
        uint32_t at = 0;
        while (at < walls->count && vec3_dot(walls->normals[at], face.normal) < 0.95f) ++at;
        if (at == LS_MAX_WALLS || (at < walls->count && walls->heights[at] >= height)) continue;
        walls->normals[at] = face.normal;
        walls->heights[at] = height;
        walls->count += at == walls->count;
    }
}

/* The point is in the solid mesh's own frame. Beside the surface, where the field is unsure, the triangles decide. */
LS_KERNEL_ROUTINE bool solid_contains(const ls_geometry *solid, ls_vec3 point)
{
    const ls_reading reading = solid_reading(solid, point);
    return reading.clearance <= 0.0f &&
           (reading.depth > 0.0f || mesh_encloses(solid, vec3_divide(point, geometry_scale(solid))));
}

/* For a point that the solid contains, in its own frame. The field bounds the search for the nearest triangle, and
 * overrules one that is buried in another part. */
LS_KERNEL_ROUTINE ls_way_out solid_way_out(const ls_geometry *solid, ls_vec3 point)
{
    const ls_reading reading = solid_reading(solid, point);
    const ls_vec3 scale = vec3_abs(geometry_scale(solid));
    const float most = -reading.clearance * vec3_highest(scale) / vec3_lowest(scale);
    ls_way_out way = {solid_slope(solid, point), float_max(reading.depth, 0.0f), 0, 0};
    const ls_side side = side_at_home(solid);
    ls_walk walk;
    side_walk_start(&side, box_about(point, vec3_all(most)), &walk);
    float least = FLT_MAX;
    for (ls_face face; side_next(&side, &walk, &face);) {
        if (float_abs(height_above(&face, point)) >= least) continue;
        const ls_vec3 to_face = way_to_face(&face, point);
        const float distance = vec3_length(to_face);
        if (distance >= least) continue;
        least = distance;
        way.triangle = face.triangle.number;
        way.material = face.triangle.material;
        const bool is_buried = distance < reading.depth;
        way.depth = is_buried ? likely_depth(reading) : distance;
        way.normal = is_buried                 ? solid_slope(solid, point)
                     : distance > 1e-4f * most ? vec3_scale(to_face, 1.0f / distance)
                                               : face.normal;
    }
    return way;
}
