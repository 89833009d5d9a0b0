/* Reading and writing solver nodes across lanes. */
#pragma once
#include "core/dynamics/solver_work.h"
#include "core/state/record_lanes.h"

/* A velocity, a displacement or an impulse. */
typedef struct lane_twist {
    lane3 linear, angular;
} lane_twist;

typedef struct lane_motion {
    lane_quat turn;
    lane3 shift;
} lane_motion;

typedef struct lane_mass {
    lane inverse_mass;
    lane_sym3 inverse_inertia;
    lane3 mobility; /* the inverse mass along each axis, which is 0 if that is locked */
} lane_mass;

/* Fills `rows` with the addresses of those items of an array. */
LS_KERNEL void point_at(void *rows[LS_LANES], const void *array, size_t size, const uint32_t indices[LS_LANES])
{
    LS_EACH_LANE (i) rows[i] = (char *)array + indices[i] * size;
}

LS_KERNEL void gather_items(const void *array, size_t size, const uint32_t indices[LS_LANES], size_t offset,
                            lane row[8])
{
    void *rows[LS_LANES];
    point_at(rows, array, size, indices);
    lane_gather((const void *const *)rows, offset, row);
}

LS_KERNEL void scatter_items(void *array, size_t size, const uint32_t indices[LS_LANES], size_t offset,
                             const lane row[8])
{
    void *rows[LS_LANES];
    point_at(rows, array, size, indices);
    lane_scatter(rows, offset, row);
}

LS_KERNEL lane_twist twist_of(lane3 linear, lane3 angular)
{
    lane_twist twist = {linear, angular};
    return twist;
}

/* A row of a vector, a spare, a vector and a spare: how nodes and bodies hold their velocities. */
LS_KERNEL lane_twist twist_at(const lane row[8])
{
    return twist_of(lane3_at(row), lane3_at(row + 4));
}

LS_KERNEL void twist_put(lane row[8], lane_twist twist)
{
    lane3_put(row, twist.linear);
    lane3_put(row + 4, twist.angular);
    row[3] = row[7] = lane_of(0.0f);
}

LS_KERNEL lane_twist gather_velocities(const ls_solver_work *work, const uint32_t nodes[LS_LANES])
{
    lane row[8];
    gather_items(work->nodes, sizeof(ls_node), nodes, offsetof(ls_node, velocity), row);
    return twist_at(row);
}

LS_KERNEL void scatter_velocities(const ls_solver_work *work, const uint32_t nodes[LS_LANES], lane_twist velocity)
{
    lane row[8];
    twist_put(row, velocity);
    scatter_items(work->nodes, sizeof(ls_node), nodes, offsetof(ls_node, velocity), row);
}

LS_KERNEL lane_motion gather_motions(const ls_solver_work *work, const uint32_t nodes[LS_LANES])
{
    lane row[8];
    gather_items(work->nodes, sizeof(ls_node), nodes, offsetof(ls_node, turn), row);
    lane_motion motion = {lane_quat_at(row), lane3_at(row + 4)};
    return motion;
}

/* 1 where that flag is clear, and 0 where it is set. `flags` is a word that was gathered among floats. */
LS_KERNEL lane unless_flag(const lane *flags, uint32_t flag)
{
    lane_word bits;
    memcpy(&bits, flags, sizeof bits);
    return 1.0f - lane_min(lane_from_word(bits & flag), lane_of(1.0f));
}

/* 1 for each axis that is free, given the lock flag of the first. */
LS_KERNEL lane3 free_axes(const lane *flags, uint32_t lock_x)
{
    return lane3_of(unless_flag(flags, lock_x), unless_flag(flags, 2 * lock_x), unless_flag(flags, 4 * lock_x));
}

/* For weighing a constraint. A little of each locked axis is left in, as a constraint nearly along one would otherwise
 * ask for a huge sideways speed. */
LS_KERNEL lane3 cautious_mobility(const lane_mass *mass)
{
    const lane least = 0.01f * mass->inverse_mass;
    return lane3_max(mass->mobility, lane3_of(least, least, least));
}

LS_KERNEL lane_mass gather_masses(const ls_solver_work *work, const uint32_t nodes[LS_LANES])
{
    lane row[8];
    gather_items(work->masses, sizeof(ls_node_mass), nodes, 0, row);
    lane_mass mass = {row[0],
                      {row[1], row[2], row[3], row[4], row[5], row[6]},
                      lane3_scale(free_axes(&row[7], LS_BODY_LOCK_X), row[0])};
    return mass;
}

LS_KERNEL void gather_body_frames(const ls_solver_work *work, const uint32_t slots[LS_LANES], lane_frame *frame)
{
    void *bodies[LS_LANES];
    point_at(bodies, work->bodies, sizeof(ls_body_record), slots);
    gather_frames((const void *const *)bodies, frame);
}

/* Of the point at `arm` from the centre of mass. */
LS_KERNEL lane3 velocity_at(lane_twist velocity, lane3 arm)
{
    return lane3_add(velocity.linear, lane3_cross(velocity.angular, arm));
}

/* B gets the impulse and its torque, and A the opposite of the impulse and of its own torque. */
LS_KERNEL void push_apart(const ls_solver_work *work, const ls_batch *batch, const lane_twist velocities[2],
                          const lane_mass masses[2], lane3 impulse, lane3 torque_a, lane3 torque_b)
{
    scatter_velocities(
        work, batch->sinks[0],
        twist_of(lane3_sub(velocities[0].linear, lane3_mul(impulse, masses[0].mobility)),
                 lane3_sub(velocities[0].angular, lane_sym3_apply(masses[0].inverse_inertia, torque_a))));
    scatter_velocities(
        work, batch->sinks[1],
        twist_of(lane3_add(velocities[1].linear, lane3_mul(impulse, masses[1].mobility)),
                 lane3_add(velocities[1].angular, lane_sym3_apply(masses[1].inverse_inertia, torque_b))));
}

/* Anything not finite becomes zero. */
LS_KERNEL lane3 limit_lengths(lane3 v, lane most)
{
    const lane squared = lane3_dot(v, v);
    const lane_mask within = lane_less_equal(squared, most * most);
    if (!mask_any(mask_not(within))) return v;
    const lane3 bounded =
        lane3_max(lane3_min(lane3_stored(v), lane3_spread(vec3_all(1e18f))), lane3_spread(vec3_all(-1e18f)));
    return lane3_select(within, v,
                        lane3_scale(bounded, most / lane_max(lane3_length(bounded), lane_max(most, lane_of(LS_TINY)))));
}

LS_KERNEL lane3 limit_length(lane3 v, float most)
{
    return limit_lengths(v, lane_of(most));
}

LS_KERNEL lane_twist limit_velocity(lane_twist velocity, const ls_tuning *tuning)
{
    return twist_of(limit_length(velocity.linear, tuning->max_speed),
                    limit_length(velocity.angular, tuning->max_angular_speed));
}
