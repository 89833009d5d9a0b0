/* How far apart two convex solids are, or how deep in each other. */
#pragma once
#include "core/geometry/surface.h"

typedef struct ls_proximity {
    ls_vec3 normal;     /* unit, from A to B */
    ls_vec3 on_a, on_b; /* on their surfaces, `separation` apart along the normal */
    float separation;   /* in overlap, minus the shortest move that parts them */
    float lower_bound; /* the room between them along the normal, so never above the true separation but for rounding */
} ls_proximity;

/* Any two convex types, in either order. The poses and the result are in one frame, whose origin the caller puts near
 * the smaller solid. A sphere of radius 0 is a point. */
ls_proximity ls_geometry_distance(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                  const ls_pose *pose_b);

/* B is the triangle, from either side. The pose and the result are in the triangle's frame. */
ls_proximity ls_triangle_distance(const ls_geometry *a, const ls_pose *pose_a, const ls_triangle *triangle);
