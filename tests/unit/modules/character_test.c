/* The characters' commands, state and drawing. tests/physics/character/ has how they move. */
#include "support/test_heap.h"
#include "support/walkers.h"

#include "core/world/world.h"
#include "modules/character/record.h"
#include "scenes/scene.h"

#include <math.h>
#include <stdlib.h>

#define REFUSED(call, code, text)                       \
    do {                                                \
        const uint64_t before = ls_world_hash(r.world); \
        ck_assert_int_eq(call, code);                   \
        EXPECT_TEXT(ls_world_error(r.world), text);     \
        ck_assert(ls_world_hash(r.world) == before);    \
    } while (0)

START_TEST(a_bad_definition_is_refused_by_name_and_changes_nothing)
{
    static const struct {
        size_t offset;
        float value;
        const char *text;
    } faults[] = {{offsetof(ls_character_def, radius), NAN, "radius"},
                  {offsetof(ls_character_def, height), 0.5f, "twice its radius"},
                  {offsetof(ls_character_def, skin), 0.2f, "skin is 0.2"},
                  {offsetof(ls_character_def, max_slope), 45, "max_slope"},
                  {offsetof(ls_character_def, step_height), -1, "step_height"}};
    rig r = rig_open_furnished(0);
    ls_body bare;
    const ls_body_def body = body_at(LS_BODY_KINEMATIC, 5, 0, 0);
    must(ls_body_create(r.world, &body, &bare));
    for (size_t i = 0; i < LS_COUNT_OF(faults); ++i) {
        ls_character_def def = ls_character_default();
        memcpy((char *)&def + faults[i].offset, &faults[i].value, sizeof(float));
        REFUSED(ls_character_create(r.world, bare, &def), LS_ERROR_INVALID, faults[i].text);
        REFUSED(ls_character_set(r.world, r.walker, &def), LS_ERROR_INVALID, faults[i].text);
    }
    REFUSED(ls_character_create(r.world, bare, NULL), LS_ERROR_INVALID, "NULL");
    REFUSED(ls_character_create(r.world, r.walker, &r.def), LS_ERROR_EXISTS, "a character already");
    REFUSED(ls_character_jump(r.world, bare, (ls_vec3){0, 1, 0}), LS_ERROR_NOT_FOUND, "not a character");
    const ls_body crate = add_dynamic(r.world, unit_cube(), 9, 1, 0);
    REFUSED(ls_character_create(r.world, crate, &r.def), LS_ERROR_INVALID, "kinematic");
    must(ls_body_set_type(r.world, crate, LS_BODY_KINEMATIC));
    REFUSED(ls_character_create(r.world, crate, &r.def), LS_ERROR_EXISTS, "shape number 1");
    rig_close(&r);
}
END_TEST

START_TEST(only_the_controller_moves_and_shapes_its_body_while_it_lasts)
{
    rig r = rig_open_furnished(0);
    const ls_shape own = {r.walker, LS_CHARACTER_SHAPE};
    ls_shape_def shape = unit_cube();
    REFUSED(ls_body_set_velocity(r.world, r.walker, (ls_vec3){1, 0, 0}), LS_ERROR_INVALID, "ls_character_set_velocity");
    REFUSED(ls_shape_destroy(r.world, own), LS_ERROR_INVALID, "ls_character_destroy");
    REFUSED(ls_shape_set(r.world, own, &shape), LS_ERROR_INVALID, "ls_character_set");
    must(ls_shape_get(r.world, own, &shape));
    shape.layer = 3;
    must(ls_shape_set(r.world, own, &shape));
    must(ls_character_set_height(r.world, r.walker, 1));
    must(ls_shape_get(r.world, own, &shape));
    ck_assert(shape.layer == 3 && fabsf(shape.half_height - 0.2f) < 1e-6f);

    ls_body listed;
    ck_assert(ls_world_characters(r.world, &listed, 1) == 1 && listed.key == r.walker.key);
    const spot end = rig_walk(&r, 3, 0, 20);
    must(ls_character_destroy(r.world, r.walker));
    run_steps(r.world, 5);
    ck_assert(!ls_body_is_character(r.world, r.walker) && !ls_body_shapes(r.world, r.walker, NULL, 0));
    ck_assert(distance_between(rig_place_of(&r, r.walker), end) == 0);
    must(ls_character_create(r.world, r.walker, &r.def));
    must(ls_body_destroy(r.world, r.walker));
    ck_assert_uint_eq(ls_world_characters(r.world, NULL, 0), 0);
    rig_close(&r);
}
END_TEST

