/* Joints with frames while they are being solved, and their way from and to their records.
 *
 * A batch does each row that any of its lanes needs. Where a lane does not, the row's response, mass and impulse are
 * selected to be zero, so that doing it equals skipping it. */
#pragma once
#include "core/dynamics/kernels/joint_axes.h"
#include "core/dynamics/kernels/joints.h"

/* What a unit impulse along an axis does to the relative velocity, while locks hold. */
typedef struct lane_row {
    lane_twist response;
    lane mass;
} lane_row;

typedef struct lane_lock {
    lane_row row;
    lane impulse;
    lane_mask used;
} lane_lock;

/* A spring's impulse is `share` of the one that would stop the motion, less mass times `pull` times the error. */
typedef struct lane_spring {
    lane share, pull;
} lane_spring;

/* The limit, spring and motor of one axis. */
typedef struct lane_drive {
    lane_row row;
    lane limit_impulse, spring_impulse, motor_impulse;
    lane lower, upper, target, speed, spring_speed;
    lane_spring limit, spring;
    lane most_spring, most_motor; /* impulses */
    lane_mask used, limited, soft;
    bool has_spring, has_motor; /* in any lane */
} lane_drive;

/* The spring and motor of the whole rotation. */
typedef struct lane_rotation_drive {
    lane_twist responses[3]; /* to torques about the world's axes */
    lane_factors mass;
    lane3 spring_impulse, motor_impulse;
    lane_quat target;
    lane3 local_velocity, velocity, error;
    lane_spring spring;
    lane most_spring, most_motor;
    lane_mask used;
    bool has_spring, has_motor; /* in any lane */
} lane_rotation_drive;

typedef struct framed_lanes {
    uint32_t locked, driven; /* the axes that any lane locks, and that any has a record for */
    bool substep_ended;      /* `impulse` is yet to be added to `step_impulse` */
    lane_mask rigid;
    lane_quat starting_frames[2];
    lane_twist impulse, step_impulse; /* of all rows, on B at its anchor */
    lane_axes axes;
    lane_lock locks[LS_LOCKABLE_AXES];
    lane_drive drives[LS_AXIS_COUNT];
    lane_rotation_drive rotation;
} framed_lanes;

/* A slow spring is integrated almost symplectically, so that it keeps its energy. A fast one is integrated implicitly,
 * so that it stays stable, and is no stiffer than a chain can bear. */
LS_KERNEL lane_spring spring_of(const ls_step_constants *constants, lane hertz, lane damping)
{
    const lane phase = 2.0f * LS_PI * lane_min(hertz * constants->substep, lane_of(0.25f));
    const lane firmness = phase * (2.0f * damping + phase * lane_min(phase, lane_of(1.0f)));
    const lane scale = 1.0f / (1.0f + firmness);
    const lane_spring spring = {firmness * scale, phase * phase * constants->substep_rate * scale};
    return spring;
}

LS_KERNEL lane_mask is_positive(lane value)
{
    return lane_greater(value, lane_of(0.0f));
}

LS_KERNEL lane only_where(lane_mask mask, lane value)
{
    return lane_select(mask, value, lane_of(0.0f));
}

LS_KERNEL lane3 lane3_only_where(lane_mask mask, lane3 v)
{
    return lane3_select(mask, v, lane3_zero());
}

/* The lanes with no record for the axis get `blank`. */
LS_KERNEL void point_at_axes(void *rows[LS_LANES], const ls_solver_work *work, const uint32_t slots[LS_LANES],
                             ls_joint_axis_record *blank)
{
    LS_EACH_LANE (i) rows[i] = slots[i] == LS_NONE ? blank : &work->joint_axes[slots[i]];
}

/* An axis record is two rows. These are the places in the first. */
enum { AXIS_IMPULSES = 3, AXIS_MOTOR = 6 };

