/* A joint's degrees of freedom, and how impulses cross them. Nothing here depends on the width of a lane. */
#pragma once
#include "modules/articulation/spatial.h"

/* A coupling pushes its second body, and the first the other way, along its three axes and then about them. */
enum { LS_COORDINATES = 6, LS_PADDED_COORDINATES = 8 /* which fill whole lanes */ };

/* One degree of freedom, as the articulated-body algorithm leaves it. */
typedef struct ls_freedom {
    ls_vec3 axis;
    bool slides;
    float inverse_inertia;                 /* of all that it moves, with the freedoms before and beyond it free */
    ls_spatial share;                      /* what a unit impulse along it takes out of the impulse that is passed on */
    float impulse;                         /* what has reached it since the velocities were last found */
    float leverage[LS_PADDED_COORDINATES]; /* what would reach it of each unit impulse of the coupling at hand */
} ls_freedom;

/* Passes an impulse about the pivot through a freedom that gives `own` of its own. Returns what reached it. */
LS_KERNEL float pass_through(const ls_freedom *freedom, ls_spatial *impulse, float own)
{
    const float reached = own + vec3_dot(freedom->axis, freedom->slides ? impulse->linear : impulse->angular);
    *impulse = spatial_sub(*impulse, spatial_scale(freedom->share, reached));
    return reached;
}

/* The way back: adds the freedom's own change of velocity, which it returns, to the one that comes from inward. */
LS_KERNEL ls_vec3 pass_back(const ls_freedom *freedom, ls_spatial *change)
{
    const ls_vec3 more =
        vec3_scale(freedom->axis, freedom->impulse * freedom->inverse_inertia - spatial_dot(freedom->share, *change));
    if (freedom->slides)
        change->linear = vec3_add(change->linear, more);
    else
        change->angular = vec3_add(change->angular, more);
    return more;
}

/* A coupling's unit impulses as they pass inward: the three linear parts of each, and then the angular. */
typedef struct ls_unit_impulses {
    float parts[6][LS_PADDED_COORDINATES];
} ls_unit_impulses;

/* Passes them through a joint and on by `span`, as pass_through would. Adds the joint's share to an ls_tree_answer's
 * sums. */
void ls_cross_joint(ls_freedom *freedoms, uint32_t count, ls_vec3 span, ls_unit_impulses *units,
                    float response[LS_COORDINATES][LS_PADDED_COORDINATES], float speeds[LS_PADDED_COORDINATES]);