START_TEST(a_state_with_an_impossible_character_does_not_load)
{
    const char *const texts[] = {"not of its size", "higher than", "footing", "skin"};
    rig r = rig_open_furnished(0);
    ls_character_record bad = *find_character(&r.world->state, r.walker.key);
    if (_i == 0) bad.present_height = 1;
    if (_i == 1) bad.build.height = 1;
    if (_i == 2) bad.ground.normal.y = 0;
    if (_i == 3) bad.build.skin = 1;
    ls_character_store(&r.world->state, &bad);
    size_t size;
    unsigned char *bytes = serialized(r.world, &size);
    REFUSED(ls_world_deserialize(r.world, bytes, size, NULL, 0), LS_ERROR_DAMAGED, texts[_i]);
    free(bytes);
    rig_close(&r);
}
END_TEST

static ls_world *playground(bool backwards)
{
    ls_world *world = new_world();
    const ls_character_def def = ls_character_default();
    for (int n = 0; n < 12; ++n) {
        const int i = backwards ? 11 - n : n;
        ls_body_def body =
            body_at(i < 4 ? LS_BODY_KINEMATIC : LS_BODY_DYNAMIC, i < 4 ? 0 : 0.5 * i, i < 4 ? 0 : 0.3, 0.1 * (i % 3));
        ls_shape_def cube = ls_shape_box(0.2f, 0.3f, 0.4f);
        body.key = 1 + (uint64_t)i;
        cube.density = 50;
        must(ls_body_create(world, &body, NULL));
        must(i < 4 ? ls_character_create(world, (ls_body){body.key}, &def)
                   : ls_shape_create(world, (ls_body){body.key}, &cube, NULL));
    }
    add_floor(world, 0.6f);
    return world;
}

static void play(ls_world *world)
{
    const uint64_t step = ls_world_step_number(world);
    const ls_body walker = {1 + step % 4};
    must(ls_character_set_velocity(world, walker, (ls_vec3){3, 0, -(float)position_of(world, walker).z}));
    if (step % 35 == 34) must(ls_character_jump(world, walker, (ls_vec3){0, 3, 0}));
    run_steps(world, 1);
}

START_TEST(pushing_cubes_and_jumping_is_the_same_rewound_8_steps_at_every_step_and_made_in_another_order)
{
    enum { REWIND = 8, STEPS = 150 };
    ls_world *straight = playground(false), *rewound = playground(true);
    ls_snapshot *saved[REWIND + 1] = {0};
    for (uint64_t step = 0; step < STEPS; ++step) {
        play(straight);
        if (step >= REWIND) must(ls_world_restore(rewound, saved[(step - REWIND) % (REWIND + 1)]));
        while (ls_world_step_number(rewound) <= step) {
            must(ls_world_save(rewound, &saved[ls_world_step_number(rewound) % (REWIND + 1)]));
            play(rewound);
        }
        ck_assert(ls_world_hash(straight) == ls_world_hash(rewound));
    }
    ck_assert_double_gt(distance_between(position_of(straight, (ls_body){5}), (spot){2, 0.3, 0.1}), 0.3);
    for (int i = 0; i <= REWIND; ++i) ls_snapshot_destroy(saved[i]);
    ls_world_destroy(straight);
    ls_world_destroy(rewound);
}
END_TEST

START_TEST(drawing_shows_the_step_height_the_wish_and_the_ground)
{
    rig r = rig_open_furnished(0);
    rig_walk(&r, 4, 0, 1);
    ls_draw_def def = ls_draw_default();
    ls_line lines[8];
    uint64_t count;
    def.parts = LS_DRAW_CHARACTERS;
    must(ls_world_draw(r.world, &def, lines, 8, &count, NULL));
    ck_assert_uint_eq(count, 6);
    ck_assert_float_eq_tol(lines[0].from.y, 0.3f, 1e-4f);
    ck_assert_float_eq_tol(lines[4].to.x - lines[4].from.x, 1, 1e-4f);
    ck_assert_float_eq_tol(lines[5].to.y, def.marker_size, 1e-4f);
    rig_close(&r);
}
END_TEST

