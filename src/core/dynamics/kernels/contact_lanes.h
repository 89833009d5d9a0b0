/* Contacts as the solver holds them.
 *
 * A manifold's points lie in one plane, so all that they see of the two bodies is three numbers: the speed of parting
 * at the centre, and how that changes along each tangent. Those are the "plane" coordinates here, in which a point at
 * (u, v) is the row (1, u, v) and costs a few operations. Friction has three more: two tangents and the twist. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"

typedef struct point_lanes {
    lane u, v;
    lane mass; /* 0 for a point that the manifold lacks */
    lane separation, starting_separation;
    lane impulse, step_impulse;
    lane distance; /* from the centre */
    /* How much less impulse it needs for each unit that an earlier point is given. With these, a point waits for the
     * one before it for only three operations. */
    lane reliefs[LS_MAX_POINTS - 1];
} point_lanes;

/* A large island's lanes are read from memory in every pass, so what is seldom needed is kept apart, at the end. */
typedef struct contact_lanes {
    uint32_t bounces, special, locked; /* whether any lane does, or is, or has a body with a locked axis */
    lane_mat3 axes;                    /* the normal and the tangents */
    lane3 arms[2];                     /* from each centre of mass to the manifold's centre */
    lane inverse_masses[2];
    lane_sym3 inverse_inertias[2];

    lane_mat3 coupling; /* by rows: friction's speeds from the plane's impulses */
    lane3 friction_impulse;
    lane friction, twist_mass, twist_to_u, twist_to_v;
    lane grip_uu, grip_uv, grip_vv; /* the tangents' mass matrix */
    lane slip_mass;                 /* no more than its least eigenvalue */

    point_lanes points[LS_MAX_POINTS];

    lane3 mobilities[2]; /* if locked */
    lane_sym3 response;  /* if it bounces or is special: of the plane's speeds to its impulses */
    /* If special. The rolling impulse is about the tangents. */
    lane static_friction, drift_u, drift_v;
    lane rolling_resistance, rolling_mass, rolling_u, rolling_v;
} contact_lanes;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_POINT(i, batch) LS_UNROLL for (uint32_t i = 0; i < LS_MAX_POINTS; ++i) if (i < (batch)->point_count)

/* Of the rider against the base, at the manifold's centre. */
LS_KERNEL lane_twist relative_twist(const contact_lanes *contact, const lane_twist twists[2])
{
    return twist_of(lane3_sub(velocity_at(twists[1], contact->arms[1]), velocity_at(twists[0], contact->arms[0])),
                    lane3_sub(twists[1].angular, twists[0].angular));
}

LS_KERNEL lane3 plane_part(const lane_mat3 *axes, lane_twist twist)
{
    return lane3_of(lane3_dot(twist.linear, axes->x), -lane3_dot(twist.angular, axes->z),
                    lane3_dot(twist.angular, axes->y));
}

LS_KERNEL lane3 friction_part(const lane_mat3 *axes, lane_twist twist)
{
    return lane3_of(lane3_dot(twist.linear, axes->y), lane3_dot(twist.linear, axes->z),
                    lane3_dot(twist.angular, axes->x));
}

LS_KERNEL lane_twist plane_impulse(const lane_mat3 *axes, lane3 plane)
{
    return twist_of(lane3_scale(axes->x, plane.x),
                    lane3_sub(lane3_scale(axes->y, plane.z), lane3_scale(axes->z, plane.y)));
}

LS_KERNEL lane_twist with_friction(const lane_mat3 *axes, lane_twist impulse, lane3 friction)
{
    return twist_of(lane3_add_scaled(lane3_add_scaled(impulse.linear, axes->y, friction.x), axes->z, friction.y),
                    lane3_add_scaled(impulse.angular, axes->x, friction.z));
}

LS_KERNEL lane at_point(const point_lanes *point, lane3 plane)
{
    return plane.x + point->u * plane.y + point->v * plane.z;
}

LS_KERNEL lane3 add_at_point(const point_lanes *point, lane3 plane, lane impulse)
{
    return lane3_of(plane.x + impulse, plane.y + point->u * impulse, plane.z + point->v * impulse);
}

LS_KERNEL lane_mass contact_mass(const contact_lanes *contact, int side)
{
    const lane inverse = contact->inverse_masses[side];
    lane_mass mass = {inverse, contact->inverse_inertias[side], lane3_of(inverse, inverse, inverse)};
    if (contact->locked) mass.mobility = contact->mobilities[side];
    return mass;
}

LS_KERNEL void apply_contact_impulse(const ls_solver_work *work, const ls_batch *batch, const contact_lanes *contact,
                                     const lane_twist velocities[2], lane_twist impulse)
{
    const lane_mass masses[2] = {contact_mass(contact, 0), contact_mass(contact, 1)};
    push_apart(work, batch, velocities, masses, impulse.linear,
               lane3_add(lane3_cross(contact->arms[0], impulse.linear), impulse.angular),
               lane3_add(lane3_cross(contact->arms[1], impulse.linear), impulse.angular));
}

LS_KERNEL void gather_contact_row(const ls_solver_work *work, const ls_batch *batch, size_t offset, lane row[8])
{
    gather_items(work->contacts, sizeof(ls_contact_record), batch->slots, offset, row);
}
