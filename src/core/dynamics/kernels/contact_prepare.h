/* From a contact's record to its lanes. */
#pragma once
#include "core/dynamics/kernels/contact_lanes.h"

/* Sets the axes and the arms. Returns how far the plane has parted since the manifold was found. */
LS_KERNEL lane3 place_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    lane_frame base, rider;
    void *records[LS_LANES];
    lane row[8];
    gather_body_frames(work, batch->body_slots[0], &base);
    gather_body_frames(work, batch->body_slots[1], &rider);
    point_at(records, work->contacts, sizeof(ls_contact_record), batch->slots);
    const lane_mat3 base_axes = lane_mat3_from_quat(base.rotation);
    const lane3 offset = frame_offset(&rider, &base);
    const lane_ride ride = gather_rides((const void *const *)records, base_axes, base.rotation, offset, rider.rotation);

    gather_contact_row(work, batch, offsetof(ls_contact_record, normal), row);
    const lane_mat3 local = lane_mat3_around(lane3_at(row));
    const lane3 center = lane3_at(row + 4), arm = lane_mat3_apply(base_axes, center);
    contact->friction = row[3];
    contact->bounces = mask_bits(lane_greater(row[7], lane_of(0.0f)));
    contact->axes.x = lane_mat3_apply(base_axes, local.x);
    contact->axes.y = lane_mat3_apply(base_axes, local.y);
    contact->axes.z = lane_mat3_apply(base_axes, local.z);
    contact->arms[0] = lane3_add(arm, lane3_sub(offset, lane_mat3_apply(base_axes, base.center)));
    contact->arms[1] = lane3_sub(arm, lane_quat_rotate(rider.rotation, rider.center));
    return plane_part(&local, twist_of(velocity_at(twist_of(ride.shift, ride.turn), center), ride.turn));
}

/* How the relative velocity at the centre answers a unit impulse there. */
LS_KERNEL lane_twist answer_to_push(const contact_lanes *contact, lane3 mobility, lane3 direction)
{
    const lane3 spin_a = lane_sym3_apply(contact->inverse_inertias[0], lane3_cross(contact->arms[0], direction));
    const lane3 spin_b = lane_sym3_apply(contact->inverse_inertias[1], lane3_cross(contact->arms[1], direction));
    const lane3 swing = lane3_add(lane3_cross(spin_a, contact->arms[0]), lane3_cross(spin_b, contact->arms[1]));
    return twist_of(lane3_add(swing, lane3_mul(direction, mobility)), lane3_add(spin_a, spin_b));
}

LS_KERNEL lane3 answer_to_torque(const contact_lanes *contact, lane3 axis)
{
    return lane3_add(lane_sym3_apply(contact->inverse_inertias[0], axis),
                     lane_sym3_apply(contact->inverse_inertias[1], axis));
}

/* From how friction's speeds answer an impulse along each tangent, and the twist a torque. */
LS_KERNEL void weigh_friction(contact_lanes *contact, lane3 u, lane3 v, lane twist)
{
    contact->twist_mass = lane_inverse(twist);
    contact->twist_to_u = u.z;
    contact->twist_to_v = v.z;
    /* Inverted by elimination, as a determinant would overflow for the lightest and heaviest bodies. */
    const lane mass_u = lane_inverse(u.x), lean = u.y * mass_u;
    contact->grip_vv = lane_inverse(lane_max(v.y - lean * u.y, 1e-5f * v.y));
    contact->grip_uv = -lean * contact->grip_vv;
    contact->grip_uu = mass_u - lean * contact->grip_uv;
    contact->slip_mass = lane_inverse(lane_max(u.x, v.y) + lane_abs(u.y));
}

/* Sets friction's masses and coupling. Returns how the plane's speeds answer its impulses. */
LS_KERNEL lane_sym3 weigh_contacts(contact_lanes *contact, lane3 mobility)
{
    const lane_mat3 *axes = &contact->axes;
    const lane3 normal = plane_part(axes, answer_to_push(contact, mobility, axes->x));
    const lane3 tilt_u = answer_to_torque(contact, lane3_neg(axes->z)), tilt_v = answer_to_torque(contact, axes->y);
    const lane_sym3 plane = {normal.x, -lane3_dot(tilt_u, axes->z), lane3_dot(tilt_v, axes->y), normal.y,
                             normal.z, lane3_dot(tilt_u, axes->y)};

    /* The answers are symmetric, so those to friction's impulses give its answers to the plane's. */
    const lane_twist along_u = answer_to_push(contact, mobility, axes->y),
                     along_v = answer_to_push(contact, mobility, axes->z);
    const lane3 twisted = answer_to_torque(contact, axes->x);
    const lane twist_to_normal =
        lane3_dot(lane_sym3_apply(contact->inverse_inertias[0], axes->x), lane3_cross(contact->arms[0], axes->x)) +
        lane3_dot(lane_sym3_apply(contact->inverse_inertias[1], axes->x), lane3_cross(contact->arms[1], axes->x));
    contact->coupling.x = plane_part(axes, along_u);
    contact->coupling.y = plane_part(axes, along_v);
    contact->coupling.z = lane3_of(twist_to_normal, lane3_dot(tilt_u, axes->x), lane3_dot(tilt_v, axes->x));

    weigh_friction(contact, friction_part(axes, along_u), friction_part(axes, along_v), lane3_dot(twisted, axes->x));
    return plane;
}

