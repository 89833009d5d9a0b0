/* Solving contacts. */
#pragma once
#include "core/dynamics/kernels/contact_lanes.h"

enum { LS_BOUNCE_ROUNDS = 4 };

/* One pass over a manifold's points. */
typedef struct plane_pass {
    lane3 speeds; /* before it */
    lane3 impulse;
    lane changes[LS_MAX_POINTS];
} plane_pass;

LS_KERNEL void start_pass(plane_pass *pass, lane3 speeds)
{
    pass->speeds = speeds;
    pass->impulse = lane3_zero();
    LS_UNROLL for (uint32_t i = 0; i < LS_MAX_POINTS; ++i) pass->changes[i] = lane_of(0.0f);
}

/* `wanted` is the change of its impulse if the pass had done nothing so far, and the point makes that `share` of the
 * allowance for what it has. Pushes only: the total never goes below zero. */
LS_KERNEL void push_at_point(point_lanes *point, uint32_t index, lane wanted, lane share, plane_pass *pass)
{
    LS_UNROLL for (uint32_t k = 0; k < index; ++k) wanted -= share * point->reliefs[k] * pass->changes[k];
    const lane change = pass->changes[index] = lane_max(wanted, -point->impulse);
    point->impulse += change;
    pass->impulse = add_at_point(point, pass->impulse, change);
}

/* Overlap is a spring. A point that is not yet touching may close its gap within the substep, and no more. */
LS_KERNEL void solve_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    const ls_step_constants *constants = work->constants;
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    plane_pass plane;
    start_pass(&plane, plane_part(&contact->axes, relative_twist(contact, velocities)));

    const lane zero = lane_of(0.0f), one = lane_of(1.0f);
    const lane_mask loose = lane_greater(lane_min(contact->inverse_masses[0], contact->inverse_masses[1]), zero);
    const ls_softness soft = constants->contact, firm = constants->anchored_contact;
    const lane bias_rate = lane_select(loose, lane_of(soft.bias_rate), lane_of(firm.bias_rate));
    const lane soft_scale = lane_select(loose, lane_of(soft.mass_scale), lane_of(firm.mass_scale));
    LS_EACH_POINT (i, batch) {
        point_lanes *point = &contact->points[i];
        const lane separation = point->separation;
        const lane_mask apart = lane_greater(separation, zero);
        const lane bias = lane_select(apart, separation * constants->substep_rate,
                                      lane_max(separation * bias_rate, lane_of(-constants->tuning.max_push_speed)));
        const lane rigid = point->impulse - point->mass * (at_point(point, plane.speeds) + bias);
        const lane share = lane_select(apart, one, soft_scale);
        push_at_point(point, i, rigid * share - point->impulse, share, &plane);
    }
    apply_contact_impulse(work, batch, contact, velocities, plane_impulse(&contact->axes, plane.impulse));
}

/* Returns the impulse (u, v) scaled back to the limit. A limit of zero gives zero, even if the squares underflow. */
LS_KERNEL lane3 within_circle(lane u, lane v, lane limit)
{
    const lane size = lane_sqrt(u * u + v * v);
    const lane scale = lane_select(lane_less(size, limit), lane_of(1.0f), limit / lane_max(size, lane_of(LS_TINY)));
    return lane3_of(u * scale, v * scale, lane_of(0.0f));
}

LS_KERNEL void resist_rolling(contact_lanes *contact, lane load, plane_pass *plane)
{
    const lane3 speeds = lane3_add(plane->speeds, lane_sym3_apply(contact->response, plane->impulse));
    const lane3 total =
        within_circle(contact->rolling_u - contact->rolling_mass * speeds.z,
                      contact->rolling_v + contact->rolling_mass * speeds.y, contact->rolling_resistance * load);
    plane->impulse.y -= total.y - contact->rolling_v;
    plane->impulse.z += total.x - contact->rolling_u;
    contact->rolling_u = total.x;
    contact->rolling_v = total.y;
}

/* Returns the change of the impulse. `speeds` are along the tangents and about the normal. */
LS_KERNEL lane3 solve_friction(contact_lanes *contact, lane3 speeds, lane load, lane twist_load)
{
    const lane3 before = contact->friction_impulse;
    lane twist_limit = contact->friction * twist_load, hold = contact->friction * load;
    if (contact->special) {
        twist_limit += contact->rolling_resistance * load;
        hold = contact->static_friction * load;
        speeds = lane3_of(speeds.x + contact->drift_u, speeds.y + contact->drift_v, speeds.z);
    }
    const lane twist = lane_clamp(before.z - contact->twist_mass * speeds.z, -twist_limit, twist_limit);
    const lane speed_u = speeds.x + contact->twist_to_u * (twist - before.z);
    const lane speed_v = speeds.y + contact->twist_to_v * (twist - before.z);

    lane u = before.x - (contact->grip_uu * speed_u + contact->grip_uv * speed_v);
    lane v = before.y - (contact->grip_uv * speed_u + contact->grip_vv * speed_v);
    const lane_mask slips = lane_greater(u * u + v * v, hold * hold);
    if (mask_any(slips)) {
        /* With one mass for both tangents, the impulse settles exactly against the slip. */
        const lane3 sliding = within_circle(before.x - contact->slip_mass * speed_u,
                                            before.y - contact->slip_mass * speed_v, contact->friction * load);
        u = lane_select(slips, sliding.x, u);
        v = lane_select(slips, sliding.y, v);
    }
    contact->friction_impulse = lane3_of(u, v, twist);
    return lane3_sub(contact->friction_impulse, before);
}

