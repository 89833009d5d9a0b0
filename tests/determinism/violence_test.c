/* Valid but violent input keeps every field in its range, and so finite, with the same bits on every back end. The
 * torture test's violent trials do the same at random. */
#include "support/chaos_options.h"
#include "support/expect.h"
#include "support/likeness.h"
#include "support/mechanisms.h"
#include "support/test_heap.h"

#include "core/state/records.h"

#define EDGE 1e9
#define SMALLEST 1e-4f
#define LARGEST 1e4f

static ls_vec3 all_of(float value)
{
    return (ls_vec3){value, -value, value};
}

/* Of any convex type but a hull. */
static ls_shape_def solid(int kind, float size, float mass)
{
    const ls_shape_def shapes[] = {ls_shape_sphere(size), ls_shape_box(size, size, size), ls_shape_capsule(size, size),
                                   ls_shape_cylinder(size, size), ls_shape_cone(size, size)};
    ls_shape_def shape = shapes[kind % 5];
    shape.density = fminf(mass / (4 * size * size * size), LS_MAX_DENSITY);
    shape.flags = LS_SHAPE_CONTACT_EVENTS | LS_SHAPE_HIT_EVENTS;
    return shape;
}

static ls_body add_weight(ls_world *world, ls_body_def def, int kind, float size, float mass)
{
    const ls_body body = add_solid(world, def, solid(kind, size, 0));
    must(ls_body_override_mass(world, body, LS_MASS_TOTAL, &(ls_mass){.mass = mass}));
    return body;
}

static void add_terrain(ls_world *world)
{
    chaos source = chaos_create(0);
    chaos_lay_floor(&source, world);
    chaos_destroy(&source);
}

static void add_at_one_point(ls_world *world, int count)
{
    for (int i = 0; i < count; ++i) add_dynamic(world, ls_shape_sphere(0.5f), 0, 0, 0);
}

static void more_at_one_point_than_there_are_colours(ls_world *world)
{
    add_at_one_point(world, 40);
}

static void every_shape_at_one_point_in_the_ground(ls_world *world)
{
    add_terrain(world);
    for (int i = 0; i < 20; ++i) add_dynamic(world, solid(i, 0.5f, 1), 0, 0, 0);
}

static void stacks_of_unequal_masses(ls_world *world)
{
    static const float masses[][2] = {{1e-3f, 1e6f}, {1, 1e9f}, {LS_MIN_MASS, LS_MAX_SHAPE_MASS}};
    add_terrain(world);
    for (int i = 0; i < 15; ++i)
        for (int level = 0; level < 3; ++level)
            add_weight(world, body_at(LS_BODY_DYNAMIC, 3 * i, 0.5 + level, 0), i, 0.5f, masses[i % 3][level % 2]);
}

static void chains_of_unequal_masses(ls_world *world)
{
    const ls_body ground = add_ground(world);
    for (uint32_t type = 0; type <= LS_JOINT_SIX_DOF; ++type) {
        ls_body last = ground;
        for (int link = 1; link <= 6; ++link) {
            const ls_body body = add_weight(world, body_at(LS_BODY_DYNAMIC, link, 0, 3 * type), link, 0.25f,
                                            link % 3 ? LS_MIN_MASS : LS_MAX_SHAPE_MASS);
            add_placed(world, ls_joint_default(type, last, body), (spot){link - 0.5, 0, 3 * type}, Z_AXIS);
            last = body;
        }
    }
}

static void the_largest_pushes(ls_world *world)
{
    add_terrain(world);
    for (int i = 0; i < 20; ++i) {
        const ls_body body = add_weight(world, body_at(LS_BODY_DYNAMIC, i, 1, 0), i, i & 1 ? SMALLEST : 1,
                                        i & 2 ? LS_MIN_MASS : LS_MAX_SHAPE_MASS);
        const ls_position far = ls_position_from_doubles(EDGE, EDGE, -EDGE);
        for (int again = 0; again < 3; ++again) {
            must(ls_body_apply_impulse_at(world, body, all_of(LS_MAX_FORCE), far));
            must(ls_body_apply_force_at(world, body, all_of(LS_MAX_FORCE), far));
            must(ls_body_push(world, body, (uint32_t)i % 5, all_of(LS_MAX_FORCE), all_of(LS_MAX_FORCE), true));
        }
    }
}

static void the_fastest_bullets(ls_world *world)
{
    add_terrain(world);
    for (int i = 0; i < 20; ++i) {
        const int side = i % 2 * 2 - 1;
        ls_body_def def = body_at(i < 18 ? LS_BODY_DYNAMIC : LS_BODY_KINEMATIC, 4 * side, 4, 0.01 * i);
        def.flags = LS_BODY_BULLET;
        def.velocity = (ls_vec3){(float)-side * LS_MAX_VELOCITY, -LS_MAX_VELOCITY, 0};
        def.angular_velocity = all_of(LS_MAX_VELOCITY);
        ls_shape_def shape = solid(i, i % 3 ? 0.25f : SMALLEST, 1);
        shape.restitution = 1;
        add_solid(world, def, shape);
    }
}

static void the_largest_and_smallest_at_the_edge(ls_world *world)
{
    for (int i = 0; i < 20; ++i) {
        ls_body_def def = body_at(i < 5 ? LS_BODY_STATIC : LS_BODY_DYNAMIC, EDGE, -EDGE, EDGE);
        if (def.type == LS_BODY_DYNAMIC) def.velocity = def.angular_velocity = all_of(LS_MAX_VELOCITY);
        ls_shape_def shape = solid(i, i & 1 ? SMALLEST : LARGEST, 1e11f);
        shape.position = all_of(i & 2 ? LARGEST : 0);
        shape.friction = shape.static_friction = LS_MAX_FRICTION;
        shape.friction_combine = LS_COMBINE_MULTIPLY;
        shape.rolling_resistance = LARGEST;
        shape.surface_velocity = all_of(1e5f);
        add_solid(world, def, shape);
    }
}

