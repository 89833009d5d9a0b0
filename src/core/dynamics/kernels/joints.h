/* Plain ball joints, and the anchors of all joints. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"

/* A symmetric matrix as L D L^T, which needs no determinant: that would overflow for extreme masses. */
typedef struct lane_factors {
    lane yx, zx, zy;
    lane3 inverse_diagonal;
} lane_factors;

typedef struct joint_lanes {
    lane3 starting_arms[2]; /* from each centre of mass to its anchor */
    lane3 starting_error;
    lane3 arms[2];
    lane_mass masses[2];
    lane_factors mass;
    lane3 impulse;
} joint_lanes;

/* The floors hold the pivots above their rounding errors. */
LS_KERNEL lane_factors factorize(lane_sym3 m)
{
    lane_factors f;
    f.inverse_diagonal.x = lane_inverse(m.xx);
    f.yx = m.xy * f.inverse_diagonal.x;
    f.zx = m.xz * f.inverse_diagonal.x;
    f.inverse_diagonal.y = lane_inverse(lane_max(m.yy - f.yx * m.xy, 1e-6f * m.yy));
    const lane yz = m.yz - f.zx * m.xy;
    f.zy = yz * f.inverse_diagonal.y;
    f.inverse_diagonal.z = lane_inverse(lane_max(m.zz - f.zx * m.xz - f.zy * yz, 1e-6f * m.zz));
    return f;
}

LS_KERNEL lane3 solve_factored(const lane_factors *f, lane3 b)
{
    const lane y = b.y - f->yx * b.x;
    const lane3 scaled = lane3_mul(lane3_of(b.x, y, b.z - f->zx * b.x - f->zy * y), f->inverse_diagonal);
    const lane solved_y = scaled.y - f->zy * scaled.z;
    return lane3_of(scaled.x - f->yx * solved_y - f->zx * scaled.z, solved_y, scaled.z);
}

/* How the point at `r` answers an impulse there: 1/m - [r] I^-1 [r]. */
LS_KERNEL lane_sym3 point_mobility(const lane_mass *mass, lane3 r)
{
    const lane_sym3 i = mass->inverse_inertia;
    const lane3 linear = cautious_mobility(mass);
    const lane3 x = lane3_of(i.xy * r.z - i.xz * r.y, i.yy * r.z - i.yz * r.y, i.yz * r.z - i.zz * r.y);
    const lane3 y = lane3_of(i.xz * r.x - i.xx * r.z, i.yz * r.x - i.xy * r.z, i.zz * r.x - i.xz * r.z);
    const lane z_x = i.xx * r.y - i.xy * r.x, z_y = i.xy * r.y - i.yy * r.x;
    const lane_sym3 mobility = {linear.x + (x.y * r.z - x.z * r.y),
                                linear.y + (y.z * r.x - y.x * r.z),
                                linear.z + (z_x * r.y - z_y * r.x),
                                x.z * r.x - x.x * r.z,
                                x.x * r.y - x.y * r.x,
                                y.x * r.y - y.y * r.x};
    return mobility;
}

LS_KERNEL lane3 anchor_speed(const joint_lanes *joint, const lane_twist velocities[2])
{
    return lane3_sub(velocity_at(velocities[1], joint->arms[1]), velocity_at(velocities[0], joint->arms[0]));
}

LS_KERNEL void apply_joint_impulse(const ls_solver_work *work, const ls_batch *batch, const joint_lanes *joint,
                                   const lane_twist velocities[2], lane3 impulse)
{
    push_apart(work, batch, velocities, joint->masses, impulse, lane3_cross(joint->arms[0], impulse),
               lane3_cross(joint->arms[1], impulse));
}

/* Records hold impulses as for a substep of the world's own length, whatever the length of their island's. */
LS_KERNEL lane3 recalled_impulse(const ls_solver_work *work, const lane *row)
{
    return lane3_scale(lane3_at(row), lane_of(work->constants->from_record));
}

LS_KERNEL lane3 recorded_impulse(const ls_solver_work *work, lane3 impulse)
{
    return lane3_stored(lane3_scale(impulse, lane_of(work->constants->to_record)));
}

/* The row that ends with the impulse. */
#define LS_JOINT_LAST_ROW (sizeof(ls_joint_record) - 8 * sizeof(float))

/* Before the nodes are loaded, their first value adds up impulse times arm over their joints: see steadied_inertia. */
LS_KERNEL void sum_joint_tensions(const ls_solver_work *work, const ls_batch *batch)
{
    lane anchors[8], last[8], pose[8];
    gather_items(work->joints, sizeof(ls_joint_record), batch->slots, offsetof(ls_joint_record, anchor_a), anchors);
    gather_items(work->joints, sizeof(ls_joint_record), batch->slots, LS_JOINT_LAST_ROW, last);
    const lane impulse = lane3_length(recalled_impulse(work, last + 5));
    for (int side = 0; side < 2; ++side) {
        gather_items(work->bodies, sizeof(ls_body_record), batch->body_slots[side], offsetof(ls_body_record, rotation),
                     pose);
        lane_twist sum = gather_velocities(work, batch->nodes[side]);
        sum.linear.x += impulse * lane3_length(lane3_sub(lane3_at(side ? anchors + 3 : anchors), lane3_at(pose + 4)));
        scatter_velocities(work, batch->sinks[side], sum);
    }
}

LS_KERNEL void load_anchors(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint)
{
    lane_frame frames[2];
    lane3 anchors[2];
    lane row[8];
    gather_items(work->joints, sizeof(ls_joint_record), batch->slots, offsetof(ls_joint_record, anchor_a), row);
    for (int side = 0; side < 2; ++side) {
        gather_body_frames(work, batch->body_slots[side], &frames[side]);
        const lane_mat3 axes = lane_mat3_from_quat(frames[side].rotation);
        anchors[side] = lane_mat3_apply(axes, lane3_at(side ? row + 3 : row));
        joint->starting_arms[side] = joint->arms[side] =
            lane3_sub(anchors[side], lane_mat3_apply(axes, frames[side].center));
        joint->masses[side] = gather_masses(work, batch->nodes[side]);
    }
    joint->starting_error = lane3_add(frame_offset(&frames[1], &frames[0]), lane3_sub(anchors[1], anchors[0]));
}

/* Also warm starts. */
LS_KERNEL void prepare_joints(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint)
{
    lane row[8];
    load_anchors(work, batch, joint);
    gather_items(work->joints, sizeof(ls_joint_record), batch->slots, LS_JOINT_LAST_ROW, row);
    joint->impulse = recalled_impulse(work, row + 5);
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    apply_joint_impulse(work, batch, joint, velocities, joint->impulse);
}

/* Follows one body's anchor, and returns how far it has moved. The warm start applied the impulse at the anchor's last
 * place, so the body's spin is corrected to what it would be from this one. */
LS_KERNEL lane3 follow_anchor(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint, int side,
                              lane_twist *velocity)
{
    const lane_motion motion = gather_motions(work, batch->nodes[side]);
    const lane3 swung = lane_quat_displace(motion.turn, joint->starting_arms[side]);
    const lane3 arm = lane3_add(joint->starting_arms[side], swung), last = joint->arms[side];
    const lane3 torque = lane3_cross(side ? lane3_sub(arm, last) : lane3_sub(last, arm), joint->impulse);
    *velocity = gather_velocities(work, batch->nodes[side]);
    velocity->angular = lane3_add(velocity->angular, lane_sym3_apply(joint->masses[side].inverse_inertia, torque));
    joint->arms[side] = arm;
    return lane3_add(motion.shift, swung);
}

LS_KERNEL void solve_joints(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint)
{
    lane_twist velocities[2];
    const lane3 moved_a = follow_anchor(work, batch, joint, 0, &velocities[0]);
    const lane3 moved_b = follow_anchor(work, batch, joint, 1, &velocities[1]);
    const lane_sym3 a = point_mobility(&joint->masses[0], joint->arms[0]);
    const lane_sym3 b = point_mobility(&joint->masses[1], joint->arms[1]);
    const lane_sym3 mobility = {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
    joint->mass = factorize(mobility);

    const ls_softness soft = work->constants->joint;
    const lane3 error = lane3_add(joint->starting_error, lane3_sub(moved_b, moved_a));
    const lane3 bias = limit_length(lane3_scale(error, lane_of(soft.bias_rate)), work->constants->tuning.max_speed);
    const lane3 before = joint->impulse;
    const lane3 rigid =
        lane3_sub(before, solve_factored(&joint->mass, lane3_add(anchor_speed(joint, velocities), bias)));
    joint->impulse = lane3_scale(rigid, lane_of(soft.mass_scale));
    apply_joint_impulse(work, batch, joint, velocities, lane3_sub(joint->impulse, before));
}

LS_KERNEL void relax_joints(const ls_solver_work *work, const ls_batch *batch, joint_lanes *joint)
{
    const lane_twist velocities[2] = {gather_velocities(work, batch->nodes[0]),
                                      gather_velocities(work, batch->nodes[1])};
    const lane3 change = lane3_neg(solve_factored(&joint->mass, anchor_speed(joint, velocities)));
    joint->impulse = lane3_add(joint->impulse, change);
    apply_joint_impulse(work, batch, joint, velocities, change);
}

LS_KERNEL void finish_joints(const ls_solver_work *work, const ls_batch *batch, const joint_lanes *joint)
{
    lane row[8];
    gather_items(work->joints, sizeof(ls_joint_record), batch->slots, LS_JOINT_LAST_ROW, row);
    lane3_put(row + 5, recorded_impulse(work, joint->impulse));
    scatter_items(work->joints, sizeof(ls_joint_record), batch->slots, LS_JOINT_LAST_ROW, row);
}
