/* Dynamic ground. Whether its contacts and joints will hold it is not known here, so the wheels must be stable on it
 * either way. Along the surface it is taken to be free: if it is held, the tyres are only a little softer. Across the
 * surface it is taken to go on as in the last step, so that a spring on held ground is no softer. */
#include "modules/vehicle/rig.h"

/* Ground that is lighter than this share of the chassis is given as much less of the tyres' forces, or it would be shot
 * out from under them. */
#define LIGHTEST_GROUND (1.0f / 64.0f)
/* A soft contact sinks under a load that is many times its body's own weight. */
#define MOST_LOAD 20.0f

ls_pushed ls_pushed_of(const ls_body_record *body, uint32_t id, float mobility)
{
    const ls_mat3 axes = mat3_from_quat(quat_mul(body->rotation, body->inertia_rotation));
    const ls_vec3 inverse =
        vec3_of(float_inverse(body->inertia.x), float_inverse(body->inertia.y), float_inverse(body->inertia.z));
    ls_sym3 inverse_inertia = sym3_from_axes(axes, vec3_scale(inverse, mobility));
    if (body->options.flags & 7 * LS_BODY_LOCK_TURN_X)
        inverse_inertia = sym3_locked(inverse_inertia, body_free_axes(body, LS_BODY_LOCK_TURN_X));
    return (ls_pushed){.id = id,
                       .velocity = body->velocity,
                       .spin = body->angular_velocity,
                       .inverse_mass = vec3_scale(body_free_axes(body, LS_BODY_LOCK_X), mobility / body->mass),
                       .inverse_inertia = inverse_inertia};
}

static uint32_t first_load_on(const ls_fleet *fleet, uint64_t ground)
{
    uint32_t low = 0;
    for (uint32_t high = fleet->loads.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (fleet->loads.items[middle].key[0] < ground)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The vehicles on it share its mass, as each is solved alone. */
ls_pushed *ls_rig_ground(ls_rig *rig, const ls_state *state, const ls_fleet *fleet, uint32_t id)
{
    for (uint32_t i = 0; i < rig->ground_count; ++i)
        if (rig->grounds[i].id == id) return &rig->grounds[i];
    const ls_body_record *body = read_body(state, id);
    const ls_sort_item *loads = fleet->loads.items;
    const uint32_t first = first_load_on(fleet, body->key);
    uint32_t end = first, vehicles = 0;
    for (; end < fleet->loads.count && loads[end].key[0] == body->key; ++end)
        vehicles += end == first || loads[end].key[1] != loads[end - 1].key[1];
    ls_pushed *ground = &rig->grounds[rig->ground_count++];
    *ground = ls_pushed_of(body, id, (float)vehicles);
    ground->wheels_each = (float)(end - first) / (float)vehicles;
    return ground;
}

static float ground_mobility(const ls_stand *stand, int way)
{
    const ls_vec3 along = stand->ways[way], lever = vec3_cross(stand->ground_arm, along);
    return vec3_dot(vec3_mul(along, along), stand->ground->inverse_mass) +
           vec3_dot(lever, sym3_apply(stand->ground->inverse_inertia, lever));
}

/* Ground that a damper would stop within a step cannot be given all of the suspension's force without shaking. It is
 * given a part, and for the rest the wheel's part of the vehicle's weight, which does not answer its motion. */
static void share_forces(const ls_rig *rig, const ls_state *state, ls_stand *stand)
{
    const ls_body_record *chassis = read_body(state, rig->chassis.id), *ground = read_body(state, stand->ground->id);
    const float upward = ground_mobility(stand, LS_UPWARD);
    const float gravity = -vec3_dot(read_settings(state)->tuning.gravity, stand->ways[LS_UPWARD]);
    const float carried = float_min(chassis->mass / (float)rig->stand_count, MOST_LOAD * ground->mass);
    stand->shares[LS_UPWARD] = 1.0f / float_max(stand->damper * upward * stand->ground->wheels_each, 1.0f);
    stand->dead_weight =
        (1.0f - stand->shares[LS_UPWARD]) * carried * float_max(gravity * chassis->options.gravity_scale, 0.0f);
    stand->mobility += stand->shares[LS_UPWARD] * upward;
    for (int way = LS_FORWARD; way <= LS_SIDEWAYS; ++way) {
        stand->shares[way] = float_min(ground->mass / (LIGHTEST_GROUND * chassis->mass), 1.0f);
        stand->patch.mobility[way] += stand->shares[way] * ground_mobility(stand, way);
        push_body(stand->ground, stand->ground_arm,
                  vec3_scale(stand->ways[way], -stand->shares[way] * stand->patch.impulse[way]));
    }
}

void ls_rig_load_grounds(ls_rig *rig, const ls_state *state)
{
    for (ls_stand *stand = rig->stands; stand < rig->stands + rig->stand_count; ++stand)
        if (stand->ground) share_forces(rig, state, stand);
    for (ls_stand *stand = rig->stands; stand < rig->stands + rig->stand_count; ++stand) {
        if (!stand->ground) continue;
        const ls_body_record *body = read_body(state, stand->ground->id);
        const ls_vec3 arm = stand->ground_arm;
        const ls_vec3 expected =
            vec3_add_scaled(velocity_at(body->velocity, body->angular_velocity, arm),
                            velocity_at(body->acceleration, body->angular_acceleration, arm), rig->seconds);
        const ls_vec3 modelled = velocity_at(stand->ground->velocity, stand->ground->spin, arm);
        stand->drift[LS_UPWARD] += vec3_dot(vec3_sub(modelled, expected), stand->ways[LS_UPWARD]);
    }
}
