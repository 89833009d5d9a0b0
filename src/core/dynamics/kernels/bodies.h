/* Integration. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"

typedef struct body_lanes {
    lane_twist gain; /* from gravity and forces, in a substep */
    lane linear_decay, angular_decay;
    lane max_speed, max_angular_speed;
    lane_twist unconstrained; /* the velocity before this substep's constraints */
} body_lanes;

LS_KERNEL void nodes_of_batch(uint32_t batch, uint32_t nodes[LS_LANES])
{
    LS_EACH_LANE (i) nodes[i] = batch * LS_LANES + (uint32_t)i + 1;
}

/* The change in a step of a free body's spin, along its principal axes. This is one Newton step of the implicit
 * midpoint rule on Euler's equations, scaled to keep the energy, which that step alone would not at high speeds. */
LS_KERNEL lane3 gyroscopic_change(lane3 spin, lane3 inertia, lane3 inverse, float step)
{
    const lane3 ratio =
        lane3_scale(lane3_mul(lane3_of(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y), inverse),
                    lane_of(step));
    const lane3 explicit_change = lane3_mul(ratio, lane3_of(spin.y * spin.z, spin.z * spin.x, spin.x * spin.y));
    const lane3 half = lane3_scale(ratio, lane_of(-0.5f));
    const lane one = lane_of(1.0f);
    const lane3 row_x = lane3_of(one, half.x * spin.z, half.x * spin.y);
    const lane3 row_y = lane3_of(half.y * spin.z, one, half.y * spin.x);
    const lane3 row_z = lane3_of(half.z * spin.y, half.z * spin.x, one);
    const lane_mat3 adjugate = {lane3_cross(row_y, row_z), lane3_cross(row_z, row_x), lane3_cross(row_x, row_y)};
    const lane determinant = lane_max(lane3_dot(row_x, adjugate.x), lane_of(0.25f));
    const lane3 after = lane3_add_scaled(spin, lane_mat3_apply(adjugate, explicit_change), 1.0f / determinant);

    const lane3 weights = lane3_scale(inertia, lane_min(lane_min(inverse.x, inverse.y), inverse.z));
    const lane energy = lane3_dot(weights, lane3_mul(spin, spin)), gained = lane3_dot(weights, lane3_mul(after, after));
    const lane least = lane_of(LS_TINY);
    return lane3_sub(lane3_scale(after, lane_sqrt(lane_max(energy, least) / lane_max(gained, least))), spin);
}

/* Tension in its joints straightens a body as a torsion spring would (geometric stiffness; Andrews, Teichmann and Kry,
 * 2017). A light link under a heavy load would swing faster than a substep can follow, and gain energy without end, so
 * it is given at least the inertia that keeps that swing slow enough. Bending multiplies it too: see joint_bracing.h.
 */
LS_KERNEL lane3 steadied_inertia(const ls_solver_work *work, const uint32_t nodes[LS_LANES], lane3 inertia,
                                 lane substep)
{
    const lane3 sums = gather_velocities(work, nodes).linear;
    const lane least = substep * lane_stored(sums.x);
    return lane3_max(lane3_scale(inertia, lane_max(sums.y, lane_of(1.0f))), lane3_of(least, least, least));
}

LS_KERNEL lane_twist limit_to_caps(lane_twist velocity, const body_lanes *lanes)
{
    return twist_of(limit_lengths(velocity.linear, lanes->max_speed),
                    limit_lengths(velocity.angular, lanes->max_angular_speed));
}

