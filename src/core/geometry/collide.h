/* The narrow phase: where two solids touch. */
#pragma once
#include "core/base/backends.h"
#include "core/geometry/geometry.h"

enum { LS_MAX_POINTS = 4 };

typedef struct ls_manifold {
    ls_vec3 normal; /* unit, from A to B */
    uint32_t point_count;
    ls_vec3 points[LS_MAX_POINTS];    /* midway between the surfaces */
    float separations[LS_MAX_POINTS]; /* along the normal; negative in overlap */
    float gap;                        /* with no points: the solids are at least this far apart */
} ls_manifold;

/* Finds the points at which the solids are within `margin` of each other. a->type <= b->type, and at most B is a plane.
 *
 * The poses and the result are in one frame, whose origin the caller puts near the smaller solid.
 * `feature` is the pair's memory from one call to the next: 0 at first, and any value is safe.
 * The result is finite, and the same on every back end but for the sign of zero. */
typedef void ls_collide_fn(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                           float margin, uint32_t *feature, ls_manifold *manifold);

#define LS_DECLARE(suffix, id) ls_collide_fn ls_collide_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE
