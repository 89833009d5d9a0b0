/* Meshes and height fields, seen alike as numbered triangles. */
#pragma once
#include "core/geometry/collide.h"

/* In the geometry's frame, scaled, and counter-clockwise from its front. */
typedef struct ls_triangle {
    ls_vec3 corners[3];
    uint32_t number;
    uint8_t material;
    uint8_t sharp_edges; /* bit i: the edge from corner i to the next is a rim or a ridge, and can be struck */
} ls_triangle;

static inline bool geometry_is_surface(const ls_geometry *geometry)
{
    return geometry->type >= LS_SHAPE_MESH;
}

/* Returns false to stop. */
typedef bool ls_triangle_visitor(void *context, const ls_triangle *triangle);

/* Visits at least each triangle that meets the box, which is in the geometry's frame. The order follows from the
 * arguments alone. */
void ls_surface_visit_box(const ls_geometry *surface, ls_box box, ls_triangle_visitor *visit, void *context);

/* Likewise for the box moved by up to *fraction times `travel`, roughly the nearest first. The visitor may lower
 * *fraction. A ray is a box with no size. */
void ls_surface_visit_sweep(const ls_geometry *surface, ls_box box, ls_vec3 travel, const float *fraction,
                            ls_triangle_visitor *visit, void *context);

enum { LS_MAX_PATCHES = 8 };

/* Where a solid touches triangles that face alike and have one material. */
typedef struct ls_patch {
    ls_manifold manifold;
    uint32_t triangle; /* the deepest point's */
    uint32_t material;
} ls_patch;

/* As ls_collide_fn, with A convex and B a surface. Returns the number of patches, each with at least one point. `gap`
 * gets a distance within which no other triangle lies; it may be as little as `margin`. */
typedef uint32_t ls_collide_surface_fn(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                       const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                       float *gap);

#define LS_DECLARE(suffix, id) ls_collide_surface_fn ls_collide_surface_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE

/* NULL if the asset is not of that shape type. Valid while the asset lives. */
const ls_surface *ls_asset_surface(const ls_asset *asset, uint32_t shape_type);
