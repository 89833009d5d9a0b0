/* Vehicles and what they stand on: slopes, kerbs, platforms and dynamic bodies; parking and waking. */
#include "support/vehicles.h"

#include "core/state/sections.h"

#include <math.h>

static const uint32_t rates[] = {60, 30, 144};

static ls_world *world;

static ls_body add_on_slope(uint32_t kind, float mass, double slope, double heading)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.05, 0);
    def.rotation = ls_quat_mul(ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, (float)-slope),
                               ls_quat_from_axis_angle((ls_vec3){0, 1, 0}, (float)heading));
    return add_preset(world, kind, mass, def);
}

static ls_body add_slab(uint32_t type, float mass, float half_side, double y)
{
    ls_shape_def slab = ls_shape_box(half_side, 0.25f, half_side);
    slab.density = mass / (2 * half_side * half_side);
    return add_solid(world, body_at(type, 0, y - 0.25, 0), slab);
}

static bool is_asleep(ls_body body)
{
    return state_of(world, body).asleep;
}

enum { HEADINGS = 8 };

START_TEST(it_stays_parked_on_twenty_degrees_facing_any_way_with_sleep_off)
{
    const double slope = 20 * PI / 180;
    const uint32_t kind = _i / HEADINGS == 3 ? LS_PRESET_TANK : LS_PRESET_CAR;
    world = world_at_rate(rates[(_i + _i / HEADINGS) % 3], false);
    add_slope(world, _i / HEADINGS == 1 ? 1.0f : 0.6f, slope);
    const ls_body car = add_on_slope(kind, _i / HEADINGS == 2 ? 200 : 0, slope, 2 * PI * _i / HEADINGS);
    CHANGE_VEHICLE(world, car, def.cast = (uint32_t)_i / HEADINGS % 3);
    GIVE_INPUT(world, car, .handbrake = 1);
    run_for(world, 5);
    const spot parked = position_of(world, car);
    ck_assert_double_lt(distance_between(parked, (spot){0, 0, 0}), 0.15);
    run_for(world, 20);
    ck_assert_double_lt(distance_between(parked, position_of(world, car)), 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(with_a_load_that_it_knows_nothing_of_it_does_not_creep_either)
{
    world = world_at_rate(rates[_i], false);
    add_slope(world, 0.6f, 0.2);
    const ls_body car = add_on_slope(LS_PRESET_CAR, 0, 0.2, 0.5 * _i);
    ls_shape_def ball = ls_shape_sphere(0.4f);
    ball.density = 2000;
    join_at(world, car, add_dynamic(world, ball, 0, 1.4, 0), 0, 1.4, 0);
    GIVE_INPUT(world, car, .brake = 1);
    run_for(world, 8);
    const spot parked = position_of(world, car);
    run_for(world, 20);
    ck_assert_double_lt(distance_between(parked, position_of(world, car)), 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(where_friction_is_too_low_it_slides_at_g_sin_less_mu_g_cos)
{
    const double slope = 20 * PI / 180, friction = 0.1 * (_i + 1);
    world = world_at_rate(rates[_i], true);
    add_slope(world, (float)friction, slope);
    const ls_body car = add_on_slope(LS_PRESET_CAR, 0, slope, _i);
    idealise(world, car);
    CHANGE_WHEELS(world, car, def.handbrake_torque = 5000, def.peak_slip_angle = def.peak_slip_ratio)
    GIVE_INPUT(world, car, .handbrake = 1);
    run_for(world, 2);
    const double before = length_of(state_of(world, car).velocity);
    run_for(world, 2);
    ck_assert_double_eq_tol((length_of(state_of(world, car).velocity) - before) / 2,
                            GRAVITY * (sin(slope) - friction * cos(slope)), 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_triangle_has_the_friction_of_its_material)
{
    const ls_vec3 vertices[] = {{0, 0, -50}, {0, 0, 50}, {50, 0, 0}, {-50, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 1, 0, 3};
    const uint8_t materials[] = {0, 7};
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 4, vertices, indices, materials, 2}, NULL, &mesh, NULL));
    world = new_world();
    const ls_body ground = add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_mesh(mesh));
    ls_shape_def ice = ls_shape_sphere(1);
    ice.friction = 0.1f;
    must(ls_shape_set_triangle_material(world, (ls_shape){ground, 1}, 7, &ice));
    const ls_body car = add_car(world, 0, 0, 0, 0);
    idealise(world, car);
    CHANGE_VEHICLE(world, car, def.cast = (uint32_t)_i);
    GIVE_INPUT(world, car, .handbrake = 1, .brake = 1);
    must(ls_body_set_velocity(world, car, (ls_vec3){0, 0, 10}));
    run_steps(world, 5);
    for (uint32_t i = 0; i < 4; ++i) {
        const ls_wheel_state wheel = wheel_state_of(world, car, i);
        ck_assert(wheel.ground_material == materials[i % 2] && wheel.footing == LS_WHEEL_SLIDES);
        ck_assert_double_eq_tol(hypotf(wheel.forward_force, wheel.side_force) / wheel.load, i % 2 ? 0.1 : 0.6, 1e-3);
    }
    ls_world_destroy(world);
    ls_asset_release(mesh);
}
END_TEST

START_TEST(it_climbs_a_kerb_and_survives_a_drop_with_each_cast)
{
    world = new_world();
    add_floor(world, 0.6f);
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 25), ls_shape_box(5, 0.15f, 20));
    const ls_body car = add_car(world, 0, 0, 2, 0);
    CHANGE_VEHICLE(world, car, def.cast = (uint32_t)_i);
    run_for(world, 3);
    ck_assert(is_asleep(car) && fabs(position_of(world, car).y) < 0.005);
    GIVE_INPUT(world, car, .throttle = 0.4f);
    for (int step = 0; step < 330; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(position_of(world, car).y, 0.22);
    }
    ck_assert_double_gt(position_of(world, car).z, 12);
    ck_assert_double_eq_tol(position_of(world, car).y, 0.15, 0.01);
    ls_world_destroy(world);
}
END_TEST