START_TEST(a_scene_file_makes_and_directs_a_character)
{
    static const char text[] = "{\"steps\": 90, \"bodies\": [{\"type\": \"static\", \"position\": [0, -1, 0], "
                               "\"shapes\": [{\"box\": [9, 1, 9]},"
                               "{\"box\": [1, 9, 9], \"position\": [3, 0, 0], \"characters_only\": true}]},"
                               "{\"key\": 7, \"character\": {\"kind\": \"box\", \"radius\": 0.5}}], \"commands\": ["
                               "{\"step\": 1, \"op\": \"walk\", \"body\": 7, \"value\": [2, 0, 0]},"
                               "{\"step\": 2, \"op\": \"move\", \"body\": 7, \"value\": [0, 0, 1]},"
                               "{\"step\": 3, \"op\": \"set_character\", \"body\": 7, \"value\": {\"height\": 1}},"
                               "{\"step\": 60, \"op\": \"jump\", \"body\": 7, \"value\": [0, 9.81, 0]}]}";
    static const char bad[] = "{\"bodies\": [{\"character\": {\"height\": 0.1}}]}";
    ls_scene *scene = NULL;
    ls_error error = {0};
    ck_assert_int_ne(ls_scene_parse("bad.json", bad, strlen(bad), &scene, &error), LS_OK);
    EXPECT_TEXT(error.message, "bodies[0].character: height is 0.1");
    ck_assert_msg(ls_scene_parse("walk.json", text, strlen(text), &scene, &error) == LS_OK, "%s", error.message);
    const rig r = {.world = new_world(), .walker = {7}};
    must(ls_scene_populate(scene, r.world));
    while (ls_world_step_number(r.world) < scene->steps) must(ls_scene_step(scene, r.world));
    ck_assert_double_lt(distance_between(position_of(r.world, r.walker), (spot){1.49, GRAVITY * 3 / 8, 1}), 0.002);
    ck_assert(walker_state(&r).height == 1);
    ls_world_destroy(r.world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_reserved_world_moves_characters_without_allocating_whether_they_were_loaded_or_made)
{
    rig source = rig_open_furnished(RIG_MESHES), r = source;
    for (int i = 0; i < 8; ++i) rig_wall(&source, (spot){1 + 0.25 * i, 0.2 * i, -2}, (spot){9, 0.2 * (i + 1), 2});
    if (_i) must(ls_body_destroy(source.world, source.walker));
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    must(ls_world_create(&def, &r.world));
    copy_through_bytes(source.world, r.world);
    must(ls_world_reserve(r.world, &(ls_capacity){sizeof(ls_capacity), 32, 32, 0, 32, 32}));
    if (_i) rig_walker(&r, 0, 0, 0);
    const uint64_t calls = heap.calls;
    ck_assert_double_eq_tol(rig_walk(&r, 4, 0, 60).y, 1.6, WALKER_SLACK);
    ck_assert_uint_eq(heap.calls, calls);
    rig_close(&r);
    rig_close(&source);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bad_definition_is_refused_by_name_and_changes_nothing);
    tcase_add_test(tests, only_the_controller_moves_and_shapes_its_body_while_it_lasts);
    tcase_add_loop_test(tests, a_state_with_an_impossible_character_does_not_load, 0, 4);
    tcase_add_test(tests,
                   pushing_cubes_and_jumping_is_the_same_rewound_8_steps_at_every_step_and_made_in_another_order);
    tcase_add_test(tests, drawing_shows_the_step_height_the_wish_and_the_ground);
    tcase_add_test(tests, a_scene_file_makes_and_directs_a_character);
    tcase_add_loop_test(tests, a_reserved_world_moves_characters_without_allocating_whether_they_were_loaded_or_made, 0,
                        2);
}
