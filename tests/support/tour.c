#include "support/tour.h"

#include "core/base/error.h"

#include <stdio.h>
#include <stdlib.h>

enum { GROUND = 1, BOX, BALL, PILL, ROCK, CAN, CONE, LIFT, BULLET, SLEEPER, ARM, HAND, STREAMED, LATE = STREAMED + 2 };
enum { CAR = 800 };
enum { BOOM = 600, JIB, DOLL, DOLL_BONES = 3 };
enum { PANE = 700, STONE };
enum { SAND = 1, SCOOP = 500 };
enum { NAPKIN = 2, RING = 520 };
enum { JELLY = 3 };
enum { WALKER = 900, ROADSIDE = 1000 };
enum { PLANE = 1, MESH, FIELD, SENSOR, WALL };
enum { SHOULDER = 1, WRIST, ROPE, RAIL };

static bool is_repeated(const tour *t, ls_world *world, ls_result result)
{
    if (t->again) return t->again(t->context, world, result);
    if (result == LS_OK) return false;
    (void)fprintf(stderr, "the tour was refused: %s\n", ls_world_error(world));
    abort();
}

#define GIVE(call)                                   \
    do {                                             \
        if (t->before) t->before(t->context, world); \
    } while (is_repeated(t, world, call))

static ls_body body(uint64_t key)
{
    return (ls_body){key};
}

static ls_shape shape(uint64_t key, uint32_t number)
{
    return (ls_shape){{key}, number};
}

static ls_body_def body_def(uint64_t key, uint32_t type, double x, double y, double z)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, y, z);
    def.flags = LS_BODY_SLEEP_EVENTS;
    return def;
}

static void add_shape(const tour *t, ls_world *world, ls_shape name, ls_shape_def def)
{
    def.number = (uint32_t)name.number;
    def.flags |= LS_SHAPE_CONTACT_EVENTS | LS_SHAPE_HIT_EVENTS;
    GIVE(ls_shape_create(world, name.body, &def, NULL));
}

static void add_body(const tour *t, ls_world *world, ls_body_def def, ls_shape_def solid)
{
    GIVE(ls_body_create(world, &def, NULL));
    add_shape(t, world, shape(def.key, 1), solid);
}

static void add_dynamic(const tour *t, ls_world *world, uint64_t key, double x, double y, ls_shape_def solid)
{
    add_body(t, world, body_def(key, LS_BODY_DYNAMIC, x, y, 0), solid);
}

static ls_shape_def placed(ls_shape_def def, float x, float y, float z)
{
    def.position = (ls_vec3){x, y, z};
    return def;
}

static void add_bodies(const tour *t, ls_world *world)
{
    ls_body_def def = body_def(GROUND, LS_BODY_STATIC, 0, 0, 0);
    ls_shape_def sensor = ls_shape_box(1, 1, 1), ball = ls_shape_sphere(0.5f);
    def.name = "ground";
    sensor.flags = LS_SHAPE_SENSOR;
    ball.rolling_resistance = 0.05f;
    ball.restitution = 0.5f;
    add_body(t, world, def, ls_shape_plane());
    add_shape(t, world, shape(GROUND, MESH), placed(ls_shape_mesh(t->assets[TOUR_MESH]), 5, 0.1f, 0));
    add_shape(t, world, shape(GROUND, FIELD), placed(ls_shape_height_field(t->assets[TOUR_FIELD]), 8, 0.1f, -1));
    add_shape(t, world, shape(GROUND, SENSOR), sensor);
    add_shape(t, world, shape(GROUND, WALL), placed(ls_shape_box(0.05f, 2, 2), -6, 2, 0));

    add_dynamic(t, world, BOX, 0, 0.5, ls_shape_box(0.5f, 0.5f, 0.5f));
    add_dynamic(t, world, BALL, 0, 1.5, ball);
    add_dynamic(t, world, PILL, 5, 0.65, ls_shape_capsule(0.25f, 0.3f));
    add_dynamic(t, world, ROCK, 9, 0.2, ls_shape_hull(t->assets[TOUR_HULL]));
    add_dynamic(t, world, CAN, 2, 0.3, ls_shape_cylinder(0.4f, 0.3f));
    add_dynamic(t, world, CONE, -2, 0.6, ls_shape_cone(0.4f, 0.4f));
    add_body(t, world, body_def(LIFT, LS_BODY_KINEMATIC, -2, 0.1, 0), ls_shape_box(0.6f, 0.1f, 0.6f));
    add_dynamic(t, world, SLEEPER, 14, 0.5, ls_shape_sphere(0.5f));
    add_dynamic(t, world, ARM, 0, 5, ls_shape_box(0.4f, 0.1f, 0.1f));
    add_dynamic(t, world, HAND, 1, 5, ls_shape_sphere(0.2f));
    def = body_def(BULLET, LS_BODY_DYNAMIC, -10, 1, 0);
    def.flags = LS_BODY_BULLET | LS_BODY_MOVE_EVENTS;
    def.velocity.x = 150;
    add_body(t, world, def, ls_shape_sphere(0.05f));
}