/* A sphere of radius r in a slot of half width w sinks by r - sqrt(r^2 - w^2). A ray falls in. */
START_TEST(a_swept_wheel_bridges_a_slot_that_a_ray_falls_into)
{
    world = new_world();
    for (int side = -1; side <= 1; side += 2)
        add_solid(world, body_at(LS_BODY_STATIC, 0, -1, 1.35 + 10.1 * side), ls_shape_box(5, 1, 10));
    const ls_body car = add_car(world, 0, 0, 0, 0);
    CHANGE_VEHICLE(world, car, def.cast = (uint32_t)_i);
    run_steps(world, 1);
    const ls_wheel_state front = wheel_state_of(world, car, 0), rear = wheel_state_of(world, car, 2);
    ck_assert_int_eq(front.footing == LS_WHEEL_IN_AIR, _i == LS_WHEEL_RAY);
    if (_i != LS_WHEEL_RAY)
        ck_assert_double_eq_tol(rear.compression - front.compression, 0.33 - sqrt(0.33 * 0.33 - 0.01), 2e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_car_and_its_raft_keep_their_momentum_as_it_drives)
{
    static const float masses[] = {5000, 700, 1400, 20000, 200, 3000};
    const float raft_mass = masses[_i];
    world = world_at_rate(rates[_i % 3], false);
    add_slope(world, 0, 0);
    const ls_body raft = add_slab(LS_BODY_DYNAMIC, raft_mass, 40, 0.5);
    const ls_body cars[2] = {add_car(world, 0, 0, 0.5, 0), _i < 3 ? (ls_body){0} : add_car(world, 0, 3, 0.5, 0)};
    for (int i = 0; i < 2 && cars[i].key; ++i) {
        idealise(world, cars[i]);
        GIVE_INPUT(world, cars[i], .throttle = 0.5f, .steer = 0.1f);
    }
    for (int half = 0; half < 2; ++half) {
        run_for(world, half ? 4 : 2);
        const ls_vec3 velocity = state_of(world, raft).velocity;
        spot momentum = {raft_mass * velocity.x, 0, raft_mass * velocity.z};
        for (int i = 0; i < 2 && cars[i].key; ++i) {
            momentum.x += 1400 * state_of(world, cars[i]).velocity.x;
            momentum.z += 1400 * state_of(world, cars[i]).velocity.z;
            GIVE_INPUT(world, cars[i], .brake = 1);
        }
        ck_assert_double_lt(hypot(momentum.x, momentum.z), 1);
        if (half)
            ck_assert_double_lt(length_of(velocity), 0.01);
        else
            ck_assert_double_lt(raft_mass * velocity.z, -800);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_joint_made_on_a_sleeping_deck_holds_in_the_step_that_a_wheel_wakes_it)
{
    world = world_at_rate(60, true);
    const ls_body post = add_solid(world, body_at(LS_BODY_STATIC, 0, -5, 0), unit_cube());
    const ls_body deck = add_slab(LS_BODY_DYNAMIC, 2000, 3, 0);
    ls_joint_def def = ls_joint_default(LS_JOINT_FIXED, post, deck);
    def.anchor_a.y = 4.75f;
    must(ls_joint_create(world, &def, NULL));
    must(ls_body_sleep(world, deck));
    add_car(world, 0, 0, 0, 0);
    run_steps(world, 1);
    ck_assert(!is_asleep(deck));
    ck_assert_double_lt(length_of(state_of(world, deck).velocity), 0.25 * GRAVITY / 60);
    ls_world_destroy(world);
}
END_TEST

START_TEST(its_weight_bears_on_a_joint_under_its_ground_and_they_sleep_and_wake_together)
{
    const float mass = _i ? 100 : 2000;
    world = world_at_rate(rates[_i], true);
    const ls_body post = add_solid(world, body_at(LS_BODY_STATIC, 0, -5, 0), unit_cube());
    const ls_body deck = add_slab(LS_BODY_DYNAMIC, mass, 3, 0), car = add_car(world, 0, 0, 0.1, 0);
    ls_joint joint;
    ls_joint_def def = ls_joint_default(LS_JOINT_FIXED, post, deck);
    def.anchor_a.y = 4.75f;
    must(ls_joint_create(world, &def, &joint));
    GIVE_INPUT(world, car, .handbrake = 1);
    run_for(world, 6);
    ck_assert(is_asleep(car) && is_asleep(deck));
    ls_joint_state state = {.size = sizeof state};
    must(ls_joint_get_state(world, joint, &state));
    ck_assert_double_eq_tol(length_of(state.force), (mass + 1400) * GRAVITY, 0.02 * 1400 * GRAVITY);
    must(ls_body_wake(world, _i % 2 ? deck : car, 1));
    run_steps(world, 1);
    ck_assert(!is_asleep(car) && !is_asleep(deck));
    run_for(world, 4);
    ck_assert(is_asleep(car) && is_asleep(deck));
    must(ls_body_destroy(world, car));
    ck_assert(!is_asleep(deck));
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_parks_on_a_light_ramp_that_is_held)
{
    world = world_at_rate(rates[_i % 3], false);
    add_slope(world, 1, 0.25);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.05, 0);
    ls_shape_def ramp = ls_shape_box(2, 0.05f, 4);
    def.rotation = ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, -0.25f);
    ramp.density = _i < 3 ? 20 : 150;
    ramp.friction = 1;
    add_solid(world, def, ramp);
    def.position = ls_position_from_doubles(0, 0.12, 0);
    const ls_body car = add_preset(world, LS_PRESET_CAR, 0, def);
    GIVE_INPUT(world, car, .brake = 1);
    run_for(world, 10);
    const spot parked = position_of(world, car);
    ck_assert_double_lt(distance_between(parked, (spot){0, 0.1, 0}), 0.4);
    run_for(world, 10);
    ck_assert_double_lt(distance_between(parked, position_of(world, car)), 0.002);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_crosses_a_bridge_of_hinged_planks)
{
    enum { PLANKS = 16 };
    world = world_at_rate(_i ? 144 : 60, true);
    const ls_body banks[2] = {
        add_solid(world, body_at(LS_BODY_STATIC, 0, -1, -10), ls_shape_box(3, 1, 10)),
        add_solid(world, body_at(LS_BODY_STATIC, 0, -1, 0.5 * PLANKS + 30), ls_shape_box(3, 1, 30))};
    ls_shape_def plank = ls_shape_box(1.5f, 0.05f, 0.24f);
    ls_body last = banks[0];
    plank.density = 300;
    for (int i = 0; i <= PLANKS; ++i) {
        const ls_body next = i < PLANKS ? add_dynamic(world, plank, 0, -0.05, 0.5 * i + 0.25) : banks[1];
        for (int side = -1; side <= 1; side += 2) join_at(world, last, next, 1.4 * side, -0.05, 0.5 * i);
        last = next;
    }
    const ls_body car = add_car(world, 0, 0, 0, -3);
    double lowest = 0, fastest_rise = 0;
    GIVE_INPUT(world, car, .throttle = 0.4f);
    for (int step = 0; position_of(world, car).z < 0.5 * PLANKS + 3; ++step) {
        ck_assert_int_lt(step, 2000);
        run_steps(world, 1);
        lowest = fmin(lowest, position_of(world, car).y);
        fastest_rise = fmax(fastest_rise, state_of(world, car).velocity.y);
    }
    ck_assert_msg(lowest < -0.05 && lowest > -1 && fastest_rise < 2, "sank %g, rose at %g", lowest, fastest_rise);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_drives_over_light_planks_without_throwing_them_or_sinking)
{
    static const float masses[] = {0.2f, 3, 25};
    world = world_at_rate(rates[_i], true);
    add_floor(world, 0.8f);
    ls_shape_def plank = ls_shape_box(1.5f, 0.03f, 0.2f);
    ls_body planks[12];
    plank.density = masses[_i] / (8 * 1.5f * 0.03f * 0.2f);
    for (int i = 0; i < 12; ++i) planks[i] = add_dynamic(world, plank, 0, 0.03, 4 + 0.42 * i);
    const ls_body car = add_car(world, 0, 0, 0, 0);
    run_for(world, 1);
    GIVE_INPUT(world, car, .throttle = 0.3f);
    for (uint32_t step = 0; step < 7 * rates[_i]; ++step) {
        run_steps(world, 1);
        ck_assert_double_eq_tol(position_of(world, car).y, 0.03, 0.07);
    }
    ck_assert_double_gt(position_of(world, car).z, 12);
    for (int i = 0; i < 12; ++i)
        ck_assert_double_lt(distance_between(position_of(world, planks[i]), (spot){0, 0.03, 4 + 0.42 * i}), 0.3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_platform_wakes_it_and_carries_it_however_slowly)
{
    static const ls_vec3 velocities[] = {{2, 0.5f, 0}, {0.01f, 0, 0.01f}, {0, -1, 1}};
    world = world_at_rate(rates[_i], true);
    const ls_body platform = add_slab(LS_BODY_KINEMATIC, 1, 8, 0), car = add_car(world, 0, 3, 0, 0);
    GIVE_INPUT(world, car, .handbrake = 1);
    run_for(world, 2);
    ck_assert(is_asleep(car));
    must(ls_body_set_velocity(world, platform, velocities[_i]));
    if (_i != 1) must(ls_body_set_angular_velocity(world, platform, (ls_vec3){0, 0.4f, 0}));
    ls_vec3 places[2];
    for (int i = 0; i < 2; ++i) {
        run_for(world, i ? 20 : 4);
        must(ls_body_local_point(world, platform, state_of(world, car).position, &places[i]));
    }
    ck_assert_double_lt(distance_between(spot_of(places[0]), spot_of(places[1])), 0.02);
    ck_assert_double_lt(fabsf(vehicle_state_of(world, car).speed), 0.01);
    must(ls_body_set_velocity(world, platform, (ls_vec3){0, 0, 0}));
    must(ls_body_set_angular_velocity(world, platform, (ls_vec3){0, 0, 0}));
    run_for(world, 4);
    ck_assert(is_asleep(car));
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_belt_carries_it)
{
    world = new_world();
    ls_shape_def belt = ls_shape_box(20, 1, 20);
    belt.surface_velocity = (ls_vec3){1, 0, -0.5f};
    add_solid(world, body_at(LS_BODY_STATIC, 0, -1, 0), belt);
    const ls_body car = add_car(world, 0, 0, 0, 0);
    GIVE_INPUT(world, car, .brake = 1);
    run_for(world, 4);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, car).velocity), spot_of(belt.surface_velocity)), 1e-3);
    ls_world_destroy(world);
}
END_TEST