static void the_strongest_joints_torn_apart(ls_world *world)
{
    ls_body last = add_ground(world);
    for (uint32_t i = 0; i < 24; ++i) {
        const ls_body body = add_weight(world, body_at(LS_BODY_DYNAMIC, i & 4 ? EDGE : -EDGE, i, 0), (int)i,
                                        i & 1 ? SMALLEST : LARGEST, i & 2 ? LS_MIN_MASS : LS_MAX_SHAPE_MASS);
        ls_joint_def def = ls_joint_default(i % (LS_JOINT_SIX_DOF + 1), last, body);
        def.anchor_a = def.anchor_b = all_of(i & 8 ? LARGEST : 0);
        ls_joint joint;
        must(ls_joint_create(world, &def, &joint));
        /* Locked axes refuse these. */
        for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis) {
            ls_joint_set_motor(world, joint, axis, (ls_joint_motor){LS_MAX_VELOCITY, LS_UNLIMITED});
            ls_joint_set_spring(world, joint, axis, (ls_joint_spring){axis < 3 ? 1e9f : 3, 1e6f, 0, LS_UNLIMITED});
            ls_joint_set_limit(world, joint, axis, (ls_joint_limit){0, 0, 0, 0});
        }
        ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){all_of(LS_MAX_VELOCITY), LS_UNLIMITED});
        last = body;
    }
}

/* The square of the impulse that would stop it is too small for a float, and its neighbour in the batch resists. */
static void the_faintest_spin_beside_rolling_resistance(ls_world *world)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.5, 0);
    ls_shape_def ball = ls_shape_sphere(0.5f);
    def.angular_velocity.x = 1e-15f;
    ball.density = 1e-8f;
    add_floor(world, 0);
    add_solid(world, def, ball);
    ball.rolling_resistance = 0.1f;
    add_dynamic(world, ball, 3, 0.5, 0);
}

static const struct {
    void (*build)(ls_world *world);
    int steps;
} scenes[] = {
    {more_at_one_point_than_there_are_colours, 3},
    {every_shape_at_one_point_in_the_ground, 3},
    {stacks_of_unequal_masses, 12},
    {chains_of_unequal_masses, 60},
    {the_largest_pushes, 5},
    {the_fastest_bullets, 2},
    {the_largest_and_smallest_at_the_edge, 5},
    {the_strongest_joints_torn_apart, 10},
    {the_faintest_spin_beside_rolling_resistance, 2},
};

enum { USUAL, SLOWEST_AND_HARSHEST, QUICKEST_AND_HARSHEST, SETTINGS };

static ls_settings settings_of(int kind)
{
    ls_settings settings = ls_world_default().settings;
    if (kind == USUAL) return settings;
    settings.rate = kind == SLOWEST_AND_HARSHEST ? 1 : 10000;
    settings.substeps = kind == SLOWEST_AND_HARSHEST ? 1 : LS_MAX_SOLVER_COUNT;
    settings.gravity = all_of(1e6f);
    settings.contact_hertz = settings.joint_hertz = settings.max_speed = 1e6f;
    settings.contact_damping = settings.joint_damping = settings.restitution_threshold = 0;
    settings.max_push_speed = 1e5f;
    settings.max_angular_speed = 1e4f;
    return settings;
}

static void step_soundly(ls_world *world)
{
    char fault[600];
    EXPECT(ls_world_step(world) == LS_OK);
    if (!state_is_in_range(world, fault, sizeof fault))
        ck_abort_msg("state %u: %s", (unsigned)ls_world_step_number(world), fault);
}

static uint64_t hash_after(void (*build)(ls_world *), int steps, const ls_world_def *def)
{
    ls_world *world = NULL;
    must(ls_world_create(def, &world));
    build(world);
    uint64_t hashes = 0;
    for (int step = 0; step < steps; ++step) {
        step_soundly(world);
        hashes += ls_world_hash(world);
    }
    copy_through_bytes(world, world);
    ls_world_destroy(world);
    return hashes;
}

START_TEST(input_at_its_limits_leaves_a_sound_state_with_the_same_bits_on_every_back_end)
{
    ls_world_def def = ls_world_default();
    def.backend = LS_BACKEND_SCALAR;
    def.settings = settings_of(_i % SETTINGS);
    const uint64_t wanted = hash_after(scenes[_i / SETTINGS].build, scenes[_i / SETTINGS].steps, &def);
    while (ls_backend_name(++def.backend))
        if (ls_backend_available(def.backend))
            ck_assert_uint_eq(hash_after(scenes[_i / SETTINGS].build, scenes[_i / SETTINGS].steps, &def), wanted);
}
END_TEST

/* That is half a million contacts, nearly all with no colour. */
START_TEST(a_thousand_bodies_at_one_point_stay_sound_in_under_a_gigabyte)
{
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    add_at_one_point(world, 1000);
    step_soundly(world);
    ck_assert_uint_eq(stats_of(world).solved_contacts, 1000 * 999 / 2);
    ck_assert_uint_lt(heap.bytes, 1000000000);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, input_at_its_limits_leaves_a_sound_state_with_the_same_bits_on_every_back_end, 0,
                          SETTINGS * sizeof scenes / sizeof *scenes);
    tcase_add_test(tests, a_thousand_bodies_at_one_point_stay_sound_in_under_a_gigabyte);
}
