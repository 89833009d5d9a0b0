/* Rays against single solids and triangles, in closed form. */
#pragma once
#include "core/geometry/surface.h"

typedef struct ls_ray {
    ls_vec3 origin;
    ls_vec3 direction; /* unit */
} ls_ray;

typedef struct ls_ray_entry {
    float distance; /* negative if the ray starts inside */
    ls_vec3 normal; /* outward, and of no particular length; meaningless if the ray starts inside */
} ls_ray_entry;

/* The geometry is convex or a plane, and the ray is in its frame. A ray that starts on the surface and leaves misses.
 */
bool ls_ray_enters(const ls_geometry *geometry, const ls_ray *ray, ls_ray_entry *entry);

/* Looks along the ray, which is the x axis of `axes`. */
typedef struct ls_ray_view {
    ls_vec3 origin;
    ls_mat3 axes;
} ls_ray_view;

static inline ls_ray_view ray_view_of(const ls_ray *ray)
{
    return (ls_ray_view){ray->origin, mat3_around(ray->direction)};
}

/* As ls_surface_sweep's `screen`: passes at least the triangles that the ray crosses. */
uint32_t ls_ray_screen(const ls_ray_view *view, const ls_leaf *leaf, bool from_behind_too, float *enters);

/* The normal faces the ray. No ray slips between triangles that share an edge or a corner. */
bool ls_ray_crosses(const ls_ray_view *view, const ls_triangle *triangle, bool from_behind_too, ls_ray_entry *entry);