enum { WAYS_TO_GO = 9 };

static void take_away(int way, ls_body ground, ls_body car)
{
    const ls_shape shape = {ground, 1};
    ls_shape_def def = ls_shape_default(LS_SHAPE_BOX);
    const float pit[9] = {-5, -5, -5, -5, -5, -5, -5, -5, -5};
    must(ls_shape_get(world, shape, &def));
    def.mask = 0;
    switch (way) {
    case 0: must(ls_body_destroy(world, ground)); break;
    case 1: must(ls_body_set_pose(world, ground, ls_position_from_doubles(0, -50, 0), (ls_quat){0, 0, 0, 1})); break;
    case 2: must(ls_body_set_enabled(world, ground, false)); break;
    case 3: must(ls_shape_destroy(world, shape)); break;
    case 4: must(ls_shape_set(world, shape, &def)); break;
    case 5: must(ls_body_set_ignored(world, ground, car, true)); break;
    case 6: must(ls_world_set_layers_collide(world, 0, 0, false)); break;
    case 7: must(ls_height_field_edit(world, shape, &(ls_height_area){0, 0, 3, 3}, pit, NULL)); break;
    default:
        must(ls_body_set_type(world, ground, LS_BODY_KINEMATIC));
        must(ls_body_set_velocity(world, ground, (ls_vec3){0, -9, 0}));
    }
}

