/* Every joint but the plain ball.
 *
 * A joint's locked axes are solved together and exactly. Each row's response is found with the locks before it holding,
 * which is an L D L^T factorisation: a pass goes forward through the locks to find the velocity, and back to find their
 * impulses. In between come the limits, springs and motors, with all the locks holding. So they feel a door's inertia
 * about its hinge rather than about its centre, and do not disturb the locks. */
#pragma once
#include "core/dynamics/kernels/joint_bracing.h"
#include "core/dynamics/kernels/joint_drives.h"

/* Both arms reach to B's anchor, where every row acts. */
LS_KERNEL lane3 torque_on(const joint_lanes *joint, int side, const lane_twist *impulse)
{
    return lane3_add(impulse->angular, lane3_cross(joint->arms[side], impulse->linear));
}

/* The relative velocity that an impulse gives, with nothing holding. */
LS_KERNEL lane_twist free_response(const joint_lanes *joint, const lane_twist *impulse)
{
    const lane3 a = lane_sym3_apply(joint->masses[0].inverse_inertia, torque_on(joint, 0, impulse));
    const lane3 b = lane_sym3_apply(joint->masses[1].inverse_inertia, torque_on(joint, 1, impulse));
    const lane3 swept = lane3_add(lane3_cross(a, joint->arms[0]), lane3_cross(b, joint->arms[1]));
    return twist_of(lane3_add(swept, lane3_mul(impulse->linear, lane3_add(cautious_mobility(&joint->masses[0]),
                                                                          cautious_mobility(&joint->masses[1])))),
                    lane3_add(a, b));
}

/* A guest whose bodies are not free has its own. */
#ifndef LS_FREE_RESPONSE
#define LS_FREE_RESPONSE free_response
#endif

/* What is left of a response while those locks hold, in the lanes that use it. */
LS_KERNEL lane_twist held_response(const framed_lanes *framed, uint32_t locks, lane_twist response, lane_mask used)
{
    LS_EACH_AXIS (axis, locks) {
        const lane_lock *lock = &framed->locks[axis];
        add_response(&response, &lock->row.response,
                     only_where(lock->used, -lock->row.mass * along_axis(&framed->axes, axis, &response)));
    }
    return twist_of(lane3_only_where(used, response.linear), lane3_only_where(used, response.angular));
}

LS_KERNEL void find_row(const joint_lanes *joint, const framed_lanes *framed, uint32_t axis, uint32_t locks,
                        lane_mask used, lane_row *row)
{
    const lane3 direction = framed->axes.directions[axis], zero = lane3_zero();
    const lane_twist unit = axis_is_angular(axis) ? twist_of(zero, direction) : twist_of(direction, zero);
    const lane_twist unheld = LS_FREE_RESPONSE(joint, &unit);
    row->response = held_response(framed, locks, unheld, used);
    /* The floors hold the pivot above its rounding error. The second is for an angle that the bodies' own locks already
     * hold: only rounding tilts its direction toward what is free, which it must not then hold too. */
    lane least = 1e-5f * along_axis(&framed->axes, axis, &unheld);
    if (axis_is_angular(axis)) {
        const lane_sym3 a = joint->masses[0].inverse_inertia, b = joint->masses[1].inverse_inertia;
        least = lane_max(least, 1e-6f * (a.xx + a.yy + a.zz + b.xx + b.yy + b.zz));
    }
    row->mass = only_where(used, lane_inverse(lane_max(along_axis(&framed->axes, axis, &row->response), least)));
}

LS_KERNEL void find_rotation_rows(const joint_lanes *joint, framed_lanes *framed, const lane_quat frames[2])
{
    lane_rotation_drive *drive = &framed->rotation;
    for (int i = 0; i < 3; ++i) {
        const lane_twist unit =
            twist_of(lane3_zero(), lane3_spread(vec3_of((float)(i == 0), (float)(i == 1), (float)(i == 2))));
        drive->responses[i] = held_response(framed, framed->locked, LS_FREE_RESPONSE(joint, &unit), drive->used);
    }
    const lane3 x = drive->responses[0].angular, y = drive->responses[1].angular, z = drive->responses[2].angular;
    /* What the locks took away leaves a rounding error, which must not make the matrix indefinite. */
    const lane_sym3 a = joint->masses[0].inverse_inertia, b = joint->masses[1].inverse_inertia;
    const lane_sym3 mobility = {
        x.x + 1e-6f * (a.xx + b.xx), y.y + 1e-6f * (a.yy + b.yy), z.z + 1e-6f * (a.zz + b.zz), x.y, x.z, y.z};
    drive->mass = factorize(mobility);
    drive->velocity = lane_quat_rotate(frames[0], drive->local_velocity);
    if (drive->has_spring)
        drive->error =
            rotation_vector(lane_quat_mul(frames[1], lane_quat_conjugate(lane_quat_mul(frames[0], drive->target))));
}

