/* The poses that callers give. These need the library's float mode. */
#pragma once
#include "core/world/commands.h"

#include <lockstep/ragdoll.h>

static inline ls_result check_turn(ls_quat rotation, const char *name, ls_error *error)
{
    const ls_vec3 sizes = vec3_abs(quat_vector(rotation));
    if (float_is_finite(sizes.x + sizes.y + sizes.z + float_abs(rotation.w)) &&
        ls_check_rotation(rotation, NULL) == LS_OK)
        return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is not finite, or cannot be normalised; no rotation is (0, 0, 0, 1)",
                   name);
}

static inline ls_result check_bone_pose(const ls_bone_pose *pose, ls_error *error)
{
    if (!(vec3_length(pose->position) <= LS_MAX_SHAPE_SIZE))
        return LS_FAIL(error, LS_ERROR_INVALID, "its position is not within %g of the model's origin",
                       (double)LS_MAX_SHAPE_SIZE);
    return check_turn(pose->rotation, "its rotation", error);
}

static inline ls_result check_model_frame(ls_position position, ls_quat rotation, ls_error *error)
{
    const ls_position within = position_within_world(position);
    if (memcmp(&within, &position, sizeof within) != 0)
        return LS_FAIL(error, LS_ERROR_INVALID, "the model's position is beyond the edge of the world");
    return check_turn(rotation, "the model's rotation", error);
}

/* For a body, which is left 0. */
static inline ls_body_pose_args pose_in_world(ls_position position, ls_quat rotation, const ls_bone_pose *pose)
{
    const ls_quat frame = ls_unit_rotation(rotation);
    return (ls_body_pose_args){0, position_within_world(position_plus(position, quat_rotate(frame, pose->position))),
                               quat_mul(frame, ls_unit_rotation(pose->rotation))};
}