/* In the world that it parked in, in one that was rolled back, and in one that was loaded. */
START_TEST(parked_it_changes_no_record_until_its_ground_goes)
{
    const float heights[9] = {0};
    ls_asset *field = NULL;
    must(ls_height_field_create(&(ls_height_field_def){sizeof(ls_height_field_def), 3, 3, 10, 10, heights, NULL}, NULL,
                                &field, NULL));
    ls_world *first = world = new_world(), *loaded = new_world();
    const ls_body ground = add_solid(world, body_at(LS_BODY_STATIC, -10, 0, -10), ls_shape_height_field(field));
    const ls_body car = add_car(world, 0, 0, 0.2, 0);
    GIVE_INPUT(world, car, .handbrake = 1, .steer = 1);
    run_for(world, 3);
    const uint64_t wheels = ls_world_section_hash(world, LS_SECTION_WHEELS);
    GIVE_INPUT(world, car, .handbrake = 1, .steer = 1);
    run_steps(world, 3);
    ck_assert(is_asleep(car) && ls_world_section_hash(world, LS_SECTION_WHEELS) == wheels);
    ls_snapshot *parked = NULL;
    must(ls_world_save(world, &parked));
    copy_through_bytes(world, loaded);
    for (int round = 0; round < 3; ++round) {
        if (round == 1) must(ls_world_restore(world, parked));
        if (round == 2) world = loaded;
        take_away(_i, ground, car);
        run_for(world, 0.5);
        ck_assert_double_eq_tol(state_of(world, car).velocity.y, -0.5 * GRAVITY, 0.2);
    }
    ck_assert_uint_eq(ls_world_hash(first), ls_world_hash(loaded));
    ls_snapshot_destroy(parked);
    ls_world_destroy(first);
    ls_world_destroy(loaded);
    ls_asset_release(field);
}
END_TEST

