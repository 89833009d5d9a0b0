/* Sets up the chassis and the wheels' contacts. */
#include "modules/vehicle/rig.h"

#include "core/collision/materials.h"
#include "core/geometry/convex.h"

/* The share of a standing tyre's stretch, or of a bottomed wheel's overlap, that a step takes back. */
#define RECOVERY 0.2f
/* Metres a second before the length scale. A kerb that bottoms a wheel out must not throw the vehicle. */
#define MOST_RECOVERY_SPEED 0.5f

static void take_up_chassis(ls_rig *rig, const ls_state *state, const ls_drive *drive)
{
    const ls_body_record *body = read_body(state, drive->body);
    const float resistance = drive->record->build.drag * vec3_length(body->velocity);
    rig->drag = vec3_scale(body->velocity, -float_min(resistance, body->mass / rig->seconds));
    const ls_vec3 force = vec3_add_scaled(vec3_add(body->force, rig->drag), read_settings(state)->tuning.gravity,
                                          body->mass * body->options.gravity_scale);
    ls_pushed *chassis = &rig->chassis;
    *chassis = ls_pushed_of(body, drive->body, 1.0f);
    chassis->velocity = vec3_add_scaled(chassis->velocity, vec3_mul(force, chassis->inverse_mass), rig->seconds);
    chassis->spin = vec3_add_scaled(chassis->spin, sym3_apply(chassis->inverse_inertia, body->torque), rig->seconds);
    rig->center = quat_rotate(body->rotation, body->center);
}

/* Returns the velocity of the surface under the wheel. */
static ls_vec3 meet_ground(ls_rig *rig, const ls_state *state, const ls_fleet *fleet, ls_stand *stand)
{
    const ls_corner *corner = stand->corner;
    const ls_body_record *body = read_body(state, corner->ground);
    const ls_shape_record *shape = read_shape(state, corner->shape);
    const ls_substance *surface = ls_substance_of(state, shape, corner->material);
    ls_vec3 belt = vec3_all(0.0f), motion = belt;
    stand->friction = surface->friction;
    stand->ground = body->type == LS_BODY_DYNAMIC ? ls_rig_ground(rig, state, fleet, corner->ground) : NULL;
    if (vec3_dot(surface->surface_velocity, surface->surface_velocity) > 0.0f)
        belt = vec3_across(quat_rotate(quat_mul(body->rotation, shape->rotation), surface->surface_velocity),
                           corner->normal);
    if (body->type != LS_BODY_STATIC) {
        const ls_vec3 origin = position_difference(body->position, read_body(state, rig->chassis.id)->position);
        stand->ground_arm = vec3_sub(vec3_sub(corner->point, origin), quat_rotate(body->rotation, body->center));
        motion = velocity_at(body->velocity, body->angular_velocity, stand->ground_arm);
    }
    const ls_vec3 carrying = stand->ground ? belt : vec3_add(belt, motion);
    rig->is_carried |= vec3_dot(carrying, carrying) > 0.0f;
    for (int way = 0; way < LS_WAYS; ++way) stand->drift[way] = -vec3_dot(carrying, stand->ways[way]);
    return vec3_add(belt, motion);
}

static float mobility_along(const ls_rig *rig, ls_stand *stand, int way)
{
    const ls_vec3 along = stand->ways[way], square = vec3_mul(along, along);
    stand->levers[way] = vec3_cross(vec3_sub(stand->corner->point, rig->center), along);
    stand->turns[way] = sym3_apply(rig->chassis.inverse_inertia, stand->levers[way]);
    return vec3_dot(square, rig->chassis.inverse_mass) + vec3_dot(stand->levers[way], stand->turns[way]);
}

/* The spring and the damper act at the end of the step, which is stable however stiff they are. */
static void set_up_spring(const ls_rig *rig, ls_stand *stand, float partner_compression, float rising, float metre)
{
    const ls_wheel_build *wheel = &stand->corner->record->build;
    const float seconds = rig->seconds, leverage = 1.0f / float_max(stand->uprightness, 0.5f);
    const float room = (wheel->travel - stand->corner->compression) * stand->uprightness;
    stand->spring = seconds * leverage * spring_force(wheel, stand->corner->compression, partner_compression);
    stand->damper = seconds * leverage * leverage *
                    (damping_at(wheel, -rising) + seconds * (wheel->stiffness + 2.0f * wheel->anti_roll));
    stand->least = room > 0.0f ? -room / seconds : float_min(-RECOVERY * room / seconds, MOST_RECOVERY_SPEED * metre);
}

