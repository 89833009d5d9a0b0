/* Takes back a part of what the solver did to stop a blow. It goes by the lighter body's change of motion in the step,
 * which has the friction and the bounce in it, and gives the heavier the opposite impulse. */
#include "core/base/float_math.h"
#include "core/collision/materials.h"
#include "modules/destruction/split.h"

/* Of the lighter body and the heavier, which may be immovable. */
typedef struct motion {
    ls_vec3 velocities[2], spins[2];
} motion;

static ls_quat principal_axes(const ls_body_record *body)
{
    return quat_mul(body->rotation, body->inertia_rotation);
}

static ls_position center_of(const ls_body_record *body)
{
    return position_plus(body->position, quat_rotate(body->rotation, body->center));
}

/* The heavier's velocity is that at the point, unless it is dynamic. */
static motion motion_now(const ls_body_record pair[2], ls_position point)
{
    motion now = {{pair[0].velocity, pair[1].velocity}, {pair[0].angular_velocity, pair[1].angular_velocity}};
    if (pair[1].type != LS_BODY_DYNAMIC)
        now.velocities[1] =
            vec3_add(now.velocities[1], vec3_cross(now.spins[1], position_difference(point, center_of(&pair[1]))));
    return now;
}

static motion motion_before(const ls_body_record pair[2], motion now, float seconds)
{
    for (int i = 0; i < 2 && pair[i].type == LS_BODY_DYNAMIC; ++i) {
        now.velocities[i] = vec3_add_scaled(now.velocities[i], pair[i].acceleration, -seconds);
        now.spins[i] = vec3_add_scaled(now.spins[i], pair[i].angular_acceleration, -seconds);
    }
    return now;
}

/* The change that undoes the lighter's whole step, and keeps the momentum and the angular momentum. */
static motion undoing(const ls_body_record pair[2], float seconds)
{
    const ls_body_record *mover = &pair[0], *other = &pair[1];
    motion undo = {{vec3_scale(mover->acceleration, -seconds)}, {vec3_scale(mover->angular_acceleration, -seconds)}};
    if (other->type != LS_BODY_DYNAMIC) return undo;
    /* For each kilogram of the heavier, so that nothing overflows. */
    undo.velocities[1] = vec3_scale(undo.velocities[0], -mover->mass / other->mass);
    const ls_vec3 twist =
        vec3_mul(quat_unrotate(principal_axes(mover), undo.spins[0]), vec3_scale(mover->inertia, 1.0f / other->mass));
    const ls_vec3 moment =
        vec3_sub(vec3_cross(position_difference(center_of(mover), center_of(other)), undo.velocities[1]),
                 quat_rotate(principal_axes(mover), twist));
    const ls_vec3 inverse =
        vec3_of(other->mass / other->inertia.x, other->mass / other->inertia.y, other->mass / other->inertia.z);
    undo.spins[1] = quat_rotate(principal_axes(other), vec3_mul(quat_unrotate(principal_axes(other), moment), inverse));
    return undo;
}

/* With itself, a motion gives twice the pair's energy about their centre of mass, for each kilogram of the lighter. */
static float product(const ls_body_record pair[2], const motion *a, const motion *b)
{
    const float reduced = pair[1].type == LS_BODY_DYNAMIC ? pair[1].mass / (pair[0].mass + pair[1].mass) : 1.0f;
    float sum =
        reduced * vec3_dot(vec3_sub(a->velocities[0], a->velocities[1]), vec3_sub(b->velocities[0], b->velocities[1]));
    for (int i = 0; i < 2 && pair[i].type == LS_BODY_DYNAMIC; ++i) {
        const ls_quat axes = principal_axes(&pair[i]);
        sum += vec3_dot(vec3_mul(quat_unrotate(axes, a->spins[i]), vec3_scale(pair[i].inertia, 1.0f / pair[0].mass)),
                        quat_unrotate(axes, b->spins[i]));
    }
    return sum;
}

/* The largest share of `undo` that leaves them no more energy than they came with, less what was spent. The hits alone
 * do not say: chunks that wedge press on each other much harder than it takes to stop them. */
