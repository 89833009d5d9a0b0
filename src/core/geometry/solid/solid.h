/* What the rest of the library asks of a solid mesh, beyond its triangles. Points are in the geometry's frame. */
#pragma once
#include "core/geometry/surface.h"

/* Whether the pair is for ls_collide_solid. ls_collide_surface asks this, and passes such pairs on. */
bool ls_solid_takes_pair(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b);
ls_collide_surface_fn ls_collide_solid;

typedef struct ls_way_out {
    ls_vec3 normal;
    float depth;
    uint32_t triangle, material; /* the nearest */
} ls_way_out;

/* Whether the point is inside, and if so the shortest way out. */
bool ls_solid_holds(const ls_geometry *solid, ls_vec3 point, ls_way_out *way);

typedef struct ls_solid_size {
    ls_vec3 middle;  /* of its bounds */
    ls_vec3 core;    /* a point within it */
    float radius;    /* about the middle */
    float thickness; /* on average: that of a plate, or the radius of a rod */
} ls_solid_size;

ls_solid_size ls_solid_size_of(const ls_geometry *solid);
