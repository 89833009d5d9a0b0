/* Quickhull (Barber, Dobkin and Huhdanpaa, 1996) on grid points. Its tests are exact, so it cannot fail. */
#pragma once
#include "core/geometry/grid.h"
#include "core/geometry/hull.h"

enum { LS_HULL_SLOTS = LS_MAX_HULL_VERTICES + 1 };

typedef struct ls_hull_triangle {
    uint8_t corners[3]; /* slots, counter-clockwise from outside */
    bool seen;          /* by the point being added */
    ls_grid_area area;
    float area_size;
    uint32_t first_outside, farthest; /* points, or LS_NONE */
    float farthest_height;
} ls_hull_triangle;

typedef struct ls_quickhull {
    ls_grid_point vertices[LS_HULL_SLOTS]; /* by slot; only those that a triangle names are in use */
    ls_hull_triangle triangles[LS_MAX_HULL_FACES];
    uint32_t triangle_count;
    uint16_t triangle_at[LS_HULL_SLOTS][LS_HULL_SLOTS]; /* by the two ends of a directed edge in use */
} ls_quickhull;

/* Four points far apart, and how far each lies from the point, line or plane of those before it, in grid steps. */
typedef struct ls_hull_seed {
    uint32_t points[4];
    float length, width, height;
} ls_hull_seed;

ls_hull_seed ls_quickhull_seed(const ls_grid_point *points, uint32_t count);

/* Adds the farthest point until none is more than `tolerance` outside or there are `max_vertices`. The seed's height
 * is above 0. `links` is scratch for `count` items. */
void ls_quickhull_build(ls_quickhull *hull, const ls_grid_point *points, uint32_t count, const ls_hull_seed *seed,
                        float tolerance, uint32_t max_vertices, uint32_t *links);

/* How far the point is above the triangle's plane, in grid steps, with its exact sign. */
static inline float quickhull_height(const ls_quickhull *hull, const ls_hull_triangle *triangle, ls_grid_point point)
{
    return grid_volume(triangle->area, hull->vertices[triangle->corners[0]], point) / triangle->area_size;
}

/* The triangle across the edge that starts at the given corner. */
static inline uint32_t quickhull_neighbour(const ls_quickhull *hull, const ls_hull_triangle *triangle, uint32_t corner)
{
    return hull->triangle_at[triangle->corners[(corner + 1) % 3]][triangle->corners[corner]];
}