static float affordable_share(const ls_body_record pair[2], const motion *now, const motion *undo, float seconds,
                              float spent)
{
    const motion before = motion_before(pair, *now, seconds);
    const float room = product(pair, &before, &before) - 2.0f * spent / pair[0].mass - product(pair, now, now);
    const float slope = product(pair, now, undo), curve = product(pair, undo, undo);
    if (!(curve > LS_TINY && float_is_finite(curve))) return 0.0f;
    const float least = -slope / curve, square = least * least + room / curve;
    return float_is_finite(square) ? least + float_sqrt(float_max(square, 0.0f)) : 0.0f;
}

/* The share of the lighter's change of motion that the blow accounts for, and that the bonds did not need. */
static float unneeded_share(const ls_world *world, const ls_blow *b, const ls_body_record *mover, float left)
{
    const ls_state *state = &world->state;
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_event *hit = &world->reporter.events.items[b->hits->value / 2];
    const ls_substance mixed = ls_substance_mix(
        &read_shape(state, find_shape(state, hit->a, hit->shape_a))->material,
        ls_substance_of(state, read_shape(state, find_shape(state, hit->b, hit->shape_b)), hit->material));
    const float bounce = b->speed > tuning->restitution_threshold ? mixed.restitution : 0.0f;
    const ls_vec3 dealt =
        vec3_scale(b->impulse, (mover->key == b->piece ? -1.0f : 1.0f) * (1.0f + bounce) / mover->mass);
    const ls_vec3 change = vec3_scale(mover->acceleration, 1.0f / (float)tuning->rate);
    const float square = vec3_dot(dealt, dealt), along = vec3_dot(change, dealt);
    if (!(along > LS_TINY && float_is_finite(along) && float_is_finite(square))) return 0.0f;
    const float most = float_sqrt(square) * float_sqrt(1.0f + mixed.friction * mixed.friction);
    const float accounted = float_min(float_min(square / along, most / float_max(vec3_length(change), LS_TINY)), 1.0f);
    return accounted * (float_sqrt(left / b->energy) + bounce) / (1.0f + bounce);
}

/* The accelerations follow, so that another blow in this step does not undo the same change again. */
static void change_motion(ls_body_record *body, ls_vec3 velocity, ls_vec3 spin, float rate)
{
    velocity = stored_speed(velocity);
    spin = stored_speed(spin);
    body->velocity = stored_speed(vec3_add(body->velocity, velocity));
    body->angular_velocity = stored_speed(vec3_add(body->angular_velocity, spin));
    body->acceleration = vec3_stored(vec3_add_scaled(body->acceleration, velocity, rate));
    body->angular_acceleration = vec3_stored(vec3_add_scaled(body->angular_acceleration, spin, rate));
}

void ls_give_back(ls_world *world, const ls_blow *b, float left)
{
    const ls_state *state = &world->state;
    const float rate = (float)read_settings(state)->tuning.rate;
    const uint32_t striker = find_body(state, b->striker), piece = find_body(state, b->piece);
    const float masses[2] = {read_body(state, striker)->mass, read_body(state, piece)->mass};
    const bool piece_is_lighter = !(masses[0] > 0.0f) || (masses[1] > 0.0f && masses[1] < masses[0]);
    const uint32_t ids[2] = {piece_is_lighter ? piece : striker, piece_is_lighter ? striker : piece};
    const ls_body_record pair[2] = {*read_body(state, ids[0]), *read_body(state, ids[1])};
    if (pair[0].type != LS_BODY_DYNAMIC) return;

    const motion now = motion_now(pair, world->reporter.events.items[b->hits->value / 2].point);
    const motion undo = undoing(pair, 1.0f / rate);
    const float share = float_min(unneeded_share(world, b, &pair[0], left),
                                  affordable_share(pair, &now, &undo, 1.0f / rate, b->energy - left));
    for (int i = 0; share > 0.0f && i < 2 && pair[i].type == LS_BODY_DYNAMIC; ++i)
        change_motion(ls_disturb(world, ids[i]), vec3_scale(undo.velocities[i], share),
                      vec3_scale(undo.spins[i], share), rate);
}
