/* A kind of vehicle that the library does not have, made from its parts, rays and commands: a motorcycle whose rider
 * leans into the bend. A game that rolls back must save `bike` with the rest of its own state, and compile this
 * arithmetic as docs/determinism.md says. */
#include <lockstep/lockstep.h>

#include <stdio.h>

#define MASS 250.0f
#define SECONDS (1.0f / 60)

enum { FRONT, REAR, WHEELS };

typedef struct bike {
    ls_body body;
    ls_vehicle_def engine;
    ls_wheel_def wheels[WHEELS];
    ls_drivetrain drivetrain;
    ls_rolling_wheel rolling[WHEELS];
} bike;

static float dot(ls_vec3 a, ls_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static ls_vec3 cross(ls_vec3 a, ls_vec3 b)
{
    return (ls_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static ls_vec3 scaled(ls_vec3 v, float factor)
{
    return (ls_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* The car's engine and rear wheels, at a mass that gives each of two wheels its share. */
static bike build_bike(ls_world *world)
{
    bike b = {.engine = ls_vehicle_default(), .drivetrain = {.size = sizeof b.drivetrain}};
    ls_vehicle_preset preset = ls_vehicle_preset_default(LS_PRESET_CAR);
    preset.mass = 2 * MASS;
    ls_vehicle_preset_get(&preset, &b.engine);
    for (int i = 0; i < WHEELS; ++i) {
        b.wheels[i] = ls_wheel_default();
        ls_vehicle_preset_get_wheel(&preset, 2, &b.wheels[i]);
        b.wheels[i].position = (ls_vec3){0, -0.1f, i == FRONT ? 0.75f : -0.75f};
        /* A push at the ground also rolls the frame, so a tyre feels much less than half of the mass. */
        b.rolling[i] = (ls_rolling_wheel){.size = sizeof b.rolling[i], .carried_mass = MASS / 12};
    }
    ls_body_def def = ls_body_default();
    ls_shape_def frame = ls_shape_box(0.25f, 0.35f, 0.8f);
    def.position = ls_position_from_doubles(0, 0.6, 0);
    frame.density = MASS / (8 * 0.25f * 0.35f * 0.8f);
    ls_body_create(world, &def, &b.body);
    ls_shape_create(world, b.body, &frame, NULL);
    return b;
}

static void run_wheel(ls_world *world, bike *b, int which, const ls_body_state *frame, float angle)
{
    const ls_wheel_def *wheel = &b->wheels[which];
    ls_rolling_wheel *rolling = &b->rolling[which];
    const float reach = wheel->travel + wheel->radius;
    ls_query ray = ls_query_ray(ls_position_offset(frame->position, ls_quat_rotate(frame->rotation, wheel->position)),
                                ls_quat_rotate(frame->rotation, (ls_vec3){0, -reach, 0}));
    ray.filter.ignored = &b->body;
    ray.filter.ignored_count = 1;
    ls_hit hit;
    uint32_t count = 0;
    ls_world_query(world, &ray, &hit, 1, &count, NULL);
    rolling->load = 0;
    if (!count) {
        ls_wheel_roll(wheel, rolling, SECONDS, NULL);
        return;
    }

    const ls_vec3 heading = ls_quat_rotate(frame->rotation, (ls_vec3){ls_sin(angle), 0, ls_cos(angle)});
    const ls_vec3 left = cross(hit.normal, heading), forward = cross(left, hit.normal);
    const ls_vec3 swing = cross(frame->angular_velocity, ls_position_difference(hit.point, frame->position));
    const ls_vec3 velocity = {frame->velocity.x + swing.x, frame->velocity.y + swing.y, frame->velocity.z + swing.z};
    ls_shape_def ground = ls_shape_plane();
    ls_shape_get(world, hit.shape, &ground);
    const float compression = reach - hit.distance;
    ls_suspension_force(wheel, compression, -dot(velocity, hit.normal), compression, &rolling->load, NULL);
    rolling->friction = ground.friction;
    rolling->forward_speed = dot(velocity, forward);
    rolling->side_speed = dot(velocity, left);
    ls_wheel_roll(wheel, rolling, SECONDS, NULL);
    ls_body_apply_force_at(world, b->body, scaled(hit.normal, rolling->load), hit.point);
    ls_body_apply_force_at(world, b->body, scaled(forward, rolling->forward_force), hit.point);
    ls_body_apply_force_at(world, b->body, scaled(left, rolling->side_force), hit.point);
}

/* Returns its lean to the left. */
static float ride(ls_world *world, bike *b, const ls_vehicle_input *input, float curvature)
{
    ls_body_state frame;
    ls_body_get_state(world, b->body, &frame);
    const ls_vec3 ahead = ls_quat_rotate(frame.rotation, (ls_vec3){0, 0, 1});
    const float speed = dot(frame.velocity, ahead);
    ls_drivetrain_step(&b->engine, input, b->rolling[REAR].spin, speed / b->wheels[REAR].radius, SECONDS,
                       &b->drivetrain, NULL);
    b->rolling[REAR].torque = b->drivetrain.torque;
    b->rolling[REAR].added_inertia = b->drivetrain.inertia;
    for (int i = 0; i < WHEELS; ++i) {
        float angle;
        ls_ackermann_angle(curvature, b->wheels[i].position.z - b->wheels[REAR].position.z, 0, &angle, NULL);
        b->rolling[i].brake_torque = b->drivetrain.brake * b->wheels[i].brake_torque;
        run_wheel(world, b, i, &frame, angle);
    }
    /* The rider holds the lean at which the weight and the bend balance. */
    const float lean = ls_asin(-ls_quat_rotate(frame.rotation, (ls_vec3){1, 0, 0}).y);
    const float wanted = ls_atan2(speed * frame.angular_velocity.y, 9.81f);
    ls_body_apply_torque(world, b->body,
                         scaled(ahead, 6000 * (lean - wanted) - 400 * dot(frame.angular_velocity, ahead)));
    return lean;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    ls_body road;
    ls_body_def def = ls_body_default();
    const ls_shape_def plane = ls_shape_plane();
    def.type = LS_BODY_STATIC;
    ls_body_create(world, &def, &road);
    ls_shape_create(world, road, &plane, NULL);

    bike b = build_bike(world);
    float lean = 0;
    for (int step = 0; step < 600; ++step) {
        const ls_vehicle_input input = {.throttle = b.rolling[FRONT].forward_speed < 10 ? 0.4f : 0.15f};
        lean = ride(world, &b, &input, step < 240 ? 0 : 1.0f / 30);
        ls_world_step(world);
        if (step % 60 == 59)
            printf("%4.1f m/s in gear %d, leaning by %.2f\n", (double)b.rolling[FRONT].forward_speed,
                   (int)b.drivetrain.gear, (double)lean);
    }
    ls_world_destroy(world);
    return !(b.rolling[FRONT].forward_speed > 8 && lean > 0.2f && lean < 0.5f);
}