START_TEST(a_throttle_keeps_it_awake_against_a_wall_and_a_blow_wakes_it_on_its_springs)
{
    world = new_world();
    add_floor(world, 0.6f);
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 3), ls_shape_box(5, 2, 0.9f));
    const ls_body car = add_car(world, 0, 0, 0, 0);
    run_for(world, 1);
    ck_assert(is_asleep(car));
    GIVE_INPUT(world, car, .throttle = 0.2f);
    run_for(world, 5);
    ck_assert(!is_asleep(car) && position_of(world, car).z > 0.09);
    GIVE_INPUT(world, car, .brake = 1);
    run_for(world, 3);
    add_dynamic(world, ls_shape_sphere(0.05f), 0, 1.2, 0);
    ck_assert(is_asleep(car));
    while (is_asleep(car)) run_steps(world, 1);
    ck_assert_double_lt(fabsf(state_of(world, car).velocity.y), 0.02); /* a step with no springs would give 0.16 */
    ls_world_destroy(world);
}
END_TEST

/* Three wheels, and eight with two steered axles and two driven. */
START_TEST(any_layout_of_wheels_carries_its_weight_and_turns_about_one_centre)
{
    const uint32_t count = _i ? 8 : 3;
    ls_wheel_def wheels[8];
    ls_vehicle_def def = ls_vehicle_default();
    def.steer_fade_speed = def.axle_lock = def.axle_preload = def.center_lock = def.center_preload = 0;
    for (uint32_t i = 0; i < count; ++i) {
        static const float along[] = {-2, -1.9f, 1.4f, 2.5f};
        wheels[i] = ls_wheel_default();
        wheels[i].position = (ls_vec3){i % 2 ? -1.0f : 1.0f, 0, _i ? along[i / 2] : -1};
        if (!_i && i == 2) wheels[i].position = (ls_vec3){0, 0, 2};
        wheels[i].flags = wheels[i].position.z > 0 ? LS_WHEEL_STEERS : 0;
        wheels[i].drive = wheels[i].flags ? 0.0f : 1.0f;
    }
    world = new_world();
    add_floor(world, 0.6f);
    const ls_body truck = add_dynamic(world, ls_shape_box(0.8f, 0.1f, 2), 0, 0.5, 0);
    must(ls_vehicle_create(world, truck, &def, wheels, count));
    GIVE_INPUT(world, truck, .throttle = 0.25f, .steer = -0.5f);
    run_for(world, 3);
    double load = 0;
    for (uint32_t i = 0; i < count; ++i) {
        load += wheel_state_of(world, truck, i).load;
        ck_assert_double_lt(fabsf(wheel_state_of(world, truck, i).slip_angle), 0.015);
    }
    ck_assert_double_gt(state_of(world, truck).angular_velocity.y, 0.05);
    ck_assert_double_eq_tol(load, 1280 * GRAVITY, 0.005 * load);
    ls_world_destroy(world);
}
END_TEST