static void add_joint(const tour *t, ls_world *world, uint64_t key, uint32_t type, uint64_t a, uint64_t b, ls_vec3 at)
{
    ls_joint_def def = ls_joint_default(type, body(a), body(b));
    def.key = key;
    def.anchor_a = at;
    def.length = type == LS_JOINT_DISTANCE ? 1.0f : 0.0f;
    GIVE(ls_joint_create(world, &def, NULL));
}

static void add_joints(const tour *t, ls_world *world)
{
    const ls_joint shoulder = {SHOULDER}, wrist = {WRIST}, rail = {RAIL};
    const ls_quat straight = {0, 0, 0, 1};
    add_joint(t, world, SHOULDER, LS_JOINT_HINGE, GROUND, ARM, (ls_vec3){0, 5, 0});
    add_joint(t, world, WRIST, LS_JOINT_BALL, ARM, HAND, (ls_vec3){1, 0, 0});
    add_joint(t, world, ROPE, LS_JOINT_DISTANCE, GROUND, HAND, (ls_vec3){1, 6, 0});
    add_joint(t, world, RAIL, LS_JOINT_SIX_DOF, GROUND, CAN, (ls_vec3){2, 0.3f, 0});
    GIVE(ls_joint_set_limit(world, shoulder, LS_AXIS_TWIST, (ls_joint_limit){-1, 1, 0, 1}));
    GIVE(ls_joint_set_motor(world, shoulder, LS_AXIS_TWIST, (ls_joint_motor){1, 50}));
    GIVE(ls_joint_set_spring(world, rail, LS_AXIS_X, (ls_joint_spring){0.1f, 2, 1, LS_UNLIMITED}));
    GIVE(ls_joint_set_rotation_spring(world, wrist, (ls_joint_rotation_spring){straight, 2, 1, 100}));
    GIVE(ls_joint_set_rotation_motor(world, wrist, (ls_joint_rotation_motor){{0, 1, 0}, 5}));
    GIVE(ls_joint_set_frames(world, wrist, (ls_vec3){0.9f, 0, 0}, straight, (ls_vec3){-0.1f, 0, 0}, straight));
    GIVE(ls_joint_set_collide(world, rail, true));
    GIVE(ls_joint_set_locked(world, rail, 1 << LS_AXIS_Z));
}

static void add_extras(const tour *t, ls_world *world)
{
    const ls_shape_def ice = ls_shape_sphere(1);
    const float heights[] = {0.05f, 0};
    GIVE(ls_world_set_layers_collide(world, 1, 2, false));
    GIVE(ls_body_set_ignored(world, body(BOX), body(CAN), true));
    GIVE(ls_body_override_mass(world, body(BALL), LS_MASS_TOTAL, &(ls_mass){.mass = 40}));
    GIVE(ls_shape_set_triangle_material(world, shape(GROUND, MESH), 1, &ice));
    GIVE(ls_height_field_edit(world, shape(GROUND, FIELD), &(ls_height_area){0, 0, 2, 1}, heights, NULL));
    GIVE(ls_body_sleep(world, body(SLEEPER)));
}