LS_KERNEL void load_drive(const ls_solver_work *work, const ls_framed_batch *slots, uint32_t axis, lane_drive *drive)
{
    const ls_step_constants *constants = work->constants;
    ls_joint_axis_record blank = free_axis(0, axis);
    void *records[LS_LANES];
    lane first[8], second[8];
    point_at_axes(records, work, slots->axes[axis], &blank);
    lane_gather((const void *const *)records, 0, first);
    lane_gather((const void *const *)records, offsetof(ls_joint_axis_record, limit), second);

    /* A length can pass through zero and grow again, so a bound there is none. */
    const lane none = lane_of(-LS_UNLIMITED);
    drive->lower = second[0];
    if (axis >= LS_LOCKABLE_AXES) drive->lower = lane_select(is_positive(second[0]), second[0], none);
    drive->upper = second[1];
    drive->limited = mask_or(lane_greater(drive->lower, none), lane_less(drive->upper, -none));
    drive->soft = is_positive(second[2]);
    drive->limit = spring_of(constants, second[2], second[3]);
    drive->target = second[4];
    drive->spring = spring_of(constants, second[5], second[6]);
    drive->most_spring = only_where(is_positive(second[5]), second[7] * constants->substep);
    drive->speed = first[AXIS_MOTOR];
    const lane_mask through_spring = lane_less(first[AXIS_MOTOR + 1], lane_of(0.0f));
    drive->spring_speed = only_where(through_spring, drive->speed);
    drive->most_motor = only_where(mask_not(through_spring), first[AXIS_MOTOR + 1] * constants->substep);
    drive->used = mask_or(drive->limited, is_positive(drive->most_spring + drive->most_motor));
    drive->has_spring = mask_any(is_positive(drive->most_spring));
    drive->has_motor = mask_any(is_positive(drive->most_motor));
    const lane3 impulses = recalled_impulse(work, first + AXIS_IMPULSES);
    drive->limit_impulse = only_where(drive->limited, impulses.x);
    drive->spring_impulse = only_where(is_positive(drive->most_spring), impulses.y);
    drive->motor_impulse = only_where(is_positive(drive->most_motor), impulses.z);
}

LS_KERNEL void store_drive(const ls_solver_work *work, const ls_framed_batch *slots, uint32_t axis,
                           const lane_drive *drive)
{
    ls_joint_axis_record blank = free_axis(0, axis);
    void *records[LS_LANES];
    lane first[8];
    point_at_axes(records, work, slots->axes[axis], &blank);
    lane_gather((const void *const *)records, 0, first);
    lane3_put(first + AXIS_IMPULSES,
              recorded_impulse(work, lane3_of(drive->limit_impulse, drive->spring_impulse, drive->motor_impulse)));
    lane_scatter(records, 0, first);
}

#define LS_FRAME_ROW(member) sizeof(ls_joint_frame_record), slots->frames, offsetof(ls_joint_frame_record, member)

LS_KERNEL void load_rotation_drive(const ls_solver_work *work, const ls_framed_batch *slots, lane_rotation_drive *drive)
{
    const ls_step_constants *constants = work->constants;
    lane motor[8], spring[8], impulses[8];
    gather_items(work->joint_frames, LS_FRAME_ROW(motor), motor);
    gather_items(work->joint_frames, LS_FRAME_ROW(spring), spring);
    gather_items(work->joint_frames, LS_FRAME_ROW(spring_impulse), impulses);
    drive->local_velocity = lane3_at(motor);
    drive->most_motor = motor[3] * constants->substep;
    drive->target = lane_quat_at(spring);
    drive->spring = spring_of(constants, spring[4], spring[5]);
    drive->most_spring = only_where(is_positive(spring[4]), spring[6] * constants->substep);
    drive->used = is_positive(drive->most_spring + drive->most_motor);
    drive->has_spring = mask_any(is_positive(drive->most_spring));
    drive->has_motor = mask_any(is_positive(drive->most_motor));
    drive->spring_impulse = lane3_only_where(is_positive(drive->most_spring), recalled_impulse(work, impulses));
    drive->motor_impulse = lane3_only_where(is_positive(drive->most_motor), recalled_impulse(work, impulses + 3));
}