/* The points before it have their places. */
LS_KERNEL void weigh_point(contact_lanes *contact, uint32_t i, lane_sym3 plane, lane_mask present)
{
    point_lanes *point = &contact->points[i];
    const lane3 response = lane_sym3_apply(plane, lane3_of(lane_of(1.0f), point->u, point->v));
    point->mass = lane_select(present, lane_inverse(at_point(point, response)), lane_of(0.0f));
    for (uint32_t k = 0; k < i; ++k) point->reliefs[k] = point->mass * at_point(&contact->points[k], response);
}

LS_KERNEL void weigh_rolling(contact_lanes *contact)
{
    const lane_sym3 *response = &contact->response;
    contact->rolling_mass = lane_inverse(lane_max(response->yy, response->zz) + lane_abs(response->yz));
}

/* Returns the sum of the two bodies' mobilities. */
LS_KERNEL lane3 load_masses(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    const lane_mass masses[2] = {gather_masses(work, batch->nodes[0]), gather_masses(work, batch->nodes[1])};
    uint32_t locked = 0;
    LS_UNROLL for (int side = 0; side < 2; ++side)
    {
        const lane3 mobility = masses[side].mobility;
        contact->inverse_masses[side] = masses[side].inverse_mass;
        contact->inverse_inertias[side] = masses[side].inverse_inertia;
        locked |=
            mask_bits(lane_less(lane_min(lane_min(mobility.x, mobility.y), mobility.z), masses[side].inverse_mass));
    }
    contact->locked = locked;
    if (locked) {
        contact->mobilities[0] = masses[0].mobility;
        contact->mobilities[1] = masses[1].mobility;
    }
    return lane3_add(cautious_mobility(&masses[0]), cautious_mobility(&masses[1]));
}

/* Returns the rolling impulse, to warm start with. For a lane that is not special, all this comes to nothing. */
LS_KERNEL lane3 prepare_special(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact,
                                const lane row[8])
{
    float along_u[LS_LANES], along_v[LS_LANES];
    for (int i = 0; i < LS_LANES; ++i) {
        const bool special = work->contacts[batch->slots[i]].flags & LS_CONTACT_SPECIAL;
        along_u[i] = special ? work->drifts[batch->slots[i] - work->first_awake_contact].u : 0.0f;
        along_v[i] = special ? work->drifts[batch->slots[i] - work->first_awake_contact].v : 0.0f;
    }
    contact->drift_u = lane_load(along_u);
    contact->drift_v = lane_load(along_v);
    contact->static_friction = lane_max(row[0], contact->friction);
    contact->rolling_resistance = row[1];
    weigh_rolling(contact);
    contact->rolling_u = row[2] * work->constants->from_record;
    contact->rolling_v = row[3] * work->constants->from_record;
    return lane3_of(lane_of(0.0f), -contact->rolling_v, contact->rolling_u);
}

/* Also warm starts, so batches must be prepared in the order in which they are solved. */
LS_KERNEL void prepare_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    float counts[LS_LANES];
    uint32_t flags = 0;
    LS_EACH_LANE (i) {
        counts[i] = (float)work->contacts[batch->slots[i]].point_count;
        flags |= work->contacts[batch->slots[i]].flags;
    }
    contact->special = flags & LS_CONTACT_SPECIAL;
    const lane3 parted = place_contacts(work, batch, contact);
    const lane_sym3 plane = weigh_contacts(contact, load_masses(work, batch, contact));
    if (contact->special | contact->bounces) contact->response = plane;

    lane depths[8], places[8], impulses[8];
    gather_contact_row(work, batch, offsetof(ls_contact_record, static_friction), depths);
    gather_contact_row(work, batch, offsetof(ls_contact_record, point_u), places);
    gather_contact_row(work, batch, offsetof(ls_contact_record, normal_impulse), impulses);
    lane3 warm = contact->special ? prepare_special(work, batch, contact, depths) : lane3_zero();
    for (uint32_t i = 0; i < batch->point_count; ++i) {
        point_lanes *point = &contact->points[i];
        const lane_mask present = lane_less(lane_of((float)i), lane_load(counts));
        point->u = places[i];
        point->v = places[LS_MAX_POINTS + i];
        weigh_point(contact, i, plane, present);
        point->separation = point->starting_separation = depths[LS_MAX_POINTS + i] + at_point(point, parted);
        point->impulse = impulses[i] * work->constants->from_record;
        point->step_impulse = lane_of(0.0f);
        point->distance = lane_sqrt(point->u * point->u + point->v * point->v);
        warm = add_at_point(point, warm, point->impulse);
    }
    contact->friction_impulse = lane3_scale(lane3_at(impulses + LS_MAX_POINTS), lane_of(work->constants->from_record));

    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    apply_contact_impulse(
        work, batch, contact, velocities,
        with_friction(&contact->axes, plane_impulse(&contact->axes, warm), contact->friction_impulse));
}
