/* Contacts as the solver holds them.
 *
 * A manifold's points lie in one plane, so all that they see of the two bodies is three numbers: the speed of parting
 * at the centre, and how that changes along each tangent. Those are the "plane" coordinates here, in which a point at
 * (u, v) is the row (1, u, v) and costs a few operations. Friction has three more: two tangents and the twist. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"

typedef struct point_lanes {
    lane u, v;
    lane3 response;  /* of the plane's speeds to a unit impulse here */
    lane mass;       /* 0 for a point that the manifold lacks */
    lane separation; /* when the step began */
    lane impulse;
    lane step_impulse;
    lane distance; /* from the centre */
} point_lanes;

typedef struct contact_lanes {
    lane_mat3 axes; /* the normal and the tangents */
    lane3 arms[2];  /* from each centre of mass to the manifold's centre */
    lane_mass masses[2];
    lane3 parting; /* the plane's displacement so far */
    point_lanes points[LS_MAX_POINTS];

    lane_mat3 coupling; /* by rows: friction's speeds from the plane's impulses */
    lane3 friction_impulse;
    lane friction, twist_mass, twist_to_u, twist_to_v;
    lane grip_uu, grip_uv, grip_vv; /* the tangents' mass matrix */
    lane slip_mass;                 /* no more than its least eigenvalue */
    uint32_t bounces;

    /* Only if some lane's materials are special. */
    uint32_t special;
    lane static_friction, drift_u, drift_v;
    lane rolling_resistance, rolling_mass, rolling_u, rolling_v; /* the impulse is about the tangents */
} contact_lanes;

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

LS_KERNEL void apply_contact_impulse(const ls_solver_work *work, const ls_batch *batch, const contact_lanes *contact,
                                     const lane_twist velocities[2], lane_twist impulse)
{
    push_apart(work, batch, velocities, contact->masses, impulse.linear,
               lane3_add(lane3_cross(contact->arms[0], impulse.linear), impulse.angular),
               lane3_add(lane3_cross(contact->arms[1], impulse.linear), impulse.angular));
}

LS_KERNEL void gather_contact_row(const ls_solver_work *work, const ls_batch *batch, size_t offset, lane row[8])
{
    gather_items(work->contacts, sizeof(ls_contact_record), batch->slots, offset, row);
}
