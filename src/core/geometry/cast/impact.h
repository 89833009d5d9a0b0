/* The time of impact of two solids that move and turn. */
#pragma once
#include "core/geometry/geometry.h"

/* A shape carried by a body whose centre of mass moves in a line while it turns about that centre at a constant rate.
 */
typedef struct ls_path {
    ls_pose start;        /* the centre of mass, and the body's rotation */
    ls_pose shape;        /* within that frame, so its position is measured from the centre of mass */
    ls_vec3 displacement; /* of the centre, over the whole path */
    ls_vec3 turn;         /* a rotation vector, in the frame that `start` is given in */
} ls_path;

/* The shape's pose after a fraction of the path. */
ls_pose ls_path_pose(const ls_path *path, float fraction);

typedef enum ls_impact_kind {
    LS_IMPACT_NONE,       /* they stay farther apart than the target */
    LS_IMPACT_HIT,        /* at `fraction` they are between `target` and `target + tolerance` apart */
    LS_IMPACT_AT_START,   /* they start no farther apart than `target + tolerance`; `fraction` is 0 */
    LS_IMPACT_UNRESOLVED, /* the iterations ran out: the path is clear up to `fraction`, and unknown beyond */
} ls_impact_kind;

typedef struct ls_impact_query {
    const ls_geometry *a, *b; /* B is of any type; A is convex unless B is a solid mesh */
    ls_path path_a, path_b;   /* in one frame, whose origin is near the pair */
    float target;             /* a separation, which may be slightly negative */
    float tolerance;          /* above 0; rounding sets a floor of about a millionth of the lengths involved */
    float max_fraction;       /* 0 to 1: later impacts are of no interest */
    /* What starts within the target, be it the pair or one triangle, is normally LS_IMPACT_AT_START. With a positive
     * `sink` it is swept all the same, toward a target that much below its starting separation. */
    float sink;
    bool meets_backs; /* a triangle counts wherever A's centre is */
} ls_impact_query;

/* With LS_IMPACT_NONE only `kind` and `fraction`, which is then `max_fraction`, are set. */
typedef struct ls_impact {
    ls_impact_kind kind;
    float fraction;
    float separation;
    ls_vec3 normal;    /* unit, from A to B */
    ls_vec3 point;     /* on B, where it is at `fraction` */
    uint32_t triangle; /* of a surface; otherwise LS_NONE */
    uint32_t material; /* the triangle's; otherwise 0 */
} ls_impact;

/* Never late: before `fraction` the two are nowhere closer than the target. A target deeper than half the solids' inner
 * radii is raised to that, as a thin solid could pass by without reaching it. A triangle counts only if A's centre is
 * in front of it when they meet; of two that are met at once, the lower number wins. */
ls_impact ls_time_of_impact(const ls_impact_query *query);
