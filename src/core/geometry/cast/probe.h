/* One ray, point or convex solid of a query, against one geometry of any type. */
#pragma once
#include "core/geometry/cast/piece.h"
#include "core/geometry/cast/ray.h"

#include <lockstep/query.h>

/* In the query's frame: the world's axes, about the query's position. */
typedef struct ls_probe {
    uint32_t kind, flags; /* as in ls_query */
    ls_vec3 direction;    /* of a ray or a sweep; unit */
    float length;         /* of the travel, or else the greatest distance */
    ls_geometry geometry;
    ls_piece piece; /* of that geometry; a ray has none */
    ls_pose pose;
} ls_probe;

/* As in ls_hit. */
typedef struct ls_finding {
    float distance, depth;
    ls_vec3 point, normal;
    uint32_t triangle, material;
    bool started_inside;
} ls_finding;

typedef struct ls_finder ls_finder;

struct ls_finder {
    /* May lower `limit`. Unless `wants_all`, it may be told of a triangle twice. */
    void (*found)(ls_finder *finder, const ls_finding *finding);
    float limit; /* what is farther need not be reported; it changes no bit of what is */
    bool wants_all;
};

/* A limit that ends the search. */
#define LS_FIND_NO_MORE (-FLT_MAX)

void ls_probe_geometry(const ls_probe *probe, const ls_geometry *geometry, const ls_pose *pose, ls_finder *finder);
/* One triangle in the query's frame. Not for contacts. What it finds does not depend on the finder's limit. */
void ls_probe_triangle(const ls_probe *probe, const ls_triangle *triangle, bool is_two_sided, ls_finder *finder);
