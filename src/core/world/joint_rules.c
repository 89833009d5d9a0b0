#include "core/world/joint_rules.h"

/* A little over, so that the caller's own rounding of pi is accepted. */
#define HALF_TURN 3.1416f

static const char *axis_name(uint32_t axis)
{
    static const char names[LS_AXIS_COUNT][9] = {"x", "y", "z", "twist", "swing_y", "swing_z", "distance", "cone"};
    return names[axis];
}

ls_result ls_check_axis_moves(uint32_t locked, uint32_t axis, ls_error *error)
{
    if (ls_movable_axes(locked) >> axis & 1) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "its %s axis is locked", axis_name(axis));
}

static ls_result check_reach(uint32_t axis, const char *field, float value, ls_error *error)
{
    const float most = !axis_is_angular(axis) ? LS_UNLIMITED : axis == LS_AXIS_TWIST ? 2.0f * HALF_TURN : HALF_TURN;
    const float least = axis < LS_LOCKABLE_AXES ? -most : 0.0f;
    if (value >= least && value <= most) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is %.9g; on the %s axis it must be from %.5g to %.5g", field,
                   (double)value, axis_name(axis), (double)least, (double)most);
}

ls_result ls_check_axis_limit(uint32_t axis, ls_joint_limit limit, ls_error *error)
{
    const bool has_lower = limit.lower > -LS_UNLIMITED, has_upper = limit.upper < LS_UNLIMITED;
    if (limit.lower > limit.upper)
        return LS_FAIL(error, LS_ERROR_INVALID, "the lower bound, %.9g, is above the upper, %.9g", (double)limit.lower,
                       (double)limit.upper);
    if (has_lower) LS_TRY(check_reach(axis, "limit_lower", limit.lower, error));
    if (has_upper) LS_TRY(check_reach(axis, "limit_upper", limit.upper, error));
    if (axis == LS_AXIS_TWIST && (has_lower || has_upper) && limit.upper - limit.lower > 2.0f * HALF_TURN)
        return LS_FAIL(error, LS_ERROR_INVALID, "a twist needs two bounds within 2 pi of each other, or none");
    return LS_OK;
}

static ls_result refuse_cone(ls_error *error)
{
    return LS_FAIL(error, LS_ERROR_INVALID, "the cone axis takes only a limit: drive the swings, or the rotation");
}

ls_result ls_check_axis_spring(uint32_t axis, ls_joint_spring spring, ls_error *error)
{
    if (axis == LS_AXIS_CONE && spring.hertz > 0.0f) return refuse_cone(error);
    return check_reach(axis, "spring_target", spring.target, error);
}

ls_result ls_check_axis_motor(uint32_t axis, ls_joint_motor motor, ls_error *error)
{
    if (motor.max_force < 0.0f && motor.max_force != LS_THROUGH_SPRING)
        return LS_FAIL(error, LS_ERROR_INVALID, "motor_max_force is %.9g; below 0 it can only be LS_THROUGH_SPRING",
                       (double)motor.max_force);
    return axis == LS_AXIS_CONE && motor.max_force != 0.0f ? refuse_cone(error) : LS_OK;
}

ls_result ls_check_rotation_is_free(uint32_t locked, ls_error *error)
{
    if (!(locked & LS_LOCK_ROTATION)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "its %s axis is locked, so drive the other axes one by one",
                   axis_name(lowest_bit(locked & LS_LOCK_ROTATION)));
}

ls_result ls_check_joint_frame(const ls_state *state, const ls_joint_frame_record *frame, ls_error *error)
{
    const uint32_t joint = find_joint(state, frame->joint);
    if (joint == LS_NONE || !read_joint(state, joint)->framed)
        return LS_FAIL(error, LS_ERROR_INVALID, "its joint is missing, or has no frames");
    if (frame->locked != ls_locked_axes(frame->type, frame->locked))
        return LS_FAIL(error, LS_ERROR_INVALID, "its locks are not those of its type");
    const ls_quat rotations[] = {frame->rotation_a, frame->rotation_b, frame->spring.target};
    for (size_t i = 0; i < LS_COUNT_OF(rotations); ++i)
        if (!(float_abs(quat_dot(rotations[i], rotations[i]) - 1.0f) < 1e-3f))
            return LS_FAIL(error, LS_ERROR_INVALID, "a rotation is not of unit length");
    const bool driven = frame->spring.hertz > 0.0f || frame->motor.max_torque > 0.0f;
    return driven ? ls_check_rotation_is_free(frame->locked, error) : LS_OK;
}

ls_result ls_check_joint_axis(const ls_state *state, const ls_joint_axis_record *axis, ls_error *error)
{
    const ls_joint_frame_record frame = ls_joint_frame_of(state, axis->joint);
    if (!(frame.axes >> axis->axis & 1))
        return LS_FAIL(error, LS_ERROR_INVALID, "its joint is missing, or does not list it");
    return ls_check_axis(frame.locked, axis, error);
}

ls_result ls_check_axis(uint32_t locked, const ls_joint_axis_record *axis, ls_error *error)
{
    LS_TRY(ls_check_axis_moves(locked, axis->axis, error));
    LS_TRY(ls_check_axis_limit(axis->axis, axis->limit, error));
    LS_TRY(ls_check_axis_spring(axis->axis, axis->spring, error));
    return ls_check_axis_motor(axis->axis, axis->motor, error);
}

/* Each record was claimed by its owner, so it is enough to count. */
ls_result ls_check_joints_are_whole(const ls_state *state, ls_error *error)
{
    const ls_table *joints = &state->tables[LS_SECTION_JOINTS], *frames = &state->tables[LS_SECTION_JOINT_FRAMES];
    uint32_t framed = 0, axes = 0;
    for (uint32_t slot = 0; slot < joints->count; ++slot)
        framed += ((const ls_joint_record *)joints->records)[slot].framed;
    for (uint32_t slot = 0; slot < frames->count; ++slot)
        for (uint32_t bits = ((const ls_joint_frame_record *)frames->records)[slot].axes; bits; bits &= bits - 1)
            ++axes;
    if (framed == frames->count && axes == state->tables[LS_SECTION_JOINT_DRIVES].count) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "a joint in the snapshot lacks its frames or an axis");
}