static void add_character(const tour *t, ls_world *world)
{
    const ls_body_def def = body_def(WALKER, LS_BODY_KINEMATIC, 5, 0.2, 0.6);
    ls_character_def character = ls_character_default();
    character.flags = LS_CHARACTER_TOUCH_EVENTS;
    GIVE(ls_body_create(world, &def, NULL));
    GIVE(ls_character_create(world, body(WALKER), &character));
    GIVE(ls_character_set_velocity(world, body(WALKER), (ls_vec3){0, 0, -2}));
    GIVE(ls_character_set_height(world, body(WALKER), 1));
}

static void direct_character(const tour *t, ls_world *world)
{
    ls_character_def character = ls_character_default();
    character.kind = LS_CHARACTER_BOX;
    GIVE(ls_character_set(world, body(WALKER), &character));
    GIVE(ls_character_move(world, body(WALKER), (ls_vec3){0.1f, 0, 0}));
    GIVE(ls_character_turn(world, body(WALKER), (ls_quat){0, 1, 0, 2}));
    GIVE(ls_character_jump(world, body(WALKER), (ls_vec3){0, 0.1f, 0}));
}

static void add_vehicle(const tour *t, ls_world *world)
{
    const ls_vehicle_def vehicle = ls_vehicle_default();
    ls_wheel_def wheels[3];
    for (int i = 0; i < 3; ++i) {
        wheels[i] = ls_wheel_default();
        wheels[i].position = (ls_vec3){i == 2 ? 0.0f : (float)i - 0.5f, -0.1f, i == 2 ? 1.0f : -1.0f};
    }
    add_body(t, world, body_def(CAR, LS_BODY_DYNAMIC, 0, 0.6, 12), ls_shape_box(0.5f, 0.2f, 1));
    GIVE(ls_vehicle_create(world, body(CAR), &vehicle, wheels, 3));
    GIVE(ls_vehicle_set_input(world, body(CAR), &(ls_vehicle_input){.throttle = 1, .steer = 0.5f}));
}

static void direct_vehicle(const tour *t, ls_world *world)
{
    ls_vehicle_def vehicle = ls_vehicle_default();
    const ls_wheel_def wheel = ls_wheel_default();
    vehicle.cast = LS_WHEEL_CYLINDER;
    GIVE(ls_vehicle_set(world, body(CAR), &vehicle));
    GIVE(ls_vehicle_set_wheel(world, body(CAR), 5, &wheel));
    GIVE(ls_vehicle_remove_wheel(world, body(CAR), 0));
    GIVE(ls_vehicle_set_gear(world, body(CAR), 2));
}

static void add_destructible(const tour *t, ls_world *world)
{
    const ls_body_def def = body_def(PANE, LS_BODY_STATIC, -12, 1, 0);
    const ls_shape_def chunks = ls_shape_hull(t->assets[TOUR_FRACTURE]);
    ls_destructible_def fragility = ls_destructible_default();
    fragility.debris_lifetime = 0.05f;
    GIVE(ls_body_create(world, &def, NULL));
    GIVE(ls_destructible_create(world, body(PANE), &chunks, &fragility));
    GIVE(ls_destructible_anchor(world, body(PANE), (ls_vec3){-1, -1, -1}, (ls_vec3){1, 1, 1}));
    ls_body_def stone = body_def(STONE, LS_BODY_DYNAMIC, -12, 1, -0.8);
    stone.velocity.z = 10;
    add_body(t, world, stone, ls_shape_sphere(0.1f));
}

static void break_destructible(const tour *t, ls_world *world)
{
    GIVE(ls_destructible_damage(world, body(PANE), ls_position_from_doubles(-12, 1, 0), 2, 300));
    GIVE(ls_destructible_detach(world, shape(PANE, 1)));
}

static void add_linkages(const tour *t, ls_world *world)
{
    add_dynamic(t, world, BOOM, 20, 0.2, ls_shape_sphere(0.2f));
    add_dynamic(t, world, JIB, 21, 0.2, ls_shape_sphere(0.2f));
    add_joint(t, world, JIB, LS_JOINT_BALL, BOOM, JIB, (ls_vec3){1, 0, 0});
    GIVE(ls_articulation_attach(world, (ls_joint){JIB}));
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[DOLL_BONES] = {{.size = sizeof *bones}};
    ls_humanoid_get_bones(&person, bones, DOLL_BONES, NULL);
    ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_ARTICULATED, bones, DOLL_BONES);
    def.key = DOLL;
    def.position = ls_position_from_doubles(24, -0.85, 0);
    GIVE(ls_ragdoll_create(world, &def, NULL));
}