/* A tyre's force needs slip, so a standing one would creep. It is stretched instead, and pulls back. */
static void set_up_tyre(const ls_rig *rig, ls_stand *stand, ls_vec3 velocity, bool stays, float metre)
{
    const ls_wheel_record *wheel = stand->corner->record;
    const float crawl = LS_CRAWL_SPEED * metre, tread_speed = stand->rotor->spin * stand->rotor->radius;
    const float forward = vec3_dot(velocity, stand->ways[LS_FORWARD]);
    const float slip[2] = {forward - tread_speed, vec3_dot(velocity, stand->ways[LS_SIDEWAYS])};
    const float reference = float_max(float_abs(forward), crawl);
    stand->slip_ratio = -slip[LS_FORWARD] / reference;
    stand->slip_angle = slip[LS_SIDEWAYS] / reference;
    shape_patch(&stand->patch, &wheel->build, combined_slip(&wheel->build, stand->slip_ratio, stand->slip_angle),
                reference);
    const bool sticks = stays && wheel->ground.footing == LS_WHEEL_GRIPS;
    const float kept = sticks ? float_max(1.0f - float_abs(tread_speed) / crawl, 0.0f) : 0.0f;
    for (int way = LS_FORWARD; way <= LS_SIDEWAYS; ++way) {
        stand->stretch[way] = kept * (wheel->ground.stretch[way] + slip[way] * rig->seconds);
        stand->drift[way] += RECOVERY * stand->stretch[way] / rig->seconds;
    }
}

static float partner_compression(const ls_corner *corners, uint32_t count, uint32_t at)
{
    const uint32_t number = corners[at].record->wheel, other = number % 2 ? at - 1 : at + 1;
    return corners[other < count && corners[other].record->wheel == (number ^ 1) ? other : at].compression;
}

void ls_rig_stand_up(ls_rig *rig, const ls_state *state, const ls_fleet *fleet, const ls_drive *drive)
{
    const ls_body_record *body = read_body(state, drive->body);
    const ls_mat3 axes = mat3_from_quat(body->rotation);
    const float metre = read_settings(state)->tuning.length_scale;
    ls_vec3 ground_velocities = vec3_all(0.0f), headings = vec3_all(0.0f);
    take_up_chassis(rig, state, drive);
    rig->stand_count = rig->ground_count = 0;
    rig->is_carried = false;
    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        ls_corner *corners = fleet->corners.items + drive->first_corner, *corner = &corners[i];
        if (corner->ground == LS_NONE) continue;
        ls_stand *stand = &rig->stands[rig->stand_count++];
        const ls_tread *last = &corner->record->ground;
        stand->corner = corner;
        stand->rotor = &rig->rotors[rig->rotor_of[i]];
        stand->uprightness = vec3_dot(corner->normal, axes.y);
        stand->ways[LS_UPWARD] = corner->normal;
        stand->ways[LS_FORWARD] = vec3_unit(vec3_cross(vec3_cross(axes.y, corner->heading), corner->normal));
        stand->ways[LS_SIDEWAYS] = vec3_cross(corner->normal, stand->ways[LS_FORWARD]);
        const ls_vec3 surface = meet_ground(rig, state, fleet, stand);
        const ls_vec3 velocity = vec3_sub(
            velocity_at(body->velocity, body->angular_velocity, vec3_sub(corner->point, rig->center)), surface);
        const bool stays = last->key == read_body(state, corner->ground)->key;
        ground_velocities = vec3_add(ground_velocities, surface);
        headings = vec3_add(headings, stand->ways[LS_FORWARD]);
        stand->mobility = mobility_along(rig, stand, LS_UPWARD);
        for (int way = LS_FORWARD; way <= LS_SIDEWAYS; ++way)
            stand->patch.mobility[way] = mobility_along(rig, stand, way);
        set_up_spring(rig, stand, partner_compression(corners, drive->corner_count, i),
                      vec3_dot(velocity, corner->normal), metre);
        set_up_tyre(rig, stand, velocity, stays, metre);

        /* It starts from the last step's forces. */
        stand->load = last->load * rig->seconds;
        stand->patch.impulse[LS_FORWARD] = last->forward_force * rig->seconds;
        stand->patch.impulse[LS_SIDEWAYS] = last->side_force * rig->seconds;
        push_body(&rig->chassis, vec3_sub(corner->point, rig->center), impulse_of(stand));
    }
    if (rig->ground_count) ls_rig_load_grounds(rig, state);
    const ls_vec3 over_ground =
        vec3_add_scaled(body->velocity, ground_velocities, -float_inverse((float)rig->stand_count));
    rig->speed = vec3_dot(over_ground, axes.z);
    rig->climbing_force = -vec3_dot(read_settings(state)->tuning.gravity, headings) * body->options.gravity_scale *
                          body->mass * float_inverse((float)rig->stand_count);
}