/* Measures the axes where the bodies are now, and gives the frames. The warm start applied the rows' impulses as they
 * last lay, so the velocities are corrected to what they would be from here. */
LS_KERNEL_ROUTINE void follow_frames(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint,
                                     framed_lanes *framed, lane_quat frames[2])
{
    lane3 moved[2], last_torques[2];
    lane_twist velocities[2];
    for (int side = 0; side < 2; ++side) {
        const lane_motion motion = gather_motions(work, batch->nodes[side]);
        const lane3 swung = lane_quat_displace(motion.turn, joint->starting_arms[side]);
        last_torques[side] = torque_on(joint, side, &framed->impulse);
        joint->arms[side] = lane3_add(joint->starting_arms[side], swung);
        moved[side] = lane3_add(motion.shift, swung);
        frames[side] = lane_quat_mul(motion.turn, framed->starting_frames[side]);
        velocities[side] = gather_velocities(work, batch->nodes[side]);
    }
    const lane3 gap = lane3_add(joint->starting_error, lane3_sub(moved[1], moved[0]));
    joint->arms[0] = lane3_add(joint->arms[0], gap);
    measure_axes(&framed->axes, framed->locked | framed->driven, frames, gap);

    lane_twist impulse = twist_of(lane3_zero(), lane3_zero());
    LS_EACH_AXIS (axis, framed->locked) add_along_axis(&framed->axes, axis, framed->locks[axis].impulse, &impulse);
    LS_EACH_AXIS (axis, framed->driven)
        add_along_axis(&framed->axes, axis, drive_impulse(&framed->drives[axis]), &impulse);
    impulse.angular =
        lane3_add(impulse.angular, lane3_add(framed->rotation.spring_impulse, framed->rotation.motor_impulse));
    push_apart(work, batch, velocities, joint->masses, lane3_sub(impulse.linear, framed->impulse.linear),
               lane3_sub(torque_on(joint, 0, &impulse), last_torques[0]),
               lane3_sub(torque_on(joint, 1, &impulse), last_torques[1]));
    framed->impulse = impulse;
}

/* The speed that each lock is to have: that of a soft constraint, which gives way by a share of what the joint
 * holds back. That is the work of all its rows, or a door would bounce on its hinge when it meets its limit. */
LS_KERNEL void soften_locks(const ls_step_constants *constants, const joint_lanes *joint, const framed_lanes *framed,
                            const lane_twist *velocity, lane speeds[LS_LOCKABLE_AXES])
{
    const ls_softness usual = constants->joint, rigid = constants->rigid_joint;
    const lane rate = lane_select(framed->rigid, lane_of(rigid.bias_rate), lane_of(usual.bias_rate));
    const lane share = lane_select(framed->rigid, lane_of(rigid.mass_scale), lane_of(usual.mass_scale));
    const lane_twist held_back = LS_FREE_RESPONSE(joint, &framed->impulse);
    const lane_twist unloaded =
        twist_of(lane3_sub(velocity->linear, held_back.linear), lane3_sub(velocity->angular, held_back.angular));
    LS_EACH_AXIS (axis, framed->locked) {
        const lane bias = within_plus_minus(framed->axes.values[axis] * rate, top_speed(constants, axis));
        speeds[axis] = (1.0f - share) * along_axis(&framed->axes, axis, &unloaded) - share * bias;
    }
}

