/* A shape's surface as triangles, for a renderer or an exporter. Thread rules are those of a query. */
#pragma once
#include "shape.h"

/* In the shape's own frame, with its scale applied, and counter-clockwise from outside. */
typedef struct ls_shape_triangle {
    ls_vec3 corners[3];
    ls_vec3 normals[3]; /* of the true surface at each corner, so round shapes are lit smoothly */
    uint32_t material;  /* in a mesh or height field; otherwise 0 */
} ls_shape_triangle;

/* `*count` is how many triangles the shape has, and the first `capacity` are written. A round shape has 24 sides. A
 * height field has its edits and holes. A plane is a square that reaches `plane_reach` metres each way from its origin.
 * LS_ERROR_NOT_FOUND if there is no such shape; LS_ERROR_INVALID for a plane, unless that is above 0 and at most 1e9.
 */
LS_API ls_result ls_shape_triangles(const ls_world *world, ls_shape shape, float plane_reach,
                                    ls_shape_triangle *triangles, uint32_t capacity, uint32_t *count);
