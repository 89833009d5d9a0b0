#include "core/world/targets.h"

#include "core/base/float_math.h"
#include "core/world/commands.h"

static void aim(const ls_state *state, ls_body_record *body, const ls_target_record *target)
{
    const float rate = (float)read_settings(state)->tuning.rate;
    const ls_quat turn = quat_mul(target->rotation, quat_conjugate(body->rotation));
    const float sine = vec3_length(quat_vector(turn)), angle = 2.0f * float_atan2(sine, float_abs(turn.w));
    const ls_vec3 most = vec3_all(LS_MAX_VELOCITY);
    const ls_vec3 velocity = vec3_scale(position_difference(target->position, body->position), rate);
    body->velocity = vec3_stored(vec3_max(vec3_min(velocity, most), vec3_neg(most)));
    /* A turn within rounding of none is none, so that a body that is told to stay can sleep. */
    const float scale = sine > 4.0f * FLT_EPSILON ? (turn.w < 0.0f ? -angle : angle) / sine * rate : 0.0f;
    body->angular_velocity = vec3_stored(vec3_scale(quat_vector(turn), scale));
}

ls_result ls_check_target(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_pose(world, order));
    if (body_link(&world->state, order->bodies[0])->type != LS_BODY_KINEMATIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a kinematic body that is enabled can have a target");
    return ls_world_make_room(world, LS_SECTION_TARGETS, 1);
}

void ls_do_body_set_target(ls_world *world, const ls_order *order)
{
    const ls_body_pose_args *args = &order->args.pose;
    const ls_target_record target = {args->body, args->position, ls_unit_rotation(args->rotation), 0};
    aim(&world->state, ls_disturb(world, order->bodies[0]), &target);
    ls_set_in_motion(world, order->bodies[0]);
    ls_table_put(&world->state.tables[LS_SECTION_TARGETS], &target);
}

ls_result ls_body_set_target(ls_world *world, ls_body body, ls_position position, ls_quat rotation)
{
    return ls_submit(world, LS_COMMAND_body_set_target, &(ls_order){.args.pose = {body.key, position, rotation}});
}

void ls_drop_target(ls_world *world, uint32_t id)
{
    ls_body_record *body = write_body(&world->state, id);
    if (!find_record(&world->state, LS_SECTION_TARGETS, &body->key)) return;
    body->velocity = body->angular_velocity = vec3_all(0.0f);
    ls_table_erase(&world->state.tables[LS_SECTION_TARGETS], &body->key);
}

void ls_aim_at_targets(ls_state *state)
{
    ls_table *targets = &state->tables[LS_SECTION_TARGETS];
    for (uint32_t slot = targets->count; slot-- > 0;) {
        const ls_target_record *target = ls_table_slot(targets, slot);
        ls_body_record *body = write_body(state, find_body(state, target->body));
        if (!target->reached && !body->asleep) {
            aim(state, body, target);
            continue;
        }
        body->velocity = body->angular_velocity = vec3_all(0.0f);
        ls_table_remove(targets, targets->id_at[slot]);
    }
}

/* Only the body's own caps count: the world's are a safeguard, and do not keep a body from a distant target. */
static bool is_at_cap(ls_vec3 velocity, float cap)
{
    return vec3_length(velocity) >= 0.9999f * cap;
}

void ls_reach_targets(ls_state *state)
{
    ls_table *targets = &state->tables[LS_SECTION_TARGETS];
    for (uint32_t slot = 0; slot < targets->count; ++slot) {
        ls_target_record *target = ls_table_write(targets, targets->id_at[slot]);
        ls_body_record *body = write_body(state, find_body(state, target->body));
        if (!is_at_cap(body->velocity, body->options.max_speed)) body->position = target->position;
        if (!is_at_cap(body->angular_velocity, body->options.max_angular_speed)) body->rotation = target->rotation;
        target->reached = 1;
    }
}
