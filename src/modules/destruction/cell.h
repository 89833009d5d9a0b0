/* A convex polyhedron that planes cut down. Its faces are separate polygons, so rounding cannot spoil a topology. */
#pragma once
#include "core/base/memory.h"
#include "core/geometry/hull.h"

typedef struct ls_cell_face {
    ls_vec3 normal;
    float offset;
    uint32_t neighbour; /* what made the cut, or LS_NONE for a face of the hull */
    uint32_t first, count;
} ls_cell_face;

/* All zero but the allocator is an empty one. */
typedef struct ls_cell {
    const ls_allocator *allocator;
    LS_ARRAY(ls_cell_face) faces;
    LS_ARRAY(ls_vec3) corners, spare;
    float reach; /* of its farthest corner from the origin */
} ls_cell;

void ls_cell_free(ls_cell *cell);

/* Each is false when out of memory. The cell becomes the hull, measured from `origin`. */
bool ls_cell_start(ls_cell *cell, const ls_hull *hull, ls_vec3 origin);
/* Keeps what is behind the plane. */
bool ls_cell_cut(ls_cell *cell, ls_vec3 normal, float offset, uint32_t neighbour);

float ls_cell_face_area(const ls_cell *cell, const ls_cell_face *face, ls_vec3 *center);