static void direct_articulation(const tour *t, ls_world *world)
{
    const ls_vec3 turn = {0, 0.5f, 0};
    GIVE(ls_articulation_set_pose(world, body(BOOM), ls_position_from_doubles(20, 0.2, 1), (ls_quat){0, 0, 0, 1}));
    GIVE(ls_link_set_position(world, (ls_joint){JIB}, turn));
    GIVE(ls_link_set_speed(world, (ls_joint){JIB}, turn));
    GIVE(ls_link_apply_force(world, (ls_joint){JIB}, turn));
}

/* A ragdoll's functions cannot be queued. */
static void direct_ragdoll(const tour *t, ls_world *world)
{
    const ls_ragdoll doll = {DOLL};
    const ls_position at = ls_position_from_doubles(24, 0.2, 0);
    const ls_quat level = {0, 0, 0, 1};
    const ls_bone_pose poses[DOLL_BONES] = {{{0, 0, 0}, level}, {{0, 0.1f, 0}, level}, {{0, 0.29f, 0}, level}};
    GIVE(ls_ragdoll_set_poses(world, doll, at, level, poses, DOLL_BONES));
    GIVE(ls_ragdoll_set_kinematic(world, doll, 0, true));
    GIVE(ls_ragdoll_follow(world, doll, at, level, poses, DOLL_BONES));
    GIVE(ls_ragdoll_drive(world, doll, poses, DOLL_BONES, 5, 1, 100));
}

static void push_about(const tour *t, ls_world *world)
{
    const ls_vec3 nudge = {1, 0, 2};
    const ls_position point = ls_position_from_doubles(0.2, 1.5, 0);
    GIVE(ls_body_set_velocity(world, body(PILL), (ls_vec3){0, -2, 0}));
    GIVE(ls_body_set_angular_velocity(world, body(ROCK), nudge));
    GIVE(ls_body_set_damping(world, body(ARM), 0.1f, 0.2f));
    GIVE(ls_body_apply_impulse(world, body(BALL), nudge));
    GIVE(ls_body_apply_impulse_at(world, body(BALL), nudge, point));
    GIVE(ls_body_apply_angular_impulse(world, body(BALL), nudge));
    GIVE(ls_body_apply_force(world, body(BOX), nudge));
    GIVE(ls_body_apply_force_at(world, body(BOX), nudge, point));
    GIVE(ls_body_apply_torque(world, body(CAN), nudge));
    GIVE(ls_body_push(world, body(HAND), LS_PUSH_ACCELERATION, nudge, nudge, true));
    GIVE(ls_body_set_target(world, body(LIFT), ls_position_from_doubles(-2, 0.11, 0), (ls_quat){0, 0.01f, 0, 1}));
}

static void change_things(const tour *t, ls_world *world)
{
    ls_settings settings = ls_world_default().settings;
    ls_body_def options = ls_body_default();
    const ls_shape_def rock = ls_shape_hull(t->assets[TOUR_HULL]);
    settings.iterations = 2;
    options.flags = LS_BODY_LOCK_Z | LS_BODY_STABILIZE;
    options.substeps = 5;
    GIVE(ls_world_set_settings(world, &settings));
    GIVE(ls_body_set_options(world, body(PILL), &options));
    GIVE(ls_body_set_type(world, body(LIFT), LS_BODY_DYNAMIC));
    GIVE(ls_body_wake(world, body(SLEEPER), 1));
    GIVE(ls_body_set_pose(world, body(BULLET), ls_position_from_doubles(0.7, 0.5, 0), (ls_quat){0, 0, 0, 1}));
    GIVE(ls_shape_set(world, shape(CONE, 1), &rock));
    GIVE(ls_joint_set_strength(world, (ls_joint){WRIST}, 0.001f, LS_UNLIMITED));
    add_dynamic(t, world, LATE, 2, 0.9, ls_shape_box(0.3f, 0.3f, 0.3f));
}