LS_KERNEL void load_bodies(const ls_solver_work *work, uint32_t batch, body_lanes *lanes)
{
    const ls_step_constants *constants = work->constants;
    const uint32_t *slots = work->node_slots + (size_t)batch * LS_LANES;
    uint32_t nodes[LS_LANES];
    nodes_of_batch(batch, nodes);
    lane pose[8], speeds[8], loads[8], tensor[8], options[8];
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, rotation), pose);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, velocity), speeds);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, force), loads);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, inertia_rotation), tensor);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, options), options);

    const lane_mask dynamic = lane_greater(pose[7], lane_of(0.0f));
    const lane inverse_mass = lane_inverse(pose[7]),
               substep = lane_select(dynamic, lane_of(constants->substep), lane_of(0.0f));
    const lane3 inertia = steadied_inertia(work, nodes, lane3_at(tensor + 4), substep);
    const lane3 inverse = lane3_of(lane_inverse(inertia.x), lane_inverse(inertia.y), lane_inverse(inertia.z));
    const lane_mat3 axes = lane_mat3_from_quat(lane_quat_mul(lane_quat_at(pose), lane_quat_at(tensor)));
    const lane one = lane_of(1.0f);
    const lane3 sliding = lane3_select(dynamic, free_axes(&options[4], LS_BODY_LOCK_X), lane3_of(one, one, one));
    const lane3 turning = lane3_select(dynamic, free_axes(&options[4], LS_BODY_LOCK_TURN_X), lane3_of(one, one, one));
    const lane_sym3 world = lane_sym3_locked(lane_sym3_from_axes(axes, inverse), turning);
    lanes->max_speed = lane_min(options[1], lane_of(constants->tuning.max_speed));
    lanes->max_angular_speed = lane_min(options[2], lane_of(constants->tuning.max_angular_speed));

    const lane3 gravity = lane3_scale(lane3_spread(constants->tuning.gravity), options[0]);
    const lane3 acceleration = lane3_mul(lane3_add_scaled(gravity, lane3_at(loads), inverse_mass), sliding);
    lanes->gain = limit_velocity(
        twist_of(lane3_scale(acceleration, substep), lane3_scale(lane_sym3_apply(world, lane3_at(loads + 4)), substep)),
        &constants->tuning);
    lanes->linear_decay = 1.0f / (1.0f + substep * loads[3]);
    lanes->angular_decay = 1.0f / (1.0f + substep * loads[7]);

    lane_twist velocity =
        limit_to_caps(twist_of(lane3_mul(lane3_at(speeds), sliding), lane3_mul(lane3_at(speeds + 4), turning)), lanes);
    const lane3 spin = lane_mat3_apply_transposed(axes, velocity.angular);
    const lane3 precession = lane_mat3_apply(axes, gyroscopic_change(spin, inertia, inverse, constants->step));
    velocity.angular = lane3_add_scaled(velocity.angular, precession, turning.x * turning.y * turning.z);
    lanes->unconstrained = velocity;

    scatter_velocities(work, nodes, velocity);
    const lane zero = lane_of(0.0f);
    const lane unmoved[8] = {zero, zero, zero, lane_of(1.0f), zero, zero, zero, zero};
    lane mass[8] = {inverse_mass, world.xx, world.yy, world.zz, world.xy, world.xz, world.yz, zero};
    memcpy(&mass[7], &options[4], sizeof(lane));
    scatter_items(work->nodes, sizeof(ls_node), nodes, offsetof(ls_node, turn), unmoved);
    scatter_items(work->masses, sizeof(ls_node_mass), nodes, 0, mass);
}

/* Adds the forces, and warm starts: applying every constraint's last impulse again is the same as repeating, at each
 * body, the change that they made together. That saves a pass over the constraints in each substep. */
LS_KERNEL void advance_bodies(const ls_solver_work *work, uint32_t batch, body_lanes *lanes)
{
    uint32_t nodes[LS_LANES];
    nodes_of_batch(batch, nodes);
    const lane_twist velocity = gather_velocities(work, nodes), before = lanes->unconstrained;
    const lane_twist pushed =
        twist_of(lane3_scale(lane3_add(velocity.linear, lanes->gain.linear), lanes->linear_decay),
                 lane3_scale(lane3_add(velocity.angular, lanes->gain.angular), lanes->angular_decay));
    lanes->unconstrained = pushed;
    scatter_velocities(work, nodes,
                       twist_of(lane3_add(pushed.linear, lane3_sub(velocity.linear, before.linear)),
                                lane3_add(pushed.angular, lane3_sub(velocity.angular, before.angular))));
}

LS_KERNEL void integrate_bodies(const ls_solver_work *work, uint32_t batch, const body_lanes *lanes)
{
    uint32_t nodes[LS_LANES];
    nodes_of_batch(batch, nodes);
    const float substep = work->constants->substep;
    const lane_twist velocity = limit_to_caps(gather_velocities(work, nodes), lanes);
    const lane_motion motion = gather_motions(work, nodes);
    /* Three terms of the series of tan(angle / 2). */
    const lane3 half = lane3_scale(velocity.angular, lane_of(0.5f * substep));
    const lane square = lane3_dot(half, half);
    const lane_quat turn =
        lane_quat_of(lane3_scale(half, 1.0f + square * (1.0f / 3.0f + square * (2.0f / 15.0f))), lane_of(1.0f));
    lane row[8];
    lane_quat_put(row, lane_quat_normalize(lane_quat_mul(turn, motion.turn)));
    lane3_put(row + 4, lane3_add_scaled(motion.shift, velocity.linear, lane_of(substep)));
    row[7] = lane_of(0.0f);
    scatter_items(work->nodes, sizeof(ls_node), nodes, offsetof(ls_node, turn), row);
}

