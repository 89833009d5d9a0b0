/* A solid in its own frame. Nothing in this folder knows about worlds. */
#pragma once
#include "core/base/vector.h"

#include <lockstep/shape.h>

/* Metres: the range of a radius or half extent, and the farthest that a hull's point may lie from its origin. */
#define LS_MIN_SHAPE_SIZE 1e-4f
#define LS_MAX_SHAPE_SIZE 1e4f

typedef struct ls_hull ls_hull;
typedef struct ls_surface ls_surface;         /* a mesh, a solid mesh or a height field */
typedef struct ls_height_tile ls_height_tile; /* an edited patch of a height field */

typedef struct ls_geometry {
    uint32_t type;        /* LS_SHAPE_* */
    float radius;         /* sphere, capsule, cylinder and cone; otherwise 0 */
    ls_vec3 half_extents; /* box; (0, half height, 0) for a capsule, cylinder or cone; otherwise 0 */
    ls_vec3 scale;        /* of a hull or a surface, along its own axes; any part may be negative */
    const ls_hull *hull;
    const ls_surface *surface;
    const ls_height_tile *tiles; /* laid over a height field, by rising number */
    uint32_t tile_count;
    uint32_t scaled; /* 0 if `scale` is to be ignored */
} ls_geometry;

typedef struct ls_box {
    ls_vec3 lower, upper;
} ls_box;

LS_KERNEL ls_box box_empty(void)
{
    const ls_box box = {vec3_all(FLT_MAX), vec3_all(-FLT_MAX)};
    return box;
}

LS_KERNEL ls_box box_between(ls_vec3 a, ls_vec3 b)
{
    const ls_box box = {vec3_min(a, b), vec3_max(a, b)};
    return box;
}

LS_KERNEL ls_box box_joined(ls_box a, ls_box b)
{
    const ls_box box = {vec3_min(a.lower, b.lower), vec3_max(a.upper, b.upper)};
    return box;
}

LS_KERNEL ls_box box_widened(ls_box box, ls_vec3 by)
{
    const ls_box wider = {vec3_sub(box.lower, by), vec3_add(box.upper, by)};
    return wider;
}

LS_KERNEL ls_box box_grown(ls_box box, float margin)
{
    return box_widened(box, vec3_all(margin));
}

LS_KERNEL ls_box triangle_bounds(const ls_vec3 corners[3])
{
    return box_joined(box_between(corners[0], corners[1]), box_between(corners[2], corners[2]));
}

LS_KERNEL ls_vec3 geometry_scale(const ls_geometry *geometry)
{
    return geometry->scaled ? geometry->scale : vec3_all(1.0f);
}

/* Whether a scale turns a solid inside out. */
LS_KERNEL bool scale_mirrors(ls_vec3 scale)
{
    return ((scale.x < 0.0f) != (scale.y < 0.0f)) != (scale.z < 0.0f);
}

/* How far its surface lies outside its core: the radius of a sphere or capsule, and 0 for the rest. */
LS_KERNEL float geometry_skin(const ls_geometry *geometry)
{
    return geometry->type <= LS_SHAPE_CAPSULE ? geometry->radius : 0.0f;
}

LS_KERNEL bool type_is_curved(uint32_t type)
{
    return type == LS_SHAPE_CYLINDER || type == LS_SHAPE_CONE;
}

/* The share of a solid's size by which rounding in a rotation can move one of its points. */
#define LS_TURNING_ERROR 1e-6f

/* How far a turned sphere, capsule or box reaches along each axis. */
LS_KERNEL ls_vec3 primitive_extents(const ls_geometry *geometry, ls_quat rotation)
{
    const ls_mat3 axes = mat3_from_quat(rotation);
    const ls_vec3 half = geometry->half_extents;
    const ls_mat3 sizes = {vec3_abs(axes.x), vec3_abs(axes.y), vec3_abs(axes.z)};
    const float slack = LS_TURNING_ERROR * (half.x + half.y + half.z + geometry->radius);
    return vec3_add(mat3_apply(sizes, half), vec3_all(geometry->radius + slack));
}

/* The bounds of the turned solid, about its origin. Not for planes. */
ls_box ls_geometry_bounds(const ls_geometry *geometry, ls_quat rotation);

/* The distance from its origin to its farthest point, or more for a surface. Not for planes. */
float ls_geometry_reach(const ls_geometry *geometry);

/* NULL if the asset is no hull. Valid while the asset lives. */
const ls_hull *ls_asset_hull(const ls_asset *asset);