static void remove_things(const tour *t, ls_world *world)
{
    GIVE(ls_joint_set_broken(world, (ls_joint){RAIL}, true));
    GIVE(ls_joint_destroy(world, (ls_joint){ROPE}));
    GIVE(ls_body_set_enabled(world, body(PILL), false));
    GIVE(ls_shape_destroy(world, shape(GROUND, FIELD)));
    GIVE(ls_body_destroy(world, body(BOX)));
    GIVE(ls_articulation_detach(world, (ls_joint){JIB}));
    GIVE(ls_vehicle_destroy(world, body(CAR)));
    GIVE(ls_deformable_destroy(world, (ls_deformable){SAND}));
    GIVE(ls_character_destroy(world, body(WALKER)));
}

static void add_particles(const tour *t, ls_world *world)
{
    const ls_body_def scoop = body_def(SCOOP, LS_BODY_DYNAMIC, 0, 20, 30);
    const ls_shape_def blade = ls_shape_box(0.25f, 0.05f, 0.25f);
    const ls_particles_def particles = ls_particles_default();
    const ls_particle_material grains = ls_particle_material_default(LS_PARTICLE_GRANULAR);
    ls_deformable_def def = ls_deformable_default();
    def.key = SAND;
    def.substeps = 2;
    GIVE(ls_body_create(world, &scoop, NULL));
    GIVE(ls_shape_create(world, body(SCOOP), &blade, NULL));
    GIVE(ls_particles_create(world, &def, &particles, NULL));
    GIVE(ls_particles_set_material(world, (ls_deformable){SAND}, 1, &grains));
    GIVE(ls_particles_fill(world, (ls_deformable){SAND}, 1, ls_position_from_doubles(0, 20.1, 30),
                           (ls_vec3){0.05f, 0.05f, 0.075f}, (ls_vec3){0, -1, 0}));
}

static void add_soft_body(const tour *t, ls_world *world)
{
    const ls_soft_material stiff = {sizeof stiff, 1e6f, 0.4f, 0.01f};
    ls_soft_body_def soft = ls_soft_body_default(t->assets[TOUR_SOFT]);
    ls_deformable_def def = ls_deformable_default();
    def.key = JELLY;
    def.position = ls_position_from_doubles(0, 19.42, 30);
    def.velocity.y = 1; /* into the scoop */
    def.substeps = soft.max_substeps = 2;
    GIVE(ls_soft_body_create(world, &def, &soft, NULL));
    GIVE(ls_soft_body_set_material(world, (ls_deformable){JELLY}, 1, 3, &stiff));
    soft.density = 200;
    GIVE(ls_soft_body_set(world, (ls_deformable){JELLY}, &soft));
}

static void direct_particles(const tour *t, ls_world *world)
{
    const ls_deformable sand = {SAND};
    const ls_position at = ls_position_from_doubles(0, 20.2, 30);
    const ls_vec3 drops[] = {{0, 0, 0}, {0.04f, 0, 0}, {0, 0, 0.04f}, {0, 0.04f, 0}, {0, 1, 0}};
    const ls_deformable_def def = ls_deformable_default();
    GIVE(ls_particles_add(world, sand, 0, 5, at, drops, NULL));
    GIVE(ls_particles_set(world, sand, &(ls_particles_def){sizeof(ls_particles_def), 100, {1, 0, 0}, 0.01f, 0.05f, 4}));
    GIVE(ls_particles_remove(world, sand, 1, 1));
    GIVE(ls_particles_remove_within(world, sand, ls_position_offset(at, drops[4]), (ls_vec3){0.1f, 0.1f, 0.1f}, 1));
    GIVE(ls_deformable_set_points(world, sand, 0, 1, at, &drops[4], NULL));
    GIVE(ls_deformable_push(world, sand, at, 1, drops[1], 0.5f));
    GIVE(ls_deformable_set_options(world, sand, &def));
}

