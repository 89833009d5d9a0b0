/* Being carried by the ground. The ground has already moved, so the character follows its true path and not a guess. */
#include "core/collision/materials.h"
#include "modules/character/mover.h"

/* The ground's shape, if the two are still as the last step left them. */
static uint32_t shape_underfoot(const ls_mover *mover)
{
    const ls_state *state = &mover->world->state;
    const ls_ground *ground = &mover->character.ground;
    const uint32_t shape = ground->footing == LS_FOOTING_AIR ? LS_NONE : find_shape(state, ground->key, ground->shape);
    if (shape == LS_NONE) return LS_NONE;
    const uint32_t body = shape_link(state, shape)->body;
    ls_note_influence(mover->world, body, mover->body);
    const ls_start start = ls_start_of(mover->world, body);
    const ls_vec3 anchor =
        vec3_add(position_difference(start.position, mover->origin), quat_rotate(start.rotation, ground->anchor));
    const float slack = mover->girth + 1e-6f * vec3_length(ground->anchor);
    const bool is_there =
        body_link(state, body)->type != LS_BODY_ABSENT && vec3_length(vec3_sub(anchor, ground->offset)) <= slack;
    return is_there ? shape : LS_NONE;
}

/* By the part of the turn that is about its up. */
static void turn_with(ls_mover *mover, ls_quat turn)
{
    const ls_quat twist = quat_of(vec3_of(0.0f, rise_of(mover, quat_vector(turn)), 0.0f), turn.w);
    if (twist.y == 0.0f || quat_dot(twist, twist) < 1e-6f) return;
    mover->rotation = quat_stored(quat_normalize(quat_mul(mover->rotation, twist)));
    ls_mover_shape_up(mover);
}

static ls_quat turn_since(const ls_start *start, const ls_body_record *body)
{
    return quat_mul(body->rotation, quat_conjugate(start->rotation));
}

/* How far the body has moved, in this step, the point of it that was there. */
static ls_vec3 way_since(const ls_start *start, const ls_body_record *body, ls_position point)
{
    const ls_vec3 way = position_difference(body->position, start->position);
    if (!has_turned(start->rotation, body->rotation)) return way;
    return vec3_add(way, quat_displace(turn_since(start, body), position_difference(point, start->position)));
}

ls_vec3 ls_mover_retreat_of(const ls_mover *mover, const ls_bump *touch)
{
    const ls_state *state = &mover->world->state;
    const ls_body_record *body = body_of_shape(mover, touch->shape);
    const ls_character_record *other = body->type == LS_BODY_KINEMATIC ? find_character(state, body->key) : NULL;
    const ls_start start = ls_start_of(mover->world, shape_link(state, touch->shape)->body);
    const ls_vec3 velocity = other ? other->ground.velocity
                                   : vec3_scale(way_since(&start, body, position_plus(mover->origin, touch->point)),
                                                (float)read_settings(state)->tuning.rate);
    return vec3_dot(velocity, touch->normal) < 0.0f ? velocity : vec3_all(0.0f);
}

ls_vec3 ls_mover_ride(ls_mover *mover)
{
    const ls_state *state = &mover->world->state;
    const ls_tuning *tuning = &read_settings(state)->tuning;
    ls_ground *ground = &mover->character.ground;
    const uint32_t shape = shape_underfoot(mover), flags = mover->character.build.flags;
    ground->velocity = vec3_all(0.0f);
    if (shape == LS_NONE) *ground = (ls_ground){0};
    if (ground->footing != LS_FOOTING_GROUND || flags & LS_CHARACTER_NO_RIDING) return vec3_all(0.0f);
    const ls_body_record *body = body_of_shape(mover, shape);
    /* Another character has yet to move. */
    if (body->type == LS_BODY_KINEMATIC && find_character(state, body->key)) return vec3_all(0.0f);

    const ls_start start = ls_start_of(mover->world, shape_link(state, shape)->body);
    ls_vec3 way = way_since(&start, body, mover->origin);
    if (has_turned(start.rotation, body->rotation) && !(flags & LS_CHARACTER_NO_TURNING))
        turn_with(mover, turn_since(&start, body));
    const ls_shape_record *record = read_shape(state, shape);
    const ls_vec3 belt = quat_rotate(quat_mul(body->rotation, record->rotation),
                                     ls_substance_of(state, record, ground->material)->surface_velocity);
    const float rate = (float)tuning->rate;
    way =
        no_longer_than(vec3_add_scaled(way, vec3_across(belt, ground->normal), 1.0f / rate), tuning->max_speed / rate);
    ground->velocity = stored_velocity(vec3_scale(way, rate));
    return way;
}

void ls_mover_stand(ls_mover *mover, const ls_stance *footing)
{
    ls_ground *ground = &mover->character.ground;
    if (footing->kind == LS_FOOTING_AIR) {
        *ground = (ls_ground){0};
        return;
    }
    const ls_bump *touch = &footing->touch;
    const ls_body_record *body = body_of_shape(mover, touch->shape);
    const ls_vec3 from_body = vec3_sub(touch->point, position_difference(body->position, mover->origin));
    *ground = (ls_ground){.key = body->key,
                          .shape = read_shape(&mover->world->state, touch->shape)->number,
                          .triangle = touch->triangle,
                          .material = touch->material,
                          .offset = vec3_stored(vec3_sub(touch->point, footing->feet)),
                          .anchor = vec3_stored(quat_unrotate(body->rotation, from_body)),
                          .normal = vec3_stored(vec3_unit(touch->normal)),
                          .velocity = footing->kind == LS_FOOTING_GROUND ? ground->velocity : vec3_all(0.0f),
                          .footing = footing->kind};
}
