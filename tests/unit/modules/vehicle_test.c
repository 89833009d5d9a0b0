/* The vehicles' commands, reading, state and drawing. tests/physics/vehicle/ has how they move. */
#include "support/vehicles.h"

#include "core/world/world.h"
#include "modules/vehicle/record.h"

#include <math.h>
#include <stdlib.h>

static ls_world *world;
static ls_body car;

static void open_world(void)
{
    world = new_world();
    add_floor(world, 0.6f);
    car = add_car(world, 0, 0, 0, 0);
}

#define EXPECT_REFUSAL(call, code, text)              \
    do {                                              \
        const uint64_t before = ls_world_hash(world); \
        ck_assert_int_eq(call, code);                 \
        EXPECT_TEXT(ls_world_error(world), text);     \
        ck_assert(ls_world_hash(world) == before);    \
    } while (0)

START_TEST(a_bad_definition_is_refused_by_name_and_changes_nothing)
{
    static const struct {
        size_t offset;
        float value;
        const char *text;
    } faults[] = {{offsetof(ls_vehicle_def, drag), NAN, "drag is not a finite"},
                  {offsetof(ls_vehicle_def, steer_angle), 35, "steer_angle is 35"},
                  {offsetof(ls_vehicle_def, idle_rpm), 3000, "they must rise"},
                  {offsetof(ls_vehicle_def, shift_up_rpm), 7000, "in an automatic"},
                  {offsetof(ls_vehicle_def, gear_ratios[2]), 9, "gear 3 is 9"}};
    open_world();
    const ls_body crate = add_dynamic(world, unit_cube(), 9, 1, 0);
    const ls_vehicle_def good = ls_vehicle_default();
    ls_wheel_def wheels[2] = {ls_wheel_default(), ls_wheel_default()};
    for (size_t i = 0; i < LS_COUNT_OF(faults); ++i) {
        ls_vehicle_def def = good;
        memcpy((char *)&def + faults[i].offset, &faults[i].value, sizeof(float));
        EXPECT_REFUSAL(ls_vehicle_create(world, crate, &def, wheels, 2), LS_ERROR_INVALID, faults[i].text);
        EXPECT_REFUSAL(ls_vehicle_set(world, car, &def), LS_ERROR_INVALID, faults[i].text);
    }
    EXPECT_REFUSAL(ls_vehicle_create(world, car, &good, wheels, 2), LS_ERROR_EXISTS, "a vehicle already");
    EXPECT_REFUSAL(ls_vehicle_create(world, crate, &good, wheels, LS_MAX_WHEELS + 1), LS_ERROR_LIMIT, "at most 64");
    EXPECT_REFUSAL(ls_vehicle_create(world, crate, &good, NULL, 2), LS_ERROR_INVALID, "NULL");
    wheels[1].radius = 0;
    EXPECT_REFUSAL(ls_vehicle_create(world, crate, &good, wheels, 2), LS_ERROR_INVALID, "wheel 1: radius is 0");
    EXPECT_REFUSAL(ls_vehicle_set_wheel(world, car, 64, wheels), LS_ERROR_INVALID, "wheel is 64");
    EXPECT_REFUSAL(ls_vehicle_remove_wheel(world, car, 4), LS_ERROR_NOT_FOUND, "no wheel 4");
    EXPECT_REFUSAL(ls_vehicle_set_gear(world, car, 7), LS_ERROR_INVALID, "to 6");
    EXPECT_REFUSAL(ls_vehicle_set_gear(world, car, 65537), LS_ERROR_INVALID, "no such gear");
    EXPECT_REFUSAL(ls_vehicle_set_gear(world, crate, 1), LS_ERROR_NOT_FOUND, "not a vehicle");
    EXPECT_REFUSAL(ls_vehicle_set_input(world, car, &(ls_vehicle_input){.brake = 2}), LS_ERROR_INVALID, "brake is 2");

    ls_vehicle_preset preset = ls_vehicle_preset_default(LS_PRESET_TANK);
    const ls_body_def fixed = body_at(LS_BODY_STATIC, 20, 0, 0);
    ls_body post;
    must(ls_body_create(world, &fixed, &post));
    EXPECT_REFUSAL(ls_vehicle_create_preset(world, post, &preset), LS_ERROR_INVALID, "only a dynamic body");
    preset.kind = 2;
    EXPECT_REFUSAL(ls_vehicle_create_preset(world, crate, &preset), LS_ERROR_INVALID, "no kind of preset 2");
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_preset_fits_itself_to_a_chassis_of_your_own)
{
    world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def shell = ls_shape_box(0.8f, 0.25f, 2);
    shell.position.y = 0.55f;
    const ls_body heavy = add_dynamic(world, shell, 0, 0, 0);
    const ls_vehicle_preset preset = ls_vehicle_preset_default(LS_PRESET_CAR);
    must(ls_vehicle_create_preset(world, heavy, &preset));
    run_for(world, 2);
    ck_assert_double_eq_tol(wheel_state_of(world, heavy, 0).load, 3200 * GRAVITY / 4, 5);
    ck_assert_double_eq_tol(position_of(world, heavy).y, 0, 0.002);
    ls_world_destroy(world);
}
END_TEST