LS_KERNEL_ROUTINE void pass_over_rows(const ls_solver_work *work, const ls_batch *batch, const joint_lanes *joint,
                                      framed_lanes *framed, bool relaxing)
{
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    joint_pass pass = {
        twist_of(anchor_speed(joint, velocities), lane3_sub(velocities[1].angular, velocities[0].angular)),
        twist_of(lane3_zero(), lane3_zero())};
    lane speeds[LS_LOCKABLE_AXES], forward[LS_LOCKABLE_AXES];
    for (uint32_t axis = 0; axis < LS_LOCKABLE_AXES; ++axis) speeds[axis] = forward[axis] = lane_of(0.0f);
    if (!relaxing) soften_locks(work->constants, joint, framed, &pass.velocity, speeds);
    LS_EACH_AXIS (axis, framed->locked) {
        const lane_lock *lock = &framed->locks[axis];
        forward[axis] =
            only_where(lock->used, lock->row.mass * (speeds[axis] - along_axis(&framed->axes, axis, &pass.velocity)));
        add_response(&pass.velocity, &lock->row.response, forward[axis]);
    }

    solve_rotation_drive(&framed->rotation, &pass);
    LS_EACH_AXIS (axis, framed->driven)
        solve_drive(work->constants, &framed->axes, axis, &framed->drives[axis], relaxing, &pass);

    for (uint32_t axis = LS_LOCKABLE_AXES; axis-- > 0;) {
        if (!(framed->locked >> axis & 1)) continue;
        lane_lock *lock = &framed->locks[axis];
        const lane disturbance = lane3_dot(lock->row.response.linear, pass.impulse.linear) +
                                 lane3_dot(lock->row.response.angular, pass.impulse.angular);
        const lane change = only_where(lock->used, forward[axis] - lock->row.mass * disturbance);
        lock->impulse += change;
        add_along_axis(&framed->axes, axis, change, &pass.impulse);
    }
    add_response(&framed->impulse, &pass.impulse, lane_of(1.0f));
    push_apart(work, batch, velocities, joint->masses, pass.impulse.linear, torque_on(joint, 0, &pass.impulse),
               torque_on(joint, 1, &pass.impulse));
}

LS_KERNEL void find_rows(const joint_lanes *joint, framed_lanes *framed, const lane_quat frames[2])
{
    LS_EACH_AXIS (axis, framed->locked)
        find_row(joint, framed, axis, framed->locked & ((1U << axis) - 1), framed->locks[axis].used,
                 &framed->locks[axis].row);
    LS_EACH_AXIS (axis, framed->driven)
        find_row(joint, framed, axis, framed->locked, framed->drives[axis].used, &framed->drives[axis].row);
    if (framed->rotation.has_spring || framed->rotation.has_motor) find_rotation_rows(joint, framed, frames);
}

LS_KERNEL void solve_framed_joints(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint,
                                   framed_lanes *framed)
{
    lane_quat frames[2];
    follow_frames(work, batch, joint, framed, frames);
    find_rows(joint, framed, frames);
    pass_over_rows(work, batch, joint, framed, false);
}

LS_KERNEL_ROUTINE void run_on_framed_joints(const ls_solver_work *work, ls_stage stage, const ls_batch *batch,
                                            joint_lanes *joint)
{
    framed_lanes *framed = (framed_lanes *)work->framed_lanes + (batch->framed - 1);
    if (stage == LS_STAGE_TENSION) {
        sum_joint_tensions(work, batch);
        brace_joints(work, batch);
    }
    if (stage == LS_STAGE_PREPARE) {
        lane_quat frames[2];
        load_anchors(work, batch, joint);
        load_frames(work, batch, framed);
        follow_frames(work, batch, joint, framed, frames);
    }
    if (stage == LS_STAGE_SOLVE || stage == LS_STAGE_FINISH) {
        if (framed->substep_ended) add_response(&framed->step_impulse, &framed->impulse, lane_of(1.0f));
        framed->substep_ended = false;
    }
    if (stage == LS_STAGE_SOLVE) solve_framed_joints(work, batch, joint, framed);
    if (stage == LS_STAGE_RELAX) {
        pass_over_rows(work, batch, joint, framed, true);
        framed->substep_ended = true;
    }
    if (stage == LS_STAGE_FINISH) {
        joint->impulse = framed->impulse.linear;
        finish_joints(work, batch, joint);
        store_frames(work, batch, framed);
    }
}