LS_KERNEL void move_origins(const ls_solver_work *work, const uint32_t *slots, uint32_t count, lane3 shift)
{
    float x[LS_LANES], y[LS_LANES], z[LS_LANES];
    lane_store(x, shift.x);
    lane_store(y, shift.y);
    lane_store(z, shift.z);
    for (uint32_t i = 0; i < count; ++i) {
        ls_body_record *body = &work->bodies[slots[i]];
        body->position = position_within_world(position_plus(body->position, vec3_of(x[i], y[i], z[i])));
        body->force = body->torque = vec3_all(0.0f);
        body->simulated = 1;
    }
}

/* Stabilisation takes this share of the velocity, each second, below this many times the sleep speed. */
#define LS_STABILIZING_DAMPING 20.0f
#define LS_STABILIZING_RANGE 6.0f

/* Lanes past `count` repeat the last body without its constraints, so what they write is dropped. */
LS_KERNEL void scatter_members(const ls_solver_work *work, const uint32_t *slots, uint32_t count, size_t offset,
                               const lane row[8])
{
    ls_body_record discarded;
    void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = (uint32_t)i < count ? &work->bodies[slots[i]] : &discarded;
    lane_scatter(rows, offset, row);
}

LS_KERNEL void store_activity(const ls_solver_work *work, const uint32_t *slots, uint32_t count, lane_twist before,
                              lane_twist after)
{
    const lane rate = lane_of((float)work->constants->tuning.rate);
    lane row[8];
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, acceleration), row);
    lane3_put(row, lane3_stored(lane3_scale(lane3_sub(after.linear, before.linear), rate)));
    lane3_put(row + 4, lane3_stored(lane3_scale(lane3_sub(after.angular, before.angular), rate)));
    row[3] = lane_stored(lane_max(row[3] - work->constants->step, lane_of(0.0f)));
    scatter_members(work, slots, count, offsetof(ls_body_record, acceleration), row);
}

LS_KERNEL void store_bodies(const ls_solver_work *work, uint32_t batch, const body_lanes *lanes)
{
    const ls_step_constants *constants = work->constants;
    const uint32_t *slots = work->node_slots + (size_t)batch * LS_LANES;
    const uint32_t count = u32_min(work->member_count - batch * LS_LANES, LS_LANES);
    uint32_t nodes[LS_LANES];
    nodes_of_batch(batch, nodes);
    const lane_twist solved = gather_velocities(work, nodes);
    lane_twist velocity = limit_to_caps(solved, lanes);
    const lane_motion motion = gather_motions(work, nodes);
    lane pose[8], speeds[8], options[8];
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, options), options);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, rotation), pose);
    gather_items(work->bodies, sizeof(ls_body_record), slots, offsetof(ls_body_record, velocity), speeds);

    const lane_quat rotation = lane_quat_at(pose);
    const lane3 center = lane_quat_rotate(rotation, lane3_at(pose + 4));
    move_origins(work, slots, count, lane3_sub(motion.shift, lane_quat_displace(motion.turn, center)));
    lane_quat_put(pose, lane_quat_stored(lane_quat_normalize(lane_quat_mul(motion.turn, rotation))));

    /* A body that is being pushed out of an overlap moves with no velocity, and must not sleep either. */
    const lane reach = speeds[7], rate = lane_of((float)constants->tuning.rate);
    const lane speed = lane3_length(velocity.linear) + lane3_length(velocity.angular) * reach;
    const lane travel = lane3_length(motion.shift) + 2.0f * lane3_length(lane_quat_vector(motion.turn)) * reach;
    const lane zero = lane_of(0.0f);
    const lane slow = lane_select(lane_less(options[3], zero), lane_of(constants->tuning.sleep_speed), options[3]);
    const lane_mask resting = lane_less(lane_max(speed, 0.5f * travel * rate), constants->tuning.sleep ? slow : zero);
    speeds[3] = lane_select(resting, speeds[3] + constants->step, lane_of(0.0f));
    const lane_mask borne = lane_greater(lane3_length(lane3_sub(solved.linear, lanes->unconstrained.linear)), zero);
    const lane damping =
        (1.0f - unless_flag(&options[4], LS_BODY_STABILIZE)) * (LS_STABILIZING_DAMPING * constants->step);
    const lane kept =
        1.0f / (1.0f + lane_select(mask_and(borne, lane_less(speed, LS_STABILIZING_RANGE * slow)), damping, zero));
    velocity = twist_of(lane3_scale(velocity.linear, kept), lane3_scale(velocity.angular, kept));
    store_activity(work, slots, count, twist_at(speeds), velocity);
    lane3_put(speeds, lane3_stored(velocity.linear));
    lane3_put(speeds + 4, lane3_stored(velocity.angular));
    scatter_members(work, slots, count, offsetof(ls_body_record, rotation), pose);
    scatter_members(work, slots, count, offsetof(ls_body_record, velocity), speeds);
}
