/* The points of one manifold, solved together. A link is light in some directions and firm in others, and a solver that
 * takes the points in turn would leave the whole load on the last. */
#pragma once
#include "core/geometry/collide.h"

/* The speed of parting at point i is `speeds[i]` plus the sum of `response[i][k]` times the change of impulse k. */
typedef struct ls_point_problem {
    uint32_t count;
    float response[LS_MAX_POINTS][LS_MAX_POINTS]; /* symmetric and positive definite */
    float speeds[LS_MAX_POINTS];
    float impulses[LS_MAX_POINTS];
} ls_point_problem;

/* Changes the impulses and speeds until none is negative, and a point that pushes does not part. */
void ls_solve_points(ls_point_problem *problem);
