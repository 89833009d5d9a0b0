#include "support/chaos_options.h"
#include "support/dice.h"
#include "support/expect.h"
#include "support/worlds.h"

#include <string.h>

static ls_world *world;
static ls_body floor_body, crate;

static void set_up(void)
{
    world = new_world();
    floor_body = add_floor(world, 0.6f);
    crate = add_dynamic(world, unit_cube(), 0, 5, 0);
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

/* Commands that do not depend on what the world answers. Many are refused. */
static ls_result any_write(dice *d)
{
    const ls_body body = {1 + below(d, 40)};
    const ls_vec3 push = vector(d, 4);
    ls_body_def def = ls_body_default();
    def.key = body.key;
    def.name = below(d, 2) ? "crate" : NULL;
    def.position = place(d);
    ls_shape_def shape = below(d, 2) ? unit_cube() : ls_shape_hull(d->source->assets[0]);
    shape.number = 1 + below(d, 2);
    ls_joint_def joint = ls_joint_ball(body, (ls_body){1 + below(d, 40)});
    joint.key = body.key;
    switch (below(d, 14)) {
    case 0: return ls_body_destroy(d->world, body);
    case 1: return ls_body_set_pose(d->world, body, def.position, rotation(d));
    case 2: return ls_body_apply_impulse(d->world, body, push);
    case 3: return ls_body_set_enabled(d->world, body, below(d, 4));
    case 4: return ls_body_set_type(d->world, body, below(d, 4));
    case 5: return ls_shape_set_material(d->world, (ls_shape){body, 1}, push.x, 0.5f);
    case 6: return ls_joint_create(d->world, &joint, NULL);
    case 7: return ls_body_sleep(d->world, body);
    case 8: return ls_body_set_target(d->world, body, def.position, def.rotation);
    case 9:
    case 10: return ls_body_create(d->world, &def, NULL);
    default: return ls_shape_create(d->world, body, &shape, NULL);
    }
}

static void expect_same_bodies(const ls_world *a, const ls_world *b)
{
    ls_body bodies[64];
    const uint32_t count = ls_world_bodies(a, bodies, 64);
    EXPECT(count == ls_world_bodies(b, NULL, 0) && ls_world_step_number(a) == ls_world_step_number(b));
    for (uint32_t i = 0; i < count; ++i) {
        ls_body_state states[2];
        EXPECT(ls_body_get_state(a, bodies[i], &states[0]) == LS_OK);
        EXPECT(ls_body_get_state(b, bodies[i], &states[1]) == LS_OK);
        EXPECT(memcmp(&states[0], &states[1], sizeof *states) == 0); /* NOLINT: the bits are what is compared */
        EXPECT(!ls_body_name(a, bodies[i]) == !ls_body_name(b, bodies[i]));
    }
}

START_TEST(queued_writes_give_the_bits_and_errors_of_writes_after_the_step)
{
    chaos source = chaos_create(1);
    ls_world *plain = new_world();
    ls_snapshot *snapshot = NULL;
    ls_recorder *recorder;
    copy_through_bytes(world, plain);
    must(ls_world_set_thread_count(world, 2));
    must(ls_recorder_open_memory(world, NULL, &recorder));
    for (uint64_t round = 0; round < 400; ++round) {
        const uint32_t writes = round % 100 < 40 ? 8 : 0;
        if (round % 50 == 20) must(ls_world_save(world, &snapshot));
        if (round % 50 == 30) must(ls_world_restore(world, snapshot) | ls_world_restore(plain, snapshot));
        dice queued = dice_for(&source, world, round), direct = dice_for(&source, plain, round);
        ls_write_error errors[8];
        uint32_t count, seen = 0;
        EXPECT(ls_world_step_begin(world) == LS_OK);
        expect_same_bodies(plain, world);
        for (uint32_t i = 0; i < writes; ++i) EXPECT(any_write(&queued) == LS_OK);
        EXPECT(ls_world_step_end(world, errors, 8, &count) == LS_OK && ls_world_step(plain) == LS_OK);
        for (uint32_t i = 0; i < writes; ++i) {
            const ls_result result = any_write(&direct);
            if (result == LS_OK) continue;
            EXPECT(seen < count && errors[seen].index == i && errors[seen].error.code == result);
            EXPECT(strcmp(errors[seen++].error.message, ls_world_error(plain)) == 0);
        }
        EXPECT(seen == count && ls_world_hash(world) == ls_world_hash(plain));
    }
    size_t size;
    ls_replay *replay;
    must(ls_recorder_finish(recorder, NULL));
    const void *bytes = ls_recorder_bytes(recorder, &size);
    must(ls_replay_open_memory(bytes, size, "queued", NULL, &replay, NULL));
    must(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ls_replay_close(replay);
    ls_recorder_close(recorder);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(plain);
    chaos_destroy(&source);
}
END_TEST

START_TEST(reads_see_the_state_before_the_step_with_the_writes_over_it)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 7, 8, 9);
    must(ls_world_step_begin(world));
    ck_assert_int_eq(ls_body_create(world, &def, NULL), LS_ERROR_INVALID);
    def.key = 5;
    def.name = "new";
    must(ls_body_create(world, &def, NULL));
    must(ls_body_apply_impulse(world, crate, (ls_vec3){2000, 0, 0}));
    must(ls_body_destroy(world, floor_body));
    const ls_vec3 velocity = state_of(world, crate).velocity;
    ck_assert(position_of(world, crate).y == 5 && velocity.y == 0 && position_of(world, (ls_body){5}).z == 9);
    ck_assert_float_eq_tol(velocity.x, 2, 1e-5f);
    ck_assert_str_eq(ls_body_name(world, (ls_body){5}), "new");
    ck_assert(!ls_body_exists(world, floor_body) && ls_world_step_number(world) == 0);
    must(ls_world_step_end(world, NULL, 0, NULL));
    ck_assert_double_lt(distance_between(spot_of(state_of(world, crate).velocity), (spot){2, -GRAVITY / 60, 0}), 1e-5);
    ck_assert(position_of(world, crate).x == 0 && position_of(world, (ls_body){5}).y == 8);
}
END_TEST

