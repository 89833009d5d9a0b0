/* Reading ragdolls. Nothing is written to the world. */
#include "core/base/float_mode.h"
#include "core/state/part_keys.h"
#include "modules/ragdoll/poses.h"
#include "modules/ragdoll/record.h"

#include <lockstep/stepping.h>

ls_body ls_ragdoll_body(ls_ragdoll ragdoll, uint32_t bone)
{
    return (ls_body){bone < LS_MAX_BONES ? ls_part_key(LS_PARTS_OF_RAGDOLL, ragdoll.key, (uint16_t)bone) : 0};
}

ls_joint ls_ragdoll_joint(ls_ragdoll ragdoll, uint32_t bone)
{
    return (ls_joint){ls_ragdoll_body(ragdoll, bone).key};
}

uint32_t ls_ragdoll_bone_count(const ls_world *world, ls_ragdoll ragdoll)
{
    if (world_check_readable_in(world, LS_FETCH_NOTHING) != LS_OK) return 0;
    const ls_ragdoll_record *record = find_record(&world->state, LS_SECTION_RAGDOLLS, &ragdoll.key);
    return record ? record->bone_count : 0;
}

uint32_t ls_world_ragdolls(const ls_world *world, ls_ragdoll *ragdolls, uint32_t capacity)
{
    if (world_check_readable_in(world, LS_FETCH_NOTHING) != LS_OK) return 0;
    const ls_table *table = &world->state.tables[LS_SECTION_RAGDOLLS];
    if (ragdolls && capacity >= table->count) ls_table_sorted_keys(table, (uint64_t *)ragdolls);
    return table->count;
}

static LS_NOINLINE ls_result read_poses(const ls_world *world, ls_ragdoll ragdoll, float alpha, ls_position position,
                                        ls_quat rotation, ls_bone_pose *poses, uint32_t count)
{
    LS_TRY(check_model_frame(position, rotation, NULL));
    const ls_quat to_model = quat_conjugate(ls_unit_rotation(rotation));
    for (uint32_t bone = 0; bone < count; ++bone) {
        const ls_body body = ls_ragdoll_body(ragdoll, bone);
        ls_render_pose drawn;
        const ls_result result = ls_world_render_poses(world, alpha, &body, 1, &drawn);
        if (result == LS_ERROR_NOT_FOUND) continue;
        LS_TRY(result);
        poses[bone] = (ls_bone_pose){vec3_stored(quat_rotate(to_model, position_difference(drawn.position, position))),
                                     quat_stored(quat_mul(to_model, drawn.rotation))};
    }
    return LS_OK;
}

ls_result ls_ragdoll_get_poses(const ls_world *world, ls_ragdoll ragdoll, float alpha, ls_position position,
                               ls_quat rotation, ls_bone_pose *poses, uint32_t count)
{
    LS_TRY(world_check_readable_in(world, LS_FETCH_NOTHING));
    const uint32_t bones = ls_ragdoll_bone_count(world, ragdoll);
    if (!bones) return LS_ERROR_NOT_FOUND;
    if (!poses || count != bones) return LS_ERROR_INVALID;
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = read_poses(world, ragdoll, alpha, position, rotation, poses, count);
    ls_float_mode_leave(mode);
    return result;
}
