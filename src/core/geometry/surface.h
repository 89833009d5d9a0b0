/* Meshes and height fields, seen alike as numbered triangles. */
#pragma once
#include "core/geometry/collide.h"

/* In the geometry's frame, scaled, and counter-clockwise from its front. */
typedef struct ls_triangle {
    ls_vec3 corners[3];
    uint32_t number;
    uint8_t material;
    bool has_rim; /* one of its edges is shared with no other; in a height field, those beside holes are not marked */
} ls_triangle;

LS_KERNEL bool geometry_is_surface(const ls_geometry *geometry)
{
    return geometry->type >= LS_SHAPE_MESH;
}

/* A contact gives the triangle and the material of shape B, unless A is of such a type. B is then a solid mesh. */
LS_KERNEL bool type_names_triangles(uint32_t type_a)
{
    return type_a == LS_SHAPE_MESH || type_a == LS_SHAPE_HEIGHT_FIELD;
}

/* Returns false to stop. */
typedef bool ls_triangle_visitor(void *context, const ls_triangle *triangle);

/* Visits at least each triangle that meets the box, which is in the geometry's frame. The order follows from the
 * arguments alone. */
void ls_surface_visit_box(const ls_geometry *surface, ls_box box, ls_triangle_visitor *visit, void *context);

typedef struct ls_leaf ls_leaf; /* a few triangles, as surface/leaf.h lays them out */

/* A box that moves by up to *fraction times `travel`. A ray is a box with no size. */
typedef struct ls_surface_sweep {
    ls_box box;
    ls_vec3 travel;
    const float *fraction; /* `visit` may lower it */
    /* Returns a bit for each triangle that may be met, and writes for each a fraction before which it is not. */
    uint32_t (*screen)(void *context, const ls_leaf *leaf, float *enters);
    bool (*visit)(void *context, const ls_triangle *triangle, float enter); /* returns false to stop */
    void *context;
} ls_surface_sweep;

/* Screens at least each triangle that the box meets, and visits those that pass, roughly the nearest first. */
void ls_surface_visit_sweep(const ls_geometry *surface, const ls_surface_sweep *asked);

enum { LS_MAX_PATCHES = 8 };

/* Where a solid touches triangles that face alike and have one material. */
typedef struct ls_patch {
    ls_manifold manifold;
    uint32_t triangle; /* the deepest point's */
    uint32_t material;
} ls_patch;

/* As ls_collide_fn, with B a surface, and A convex unless B is a solid mesh. Returns the number of patches, each with
 * at least one point. `gap` gets a distance within which no other triangle lies; it may be as little as `margin`. */
typedef uint32_t ls_collide_surface_fn(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                       const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                       float *gap);

#define LS_DECLARE(suffix, id) ls_collide_surface_fn ls_collide_surface_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE

/* NULL if the asset is not of that shape type. Valid while the asset lives. */
const ls_surface *ls_asset_surface(const ls_asset *asset, uint32_t shape_type);