static void add_cloth(const tour *t, ls_world *world)
{
    const ls_body_def ring = body_def(RING, LS_BODY_DYNAMIC, 0.2, 20.05, 40.2);
    const ls_shape_def ball = ls_shape_sphere(0.04f);
    ls_cloth_def cloth = ls_cloth_default(NULL);
    ls_deformable_def def = ls_deformable_default();
    cloth.mesh = t->assets[TOUR_CLOTH];
    def.key = NAPKIN;
    def.position = ls_position_from_doubles(0, 20, 40);
    def.substeps = 2;
    GIVE(ls_body_create(world, &ring, NULL));
    GIVE(ls_shape_create(world, body(RING), &ball, NULL));
    GIVE(ls_cloth_create(world, &def, &cloth, NULL));
    GIVE(ls_deformable_attach(world, (ls_deformable){NAPKIN}, 0, body(0), def.position, 0));
    GIVE(
        ls_deformable_attach(world, (ls_deformable){NAPKIN}, 3, body(RING), ls_position_from_doubles(1, 20, 41), 0.5f));
}

static void direct_cloth(const tour *t, ls_world *world)
{
    ls_cloth_def cloth = ls_cloth_default(NULL);
    cloth.wind.x = 3;
    GIVE(ls_cloth_set(world, (ls_deformable){NAPKIN}, &cloth));
    GIVE(ls_deformable_detach(world, (ls_deformable){NAPKIN}, 3));
}

void tour_command(const tour *t, ls_world *world, uint64_t step)
{
    switch (step) {
    case 0:
        add_bodies(t, world);
        add_joints(t, world);
        add_extras(t, world);
        add_character(t, world);
        add_vehicle(t, world);
        add_destructible(t, world);
        add_linkages(t, world);
        add_particles(t, world);
        add_cloth(t, world);
        add_soft_body(t, world);
        break;
    case 2:
        push_about(t, world);
        direct_character(t, world);
        direct_vehicle(t, world);
        break_destructible(t, world);
        direct_articulation(t, world);
        direct_particles(t, world);
        direct_cloth(t, world);
        break;
    case 3:
        direct_ragdoll(t, world);
        GIVE(ls_world_add_bundle(world, t->bundle));
        GIVE(ls_world_add_bundle(world, t->scenery));
        break;
    case 4: change_things(t, world); break;
    case 6: remove_things(t, world); break;
    case 7:
        GIVE(ls_ragdoll_destroy(world, (ls_ragdoll){DOLL}));
        GIVE(ls_world_remove_bundle(world, t->bundle));
        GIVE(ls_world_remove_bundle(world, t->scenery));
        break;
    default: break;
    }
}

bool tour_splits(uint64_t step)
{
    return step == 2;
}

bool tour_can_queue(uint64_t step)
{
    return step > 0 && step % 2 == 0;
}

ls_result tour_step(const tour *t, ls_world *world)
{
    if (!tour_splits(ls_world_step_number(world))) return ls_world_step(world);
    LS_TRY(ls_world_collide(world));
    ls_contact contacts[2];
    uint32_t count;
    GIVE(ls_world_contacts(world, NULL, 0, contacts, 2, &count));
    GIVE(ls_contact_disable(world, shape(CAN, 0), shape(GROUND, 0)));
    GIVE(ls_contact_set_material(world, shape(BOX, 1), shape(BALL, 1), 0, 0.1f, 0.2f));
    GIVE(ls_contact_set_surface_velocity(world, shape(GROUND, PLANE), shape(BOX, 1), 0, (ls_vec3){1, 0, 0}));
    return ls_world_solve(world);
}

void tour_queries(ls_position near, const ls_shape_def *probe, ls_query queries[TOUR_QUERIES])
{
    for (uint32_t kind = 0; kind < TOUR_QUERIES; ++kind) {
        ls_query *query = &queries[kind];
        *query = ls_query_default(kind, near);
        query->mode = kind == LS_QUERY_SWEEP ? LS_QUERY_CLOSEST : LS_QUERY_ALL;
        query->flags = LS_QUERY_SENSORS;
        query->travel = (ls_vec3){10, -1, 0.1f};
        query->max_distance = 3;
        query->shapes = probe;
        query->shape_count = kind != LS_QUERY_RAY;
    }
}