/* The lanes whose joints lock the whole rotation of two dynamic bodies. */
LS_KERNEL lane_mask joins_rigidly(const ls_solver_work *work, const ls_batch *batch)
{
    const uint32_t *frames = work->framed_batches[batch->framed - 1].frames;
    float rigid[LS_LANES];
    LS_EACH_LANE (i)
        rigid[i] = (float)((work->joint_frames[frames[i]].locked & LS_LOCK_ROTATION) == LS_LOCK_ROTATION &&
                           work->bodies[batch->body_slots[0][i]].type == work->bodies[batch->body_slots[1][i]].type);
    return is_positive(lane_load(rigid));
}

LS_KERNEL void load_locks(const ls_solver_work *work, const ls_framed_batch *slots, framed_lanes *framed)
{
    lane impulses[8];
    gather_items(work->joint_frames, LS_FRAME_ROW(lock_impulse), impulses);
    for (uint32_t axis = 0; axis < LS_LOCKABLE_AXES; ++axis) {
        float locked[LS_LANES];
        LS_EACH_LANE (i) locked[i] = (float)(work->joint_frames[slots->frames[i]].locked >> axis & 1);
        lane_lock *lock = &framed->locks[axis];
        lock->used = is_positive(lane_load(locked));
        lock->impulse = only_where(lock->used, impulses[axis] * work->constants->from_record);
    }
}

LS_KERNEL void load_frames(const ls_solver_work *work, const ls_batch *batch, framed_lanes *framed)
{
    const ls_framed_batch *slots = &work->framed_batches[batch->framed - 1];
    lane rotations[8], pose[8];
    gather_items(work->joint_frames, LS_FRAME_ROW(rotation_a), rotations);
    for (int side = 0; side < 2; ++side) {
        gather_items(work->bodies, sizeof(ls_body_record), batch->body_slots[side], offsetof(ls_body_record, rotation),
                     pose);
        framed->starting_frames[side] =
            lane_quat_mul(lane_quat_at(pose), lane_quat_at(side ? rotations + 4 : rotations));
    }
    framed->locked = slots->locked;
    framed->driven = slots->driven;
    framed->rigid = joins_rigidly(work, batch);
    load_locks(work, slots, framed);
    LS_EACH_AXIS (axis, framed->driven) load_drive(work, slots, axis, &framed->drives[axis]);
    load_rotation_drive(work, slots, &framed->rotation);
    framed->substep_ended = false;
    framed->impulse = framed->step_impulse = twist_of(lane3_zero(), lane3_zero());
}

LS_KERNEL void store_frames(const ls_solver_work *work, const ls_batch *batch, const framed_lanes *framed)
{
    const ls_framed_batch *slots = &work->framed_batches[batch->framed - 1];
    const lane rate = lane_of((float)work->constants->tuning.rate);
    lane results[18]; /* from `lock_impulse` to `torque`, as three rows that overlap */
    for (uint32_t axis = 0; axis < LS_LOCKABLE_AXES; ++axis)
        results[axis] = lane_stored(framed->locks[axis].impulse * work->constants->to_record);
    lane3_put(results + 6, recorded_impulse(work, framed->rotation.spring_impulse));
    lane3_put(results + 9, recorded_impulse(work, framed->rotation.motor_impulse));
    lane3_put(results + 12, lane3_stored(lane3_scale(framed->step_impulse.linear, rate)));
    lane3_put(results + 15, lane3_stored(lane3_scale(framed->step_impulse.angular, rate)));
    scatter_items(work->joint_frames, LS_FRAME_ROW(lock_impulse), results);
    scatter_items(work->joint_frames, LS_FRAME_ROW(spring_impulse), results + 6);
    scatter_items(work->joint_frames, LS_FRAME_ROW(motor_impulse.y), results + 10);
    LS_EACH_AXIS (axis, framed->driven) store_drive(work, slots, axis, &framed->drives[axis]);
}
