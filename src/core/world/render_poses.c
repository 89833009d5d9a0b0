/* Poses between and beyond the last two states. As in getters.c, nothing is written to the world. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/world/world.h"

#include <lockstep/stepping.h>

/* About the centre of mass, as the body itself turns. */
static void displace(ls_render_pose *pose, ls_vec3 center, ls_vec3 shift, ls_vec3 turn)
{
    const float angle = vec3_length(turn);
    if (angle > 0.0f) {
        const ls_quat by = quat_of(vec3_scale(turn, float_sin(0.5f * angle) / angle), float_cos(0.5f * angle));
        shift = vec3_sub(shift, quat_displace(by, quat_rotate(pose->rotation, center)));
        pose->rotation = quat_mul(by, pose->rotation);
    }
    pose->position = position_plus(pose->position, shift);
}

/* The shorter way round, as an axis times an angle. */
static ls_vec3 turn_between(ls_quat from, ls_quat to)
{
    const ls_quat turn = quat_mul(to, quat_conjugate(from));
    const float sine = vec3_length(quat_vector(turn)), angle = 2.0f * float_atan2(sine, float_abs(turn.w));
    return vec3_scale(quat_vector(turn), sine > 0.0f ? (turn.w < 0.0f ? -angle : angle) / sine : 0.0f);
}

static LS_NOINLINE void find_pose(const ls_world *world, uint32_t id, float alpha, ls_render_pose *pose)
{
    const ls_body_record *body = read_body(&world->state, id);
    const ls_start *start = &world->starts.items[id];
    *pose = (ls_render_pose){{body->key}, body->options.user_data, body->position, body->rotation};
    if (body->options.flags & LS_BODY_NO_SMOOTHING) return;
    if (body->options.flags & LS_BODY_EXTRAPOLATE) {
        const float seconds = body_is_awake(body) ? alpha / (float)read_settings(&world->state)->tuning.rate : 0.0f;
        displace(pose, body->center, vec3_scale(body->velocity, seconds), vec3_scale(body->angular_velocity, seconds));
    } else if (world->poses.stepped_at && start->moment == world->poses.stepped_at && start->key == body->key) {
        const ls_vec3 swing =
            vec3_sub(quat_rotate(start->rotation, body->center), quat_rotate(body->rotation, body->center));
        const ls_vec3 back = vec3_add(position_difference(start->position, body->position), swing);
        displace(pose, body->center, vec3_scale(back, 1.0f - alpha),
                 vec3_scale(turn_between(body->rotation, start->rotation), 1.0f - alpha));
    }
}

static ls_result check_request(const ls_world *world, float alpha, const void *poses, uint32_t count)
{
    LS_TRY(world_check_readable_in(world, LS_FETCH_NOTHING));
    return alpha >= 0.0f && alpha <= 1.0f && (poses || !count) ? LS_OK : LS_ERROR_INVALID;
}

ls_result ls_world_render_poses(const ls_world *world, float alpha, const ls_body *bodies, uint32_t count,
                                ls_render_pose *poses)
{
    LS_TRY(check_request(world, alpha, bodies ? poses : NULL, count));
    for (uint32_t i = 0; world->offload && i < count; ++i)
        LS_TRY(ls_offload_fetch_one(world, LS_FETCH_BODY, bodies[i].key));
    ls_result result = LS_OK;
    const ls_float_mode mode = ls_float_mode_enter();
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t id = find_body(&world->state, bodies[i].key);
        if (id != LS_NONE) {
            find_pose(world, id, alpha, &poses[i]);
        } else {
            poses[i] = (ls_render_pose){0};
            result = LS_ERROR_NOT_FOUND;
        }
    }
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_world_moved_poses(const ls_world *world, float alpha, uint64_t *cursor, ls_render_pose *poses,
                               uint32_t capacity, uint32_t *count)
{
    if (!cursor || !count) return LS_ERROR_INVALID;
    *count = 0;
    LS_TRY(check_request(world, alpha, poses, capacity));
    LS_TRY(world_fetch(world, LS_FETCH_BODIES));
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    const bool all = *cursor < world->poses.replaced_at;
    const ls_float_mode mode = ls_float_mode_enter();
    for (uint32_t slot = 0; slot < bodies->count; ++slot) {
        const uint32_t id = bodies->id_at[slot];
        if (!all && slot < bodies->resting && world->starts.items[id].moment <= *cursor) continue;
        if (*count < capacity) find_pose(world, id, alpha, &poses[*count]);
        ++*count;
    }
    ls_float_mode_leave(mode);
    if (*count > capacity) return LS_ERROR_LIMIT;
    /* The last step's bodies were drawn short of where they are, so they are due again. */
    *cursor = world->poses.stepped_at ? world->poses.stepped_at - 1 : world->poses.now;
    return LS_OK;
}