static ls_result cook(tour *t, const ls_allocator *allocator)
{
    const ls_vec3 rock[] = {{0, 0.5f, 0}, {0.5f, 0, 0}, {-0.4f, 0, 0.4f}, {-0.4f, 0, -0.4f}, {0.1f, -0.1f, 0}};
    const ls_vec3 bowl[] = {{0, 0, 0}, {1, 0.2f, 1}, {1, 0.2f, -1}, {-1, 0.2f, -1}, {-1, 0.2f, 1}, {2, 0.2f, 0}};
    const uint32_t corners[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1, 1, 5, 2};
    const uint8_t materials[] = {0, 1, 0, 1, 0, LS_HOLE};
    const float heights[] = {0.1f, 0, 0.1f, 0.2f, 0, 0, 0, 0.1f, 0.1f, 0, 0.2f, 0};
    const ls_mesh_def mesh = {sizeof mesh, 6, bowl, corners, materials, 5};
    const ls_height_field_def field = {sizeof field, 4, 3, 1, 1, heights, materials};
    LS_TRY(ls_hull_create(rock, 5, allocator, &t->assets[TOUR_HULL], NULL));
    LS_TRY(ls_mesh_create(&mesh, allocator, &t->assets[TOUR_MESH], NULL));
    const uint32_t sides[] = {0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2};
    const ls_mesh_def lump = {sizeof mesh, 4, rock, sides, NULL, 4};
    ls_soft_mesh_def soft = ls_soft_mesh_default();
    soft.resolution = 1;
    LS_TRY(ls_soft_mesh_create(&lump, &soft, allocator, &t->assets[TOUR_SOFT], NULL));
    const ls_shape_def pane = ls_shape_box(0.5f, 0.5f, 0.02f);
    ls_fracture_def cutting = ls_fracture_default();
    cutting.count = 3;
    LS_TRY(ls_fracture_create(&pane, &cutting, allocator, &t->assets[TOUR_FRACTURE], NULL));
    return ls_height_field_create(&field, allocator, &t->assets[TOUR_FIELD], NULL);
}

static bool keep_refusal(void *kept, ls_world *world, ls_result result)
{
    (void)world;
    if (*(ls_result *)kept == LS_OK) *(ls_result *)kept = result;
    return false;
}

static ls_result prepare_scenery(tour *t, const ls_allocator *allocator)
{
    ls_world *workshop = NULL;
    LS_TRY(ls_bundle_create(allocator, &t->scenery, &workshop, NULL));
    ls_result result = LS_OK;
    const tour builder = {.again = keep_refusal, .context = &result};
    add_body(&builder, workshop, body_def(ROADSIDE, LS_BODY_STATIC, -4.4, 1, 0), ls_shape_sphere(0.2f));
    add_body(&builder, workshop, body_def(ROADSIDE + 1, LS_BODY_STATIC, -6, 0, 0), ls_shape_hull(t->assets[TOUR_HULL]));
    return result == LS_OK ? ls_bundle_finish(t->scenery, NULL) : result;
}

static ls_result cook_cloth(tour *t, const ls_allocator *allocator)
{
    static const ls_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    static const uint32_t indices[] = {0, 2, 1, 1, 2, 3};
    const ls_mesh_def square = {sizeof square, 4, corners, indices, NULL, 2};
    return ls_cloth_mesh_create(&square, NULL, allocator, &t->assets[TOUR_CLOTH], NULL);
}

ls_result tour_open(tour *t, const ls_allocator *allocator)
{
    *t = (tour){0};
    ls_world *workshop = NULL;
    LS_TRY(cook(t, allocator));
    LS_TRY(cook_cloth(t, allocator));
    LS_TRY(prepare_scenery(t, allocator));
    LS_TRY(ls_bundle_create(allocator, &t->bundle, &workshop, NULL));
    ls_result result = LS_OK;
    const tour builder = {.again = keep_refusal, .context = &result};
    add_dynamic(&builder, workshop, STREAMED, -4, 0.1, ls_shape_hull(t->assets[TOUR_HULL]));
    add_dynamic(&builder, workshop, STREAMED + 1, -4, 1, ls_shape_sphere(0.2f));
    add_joint(&builder, workshop, STREAMED, LS_JOINT_SLIDER, STREAMED, STREAMED + 1, (ls_vec3){0, 0.9f, 0});
    return result == LS_OK ? ls_bundle_finish(t->bundle, NULL) : result;
}

void tour_close(tour *t)
{
    ls_bundle_destroy(t->bundle);
    ls_bundle_destroy(t->scenery);
    for (int i = 0; i < TOUR_ASSETS; ++i) ls_asset_release(t->assets[i]);
}