START_TEST(wheels_come_and_go_under_their_numbers_and_all_go_with_the_body)
{
    open_world();
    const ls_wheel_def spare = wheel_def_of(world, car, 1);
    must(ls_vehicle_remove_wheel(world, car, 1));
    must(ls_vehicle_set_wheel(world, car, 63, &spare));
    run_for(world, 1);
    ck_assert(wheel_state_of(world, car, 1).wheel == 2 && wheel_state_of(world, car, 3).wheel == 63);
    ck_assert_uint_eq(vehicle_state_of(world, car).wheels_on_ground, 4);
    must(_i ? ls_body_destroy(world, car) : ls_vehicle_destroy(world, car));
    ck_assert(!ls_body_is_vehicle(world, car) && !ls_world_vehicles(world, NULL, 0));
    ck_assert_uint_eq(ls_world_section_hash(world, LS_SECTION_WHEELS), 0);
    run_for(world, 1);
    if (!_i) ck_assert_double_eq_tol(position_of(world, car).y, -0.25, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(wheels_are_read_in_bulk_on_the_ground_and_turn_as_they_roll)
{
    enum { WHEELS = 16 };
    open_world();
    ls_body both[2];
    add_preset(world, LS_PRESET_TANK, 0, body_at(LS_BODY_DYNAMIC, 10, 0, 0));
    ck_assert_uint_eq(ls_world_vehicles(world, both, 2), 2);
    for (int i = 0; i < 2; ++i) GIVE_INPUT(world, both[i], .throttle = 0.5f);
    run_for(world, 2);
    ls_wheel_state before[WHEELS] = {{.size = sizeof *before}}, start[WHEELS] = {{.size = sizeof *start}},
                   after[WHEELS] = {{.size = sizeof *after}};
    uint32_t total = 0;
    ck_assert_int_eq(ls_world_wheel_states(world, 1, both, 2, before, WHEELS - 1, &total), LS_ERROR_LIMIT);
    ck_assert(total == WHEELS && before[WHEELS - 2].wheel == 10 && !before[WHEELS - 1].size);
    must(ls_world_wheel_states(world, 1, both, 2, before, WHEELS, NULL));
    run_steps(world, 1);
    must(ls_world_wheel_states(world, 0, both, 2, start, WHEELS, NULL));
    must(ls_world_wheel_states(world, 1, both, 2, after, WHEELS, NULL));
    for (int i = 0; i < WHEELS; ++i) {
        const double radius = i < 4 ? 0.33 : 0.4;
        const ls_vec3 way = ls_position_difference(after[i].position, before[i].position);
        const ls_quat from = before[i].rotation;
        const ls_quat turn = ls_quat_mul(after[i].rotation, (ls_quat){-from.x, -from.y, -from.z, from.w});
        ck_assert_double_eq_tol(ls_fixed_to_double(after[i].position.y), radius, 1e-3);
        ck_assert_double_eq_tol(2 * atanf(turn.x / turn.w) * radius, way.z, 0.03 * way.z);
        ck_assert_double_lt(length_of(ls_position_difference(start[i].position, before[i].position)), 1e-3);
        ck_assert_double_eq_tol(fabsf(start[i].rotation.x), fabsf(from.x), 1e-3);
    }
    both[1].key = 999;
    ck_assert_int_eq(ls_world_wheel_states(world, 1, both, 2, after, WHEELS, NULL), LS_ERROR_NOT_FOUND);
    ls_world_destroy(world);
}
END_TEST

START_TEST(wheels_pass_through_what_the_chassis_or_the_mask_does)
{
    open_world();
    ls_shape_def puddle = ls_shape_box(9, 0.1f, 9);
    puddle.category = 2;
    if (_i == 0) puddle.flags = LS_SHAPE_SENSOR;
    if (_i == 1) puddle.mask = 2;
    if (_i == 2) CHANGE_VEHICLE(world, car, def.ground_mask = 1);
    if (_i == 3) puddle.flags = LS_SHAPE_NO_QUERY;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), puddle);
    run_for(world, 2);
    ck_assert_double_eq_tol(position_of(world, car).y, _i == 3 ? 0.1 : 0, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_state_with_an_unsound_vehicle_is_not_loaded)
{
    static const char *const texts[] = {"belongs to no vehicle", "no such gear", "footing", "must rise"};
    open_world();
    run_steps(world, 2);
    ls_vehicle_record *vehicle = ls_table_slot(&world->state.tables[LS_SECTION_VEHICLES], 0);
    ls_wheel_record *wheel = ls_table_slot(&world->state.tables[LS_SECTION_WHEELS], 0);
    if (_i == 0) vehicle->wheel_span = 3;
    if (_i == 1) vehicle->engaged.gear = 7;
    if (_i == 2) wheel->ground.key = car.key;
    if (_i == 3) vehicle->build.idle_rpm = vehicle->build.engage_rpm;
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ls_world *other = new_world();
    ck_assert_int_eq(ls_world_deserialize(other, bytes, size, NULL, 0), LS_ERROR_DAMAGED);
    EXPECT_TEXT(ls_world_error(other), texts[_i]);
    free(bytes);
    ls_world_destroy(other);
    ls_world_destroy(world);
}
END_TEST

static uint32_t draw(uint32_t parts, ls_line *lines, uint32_t capacity)
{
    ls_draw_def def = ls_draw_default();
    uint64_t count = 0;
    def.parts = parts;
    must(ls_world_draw(world, &def, lines, capacity, &count, NULL));
    return (uint32_t)count;
}

START_TEST(wheels_are_drawn_with_the_shapes_and_their_loads_on_request)
{
    static ls_line lines[1000];
    world = new_world();
    car = add_car(world, 0, 0, 0, 0);
    const ls_body floor = add_floor(world, 0.6f);
    run_for(world, 1);
    ck_assert_uint_eq(draw(LS_DRAW_VEHICLES, lines, 1000), 12);
    for (const ls_line *line = lines; line < lines + 12; ++line)
        if (line->color == LS_COLOR_CONTACT) ck_assert(fabsf(line->from.y) < 1e-3f && fabsf(line->to.y - 1) < 0.02f);
    must(ls_body_destroy(world, floor));
    float lowest = 1;
    for (uint32_t i = draw(LS_DRAW_SHAPES, lines, 1000); i-- > 0;) lowest = fminf(lowest, lines[i].from.y);
    ck_assert_float_eq_tol(lowest, 0, 0.005f);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bad_definition_is_refused_by_name_and_changes_nothing);
    tcase_add_test(tests, a_preset_fits_itself_to_a_chassis_of_your_own);
    tcase_add_loop_test(tests, wheels_come_and_go_under_their_numbers_and_all_go_with_the_body, 0, 2);
    tcase_add_test(tests, wheels_are_read_in_bulk_on_the_ground_and_turn_as_they_roll);
    tcase_add_loop_test(tests, wheels_pass_through_what_the_chassis_or_the_mask_does, 0, 4);
    tcase_add_loop_test(tests, a_state_with_an_unsound_vehicle_is_not_loaded, 0, 4);
    tcase_add_test(tests, wheels_are_drawn_with_the_shapes_and_their_loads_on_request);
}