LS_KERNEL lane_twist gather_displacements(const ls_solver_work *work, const uint32_t nodes[LS_LANES])
{
    const lane_motion motion = gather_motions(work, nodes);
    return twist_of(motion.shift, lane3_scale(lane_quat_vector(motion.turn), lane_of(2.0f)));
}

/* After the bodies have moved: takes back the speed that the springs gave, and solves friction. */
LS_KERNEL void relax_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    const lane_twist moved[2] = {gather_displacements(work, batch->nodes[0]),
                                 gather_displacements(work, batch->nodes[1])};
    const lane3 parting = plane_part(&contact->axes, relative_twist(contact, moved));
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    const lane_twist relative = relative_twist(contact, velocities);
    plane_pass plane;
    start_pass(&plane, plane_part(&contact->axes, relative));

    lane load = lane_of(0.0f), twist_load = load;
    LS_EACH_POINT (i, batch) {
        point_lanes *point = &contact->points[i];
        point->separation = point->starting_separation + at_point(point, parting);
        const lane gap = lane_max(point->separation, lane_of(0.0f));
        const lane speed = at_point(point, plane.speeds) + gap * work->constants->substep_rate;
        push_at_point(point, i, -(point->mass * speed), lane_of(1.0f), &plane);
        point->step_impulse += point->impulse;
        load += point->impulse;
        twist_load += point->impulse * point->distance;
    }
    if (contact->special) resist_rolling(contact, load, &plane);
    /* The rider has moved on over the base, to where a turning base has another velocity; without this, whatever rests
     * on a turntable would spiral off it. The middle of this substep is right, as the warm start carries it on by one.
     */
    const lane3 travel = lane3_add_scaled(lane3_sub(moved[1].linear, moved[0].linear),
                                          lane3_sub(velocities[1].linear, velocities[0].linear),
                                          lane_of(-0.5f * work->constants->substep));
    const lane_twist rubbing =
        twist_of(lane3_sub(relative.linear, lane3_cross(velocities[0].angular, travel)), relative.angular);
    const lane3 slip =
        lane3_add(friction_part(&contact->axes, rubbing), lane_mat3_apply_transposed(contact->coupling, plane.impulse));
    const lane3 friction = solve_friction(contact, slip, load, twist_load);
    apply_contact_impulse(work, batch, contact, velocities,
                          with_friction(&contact->axes, plane_impulse(&contact->axes, plane.impulse), friction));
}

LS_KERNEL lane_twist gather_starting_velocities(const ls_solver_work *work, const uint32_t slots[LS_LANES])
{
    lane row[8];
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, velocity), row);
    return limit_velocity(twist_at(row), &work->constants->tuning);
}

/* Points that came in fast and were stopped now leave at their share of that speed. */
LS_KERNEL_ROUTINE void bounce_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    lane row[8];
    gather_contact_row(work, batch, offsetof(ls_contact_record, normal), row);
    const lane restitution = row[7], zero = lane_of(0.0f);
    const lane_twist starting[2] = {gather_starting_velocities(work, batch->body_slots[0]),
                                    gather_starting_velocities(work, batch->body_slots[1])};
    const lane3 approach = plane_part(&contact->axes, relative_twist(contact, starting));
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    const lane3 speeds = plane_part(&contact->axes, relative_twist(contact, velocities));
    lane3 impulse = lane3_zero();

    /* The points of a face must agree, or a flat landing would leave spinning. */
    for (int round = 0; round < LS_BOUNCE_ROUNDS; ++round)
        for (uint32_t i = 0; i < batch->point_count; ++i) {
            point_lanes *point = &contact->points[i];
            const lane before = at_point(point, approach);
            const lane now = at_point(point, lane3_add(speeds, lane_sym3_apply(contact->response, impulse)));
            const lane_mask fast = lane_less(before, lane_of(-work->constants->tuning.restitution_threshold));
            const lane_mask struck = mask_and(lane_greater(restitution, zero), lane_greater(point->step_impulse, zero));
            const lane wanted = lane_max(-(point->mass * (now + restitution * before)), -point->impulse);
            const lane change = lane_select(mask_and(fast, struck), wanted, zero);
            point->impulse += change;
            impulse = add_at_point(point, impulse, change);
        }
    apply_contact_impulse(work, batch, contact, velocities, plane_impulse(&contact->axes, impulse));
}

/* The impulses are stored first, so that a bounce is not repeated by the next step's warm start. */
LS_KERNEL void finish_contacts(const ls_solver_work *work, const ls_batch *batch, contact_lanes *contact)
{
    const lane to_record = lane_of(work->constants->to_record);
    lane row[8], total = lane_of(0.0f);
    for (uint32_t i = 0; i < LS_MAX_POINTS; ++i) row[i] = total;
    for (uint32_t i = 0; i < batch->point_count; ++i) {
        row[i] = lane_stored(contact->points[i].impulse * to_record);
        total += contact->points[i].step_impulse;
    }
    lane3_put(row + LS_MAX_POINTS, lane3_stored(lane3_scale(contact->friction_impulse, to_record)));
    row[7] = lane_stored(total / (float)work->constants->iterations);
    scatter_items(work->contacts, sizeof(ls_contact_record), batch->slots, offsetof(ls_contact_record, normal_impulse),
                  row);
    if (contact->special) {
        float about_u[LS_LANES], about_v[LS_LANES];
        lane_store(about_u, lane_stored(contact->rolling_u * to_record));
        lane_store(about_v, lane_stored(contact->rolling_v * to_record));
        for (uint32_t i = 0; i < batch->count; ++i) {
            work->contacts[batch->slots[i]].rolling_impulse[0] = about_u[i];
            work->contacts[batch->slots[i]].rolling_impulse[1] = about_v[i];
        }
    }
    if (contact->bounces) bounce_contacts(work, batch, contact);
}