/* The chassis is held level, so a cylinder stands on its rim. */
START_TEST(on_a_camber_a_swept_wheel_just_touches_the_ground)
{
    const double camber = _i / 2 ? 0.05 : -0.03;
    world = world_at_rate(60, false);
    ls_body_def body = body_at(LS_BODY_STATIC, 0, -1 / cos(camber), 0);
    body.rotation = ls_quat_from_axis_angle((ls_vec3){0, 0, 1}, (float)camber);
    add_solid(world, body, ls_shape_box(9, 1, 9));
    body = body_at(LS_BODY_DYNAMIC, 0, 0.1, 0);
    body.flags = LS_BODY_LOCK_X | LS_BODY_LOCK_TURN_Z;
    const ls_body car = add_preset(world, LS_PRESET_CAR, 0, body);
    CHANGE_VEHICLE(world, car, def.cast = _i % 2 ? LS_WHEEL_CYLINDER : LS_WHEEL_SPHERE);
    run_for(world, 3);
    const ls_wheel_def wheel = wheel_def_of(world, car, 0);
    const double expected = _i % 2 ? wheel.radius * cos(camber) + wheel.width / 2 * fabs(sin(camber)) : wheel.radius;
    for (uint32_t i = 0; i < 4; ++i) {
        const ls_position hub = wheel_state_of(world, car, i).position;
        ck_assert_double_eq_tol(ls_fixed_to_double(hub.y) * cos(camber) - ls_fixed_to_double(hub.x) * sin(camber),
                                expected, 1e-4);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(on_a_steady_climb_an_automatic_never_changes_down)
{
    const double slope = (8 + 3 * (_i >> 1)) * PI / 180;
    world = world_at_rate(rates[_i % 3], true);
    add_slope(world, 0.6f, slope);
    const ls_body vehicle = add_on_slope((uint32_t)_i % 2, 0, slope, 0);
    GIVE_INPUT(world, vehicle, .throttle = 1);
    for (int32_t gear = 1, look = 0; look < 150; ++look) {
        run_for(world, 0.2);
        ck_assert_int_ge(vehicle_state_of(world, vehicle).gear, gear);
        gear = vehicle_state_of(world, vehicle).gear;
    }
    ck_assert_float_gt(vehicle_state_of(world, vehicle).speed, 4);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_stays_parked_on_twenty_degrees_facing_any_way_with_sleep_off, 0, 4 * HEADINGS);
    tcase_add_loop_test(tests, with_a_load_that_it_knows_nothing_of_it_does_not_creep_either, 0, 3);
    tcase_add_loop_test(tests, where_friction_is_too_low_it_slides_at_g_sin_less_mu_g_cos, 0, 3);
    tcase_add_loop_test(tests, a_triangle_has_the_friction_of_its_material, 0, 3);
    tcase_add_loop_test(tests, it_climbs_a_kerb_and_survives_a_drop_with_each_cast, 0, 3);
    tcase_add_loop_test(tests, a_swept_wheel_bridges_a_slot_that_a_ray_falls_into, 0, 3);
    tcase_add_loop_test(tests, a_car_and_its_raft_keep_their_momentum_as_it_drives, 0, 6);
    tcase_add_test(tests, a_joint_made_on_a_sleeping_deck_holds_in_the_step_that_a_wheel_wakes_it);
    tcase_add_loop_test(tests, its_weight_bears_on_a_joint_under_its_ground_and_they_sleep_and_wake_together, 0, 3);
    tcase_add_loop_test(tests, it_parks_on_a_light_ramp_that_is_held, 0, 6);
    tcase_add_loop_test(tests, it_crosses_a_bridge_of_hinged_planks, 0, 2);
    tcase_add_loop_test(tests, it_drives_over_light_planks_without_throwing_them_or_sinking, 0, 3);
    tcase_add_loop_test(tests, a_platform_wakes_it_and_carries_it_however_slowly, 0, 3);
    tcase_add_test(tests, a_belt_carries_it);
    tcase_add_loop_test(tests, parked_it_changes_no_record_until_its_ground_goes, 0, WAYS_TO_GO);
    tcase_add_test(tests, a_throttle_keeps_it_awake_against_a_wall_and_a_blow_wakes_it_on_its_springs);
    tcase_add_loop_test(tests, any_layout_of_wheels_carries_its_weight_and_turns_about_one_centre, 0, 2);
    tcase_add_loop_test(tests, on_a_camber_a_swept_wheel_just_touches_the_ground, 0, 4);
    tcase_add_loop_test(tests, on_a_steady_climb_an_automatic_never_changes_down, 0, 12);
}
