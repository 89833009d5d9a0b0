/* What a character does to the things that it touches. */
#include "modules/character/mover.h"

/* A soft contact sinks under a load that is many times its body's own weight. */
#define MOST_LOAD 10.0f

/* Between two flat faces the touch is at any corner, so a box pushes at the point nearest to its centre. */
static ls_vec3 point_of_push(const ls_mover *mover, ls_vec3 feet, const ls_bump *touch)
{
    if (mover->geometry.type != LS_SHAPE_BOX) return touch->point;
    const ls_geometry point = {.type = LS_SHAPE_SPHERE};
    const ls_pose center = pose_of(vec3_add(feet, mover->center), quat_identity()),
                  pose = ls_mover_pose_of(mover, touch->shape);
    return ls_geometry_distance(&point, &center, &shape_link(&mover->world->state, touch->shape)->geometry, &pose).on_b;
}

static ls_vec3 center_of(const ls_mover *mover, const ls_body_record *body)
{
    return vec3_add(position_difference(body->position, mover->origin), quat_rotate(body->rotation, body->center));
}

static void give(ls_mover *mover, uint32_t shape, ls_body_push_args push)
{
    const uint32_t body = shape_link(&mover->world->state, shape)->body;
    ls_note_influence(mover->world, mover->body, body);
    ls_do_body_push(mover->world, &(ls_order){.args.push = push, .bodies = {body}});
}

/* Brings the body up to the character's pace, as far as its strength allows. Returns the impulse. */
static float push(ls_mover *mover, ls_vec3 feet, const ls_bump *touch, ls_vec3 velocity)
{
    const ls_body_record *body = body_of_shape(mover, touch->shape);
    const ls_vec3 level = vec3_across(touch->normal, mover->up);
    if (body->type != LS_BODY_DYNAMIC || is_walkable(mover, touch->normal) || vec3_dot(level, level) < 1e-4f)
        return 0.0f;
    const ls_vec3 direction = vec3_neg(vec3_unit(level));
    /* At the height of its centre of mass, so that a crate slides and turns but is not tipped. */
    const ls_vec3 arm = vec3_across(vec3_sub(point_of_push(mover, feet, touch), center_of(mover, body)), mover->up);
    const ls_vec3 lever = vec3_cross(no_longer_than(arm, body->reach), direction);
    const ls_vec3 own = quat_unrotate(quat_mul(body->rotation, body->inertia_rotation), lever);
    const float mobility = 1.0f / body->mass + own.x * own.x / body->inertia.x + own.y * own.y / body->inertia.y +
                           own.z * own.z / body->inertia.z;
    const float time = 1.0f / (float)read_settings(&mover->world->state)->tuning.rate,
                pace = vec3_dot(velocity, direction);
    /* Friction will slow it again through the next step, and it is its mean speed that must match. */
    const float lead = float_clamp(-0.5f * time * vec3_dot(body->acceleration, direction), 0.0f, float_abs(pace));
    const float lag = pace + lead - vec3_dot(body->velocity, direction) - vec3_dot(body->angular_velocity, lever);
    const float impulse = pace > 0.0f ? float_min(lag / mobility, mover->character.build.push_force * time) : 0.0f;
    if (!(impulse > 0.0f)) return 0.0f;
    give(
        mover, touch->shape,
        (ls_body_push_args){body->key, LS_PUSH_IMPULSE, 1, vec3_scale(direction, impulse), vec3_scale(lever, impulse)});
    return impulse;
}

/* A force for the next step. Under a character that keeps still, the ground may sleep. */
static void weigh_on(ls_mover *mover, const ls_stance *footing, bool wakes)
{
    const ls_body_record *body = body_of_shape(mover, footing->touch.shape);
    if (body->type != LS_BODY_DYNAMIC) return;
    const float mass = float_min(mover->character.build.mass, MOST_LOAD * body->mass);
    const ls_vec3 weight = vec3_scale(mover->up, -float_clamp(mass * mover->gravity, 0.0f, LS_MAX_FORCE));
    if (!(rise_of(mover, weight) < 0.0f)) return;
    const ls_vec3 arm = vec3_sub(point_of_push(mover, footing->feet, &footing->touch), center_of(mover, body));
    give(mover, footing->touch.shape,
         (ls_body_push_args){body->key, LS_PUSH_FORCE, wakes, weight, vec3_cross(arm, weight)});
}

static void report(const ls_mover *mover, const ls_bump *touch, float speed, float impulse)
{
    const ls_shape_record *shape = read_shape(&mover->world->state, touch->shape);
    ls_reporter_add(&mover->world->reporter, &mover->world->state,
                    (ls_event){.type = LS_EVENT_CHARACTER_TOUCH,
                               .a = mover->character.body,
                               .b = shape->body,
                               .shape_a = LS_CHARACTER_SHAPE,
                               .shape_b = shape->number,
                               .point = position_plus(mover->origin, touch->point),
                               .normal = vec3_neg(touch->normal),
                               .speed = speed,
                               .impulse = impulse,
                               .triangle = touch->triangle,
                               .material = touch->material});
}

/* A body that it is pushing gives way just enough not to stop it, and must still be pushed. */
static void note_bodies_at_hand(ls_mover *mover, ls_route *route, ls_vec3 velocity)
{
    const float reach = 1.1f * mover->skin;
    for (uint32_t i = 0; i < mover->scratch->obstacles.count; ++i) {
        ls_obstacle *obstacle = &mover->scratch->obstacles.items[i];
        if (!(obstacle->nature & LS_OBSTACLE_DYNAMIC) ||
            !ls_obstacle_is_near(obstacle, route->feet, route->feet, reach))
            continue;
        const ls_gap gap = ls_obstacle_measure(mover, obstacle, route->feet);
        const ls_bump touch = ls_obstacle_touch(mover, obstacle, &gap);
        if (gap.width < reach && vec3_dot(velocity, gap.normal) < -0.01f * vec3_length(velocity))
            ls_route_note(route, &touch);
    }
}

void ls_mover_act_on_touches(ls_mover *mover, ls_route *route, const ls_stance *footing, ls_vec3 velocity)
{
    const ls_vec3 over_all = vec3_add(velocity, mover->character.ground.velocity);
    note_bodies_at_hand(mover, route, velocity);
    for (uint32_t i = 0; i < route->touch_count; ++i) {
        const ls_bump *touch = &route->touches[i];
        const bool stands_on_it = footing->kind == LS_FOOTING_GROUND &&
                                  body_of_shape(mover, touch->shape) == body_of_shape(mover, footing->touch.shape);
        const float impulse = stands_on_it ? 0.0f : push(mover, route->feet, touch, over_all);
        if (mover->character.build.flags & LS_CHARACTER_TOUCH_EVENTS)
            report(mover, touch, float_max(-vec3_dot(velocity, touch->normal), 0.0f), impulse);
    }
    if (footing->kind == LS_FOOTING_GROUND)
        weigh_on(mover, footing,
                 route->outcome & LS_CHARACTER_LANDED || vec3_length(vec3_across(velocity, mover->up)) > 0.0f);
}