START_TEST(an_edit_of_a_height_field_is_copied_and_made_at_the_end)
{
    ls_asset *asset = chaos_cook_field();
    const ls_shape field = {add_solid(world, body_at(LS_BODY_STATIC, 0, 4.4, 0), ls_shape_height_field(asset)), 1};
    const ls_height_area area = {.column = 1, .row = 1, .columns = 2, .rows = 1};
    float heights[2] = {-3, -4};
    uint8_t materials[2] = {5, LS_HOLE};
    must(ls_world_step_begin(world));
    must(ls_height_field_edit(world, field, &area, heights, materials));
    heights[1] = 0;
    materials[0] = 0;
    must(ls_world_step_end(world, NULL, 0, NULL));
    must(ls_height_field_get(world, field, &area, heights, materials));
    ck_assert(heights[0] == -3 && heights[1] == -4 && materials[0] == 5 && materials[1] == LS_HOLE);
    ls_asset_release(asset);
}
END_TEST

START_TEST(all_else_is_refused_while_a_step_runs)
{
    ls_snapshot *snapshot = NULL;
    ls_recorder *recorder = NULL;
    const ls_query ray = ls_query_ray((ls_position){0, 0, 0}, (ls_vec3){0, 9, 0});
    const ls_draw_def drawing = ls_draw_default();
    ls_shape_def shape = unit_cube();
    ls_joint_state joint = {.size = sizeof joint};
    ls_world_stats stats = {.size = sizeof stats};
    ls_render_pose pose;
    uint32_t count;
    ck_assert_int_eq(ls_world_step_end(world, NULL, 0, NULL), LS_ERROR_INVALID);
    must(ls_world_save(world, &snapshot));
    must(ls_world_step_begin(world));
    const ls_result busy[] = {ls_world_step(world),
                              ls_world_step_begin(world),
                              ls_world_save(world, &snapshot),
                              ls_world_restore(world, snapshot),
                              ls_world_deserialize(world, &pose, sizeof pose, NULL, 0),
                              ls_world_set_thread_count(world, 2),
                              ls_world_set_backend(world, LS_BACKEND_SCALAR),
                              ls_world_query(world, &ray, NULL, 0, &count, NULL),
                              ls_world_draw(world, &drawing, NULL, 0, NULL, NULL),
                              ls_world_render_poses(world, 0, &crate, 1, &pose),
                              ls_world_get_stats(world, &stats),
                              ls_shape_get(world, (ls_shape){crate, 1}, &shape),
                              ls_joint_get_state(world, (ls_joint){1}, &joint),
                              ls_contact_disable(world, (ls_shape){crate, 1}, (ls_shape){floor_body, 1}),
                              ls_recorder_open_memory(world, NULL, &recorder)};
    for (size_t i = 0; i < sizeof busy / sizeof *busy; ++i) ck_assert_int_eq(busy[i], LS_ERROR_BUSY);
    ck_assert(ls_world_hash(world) == 0 && ls_body_shapes(world, crate, NULL, 0) == 0);
    ls_snapshot_destroy(snapshot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, queued_writes_give_the_bits_and_errors_of_writes_after_the_step);
    tcase_add_test(tests, reads_see_the_state_before_the_step_with_the_writes_over_it);
    tcase_add_test(tests, an_edit_of_a_height_field_is_copied_and_made_at_the_end);
    tcase_add_test(tests, all_else_is_refused_while_a_step_runs);
}
