/* Destruction's keys, events, rules and state. What it does physically is in physics/destruction/. */
#include "support/breakables.h"
#include "support/test_heap.h"

#include "core/world/world.h"
#include "modules/destruction/records.h"

#include <math.h>
#include <stdlib.h>

static ls_body add_row(ls_world *world, uint64_t key, uint32_t type, double z, ls_destructible_def fragility)
{
    ls_body_def def = body_at(type, 0, 0, z);
    def.key = key;
    def.user_data = 77;
    return add_destructible(world, def, new_bricks(6, 1), fragility);
}

static void detach(ls_world *world, ls_body origin, uint32_t chunk)
{
    must(ls_destructible_detach(world, (ls_shape){holder_of(world, origin, chunk), chunk}));
}

#define REFUSED(call, code, words)                       \
    do {                                                 \
        const uint64_t before = ls_world_hash(world);    \
        ck_assert_int_eq(call, code);                    \
        EXPECT_TEXT(ls_world_error(world), words);       \
        ck_assert_uint_eq(ls_world_hash(world), before); \
    } while (0)

START_TEST(a_piece_is_named_by_its_own_history_alone)
{
    const uint64_t keys[] = {1, 0, LS_MAX_KEY};
    ls_body holders[2], counted[2];
    for (int other_breaks = 0; other_breaks < 2; ++other_breaks) {
        ls_world *world = new_world();
        const ls_body row = add_row(world, keys[_i], LS_BODY_DYNAMIC, 0, of_toughness(1));
        const ls_body bystander = add_row(world, 2, LS_BODY_DYNAMIC, 9, of_toughness(1));
        detach(world, row, 4);
        if (other_breaks) detach(world, bystander, 2);
        if (other_breaks) detach(world, row, 2);
        detach(world, row, 5);
        holders[other_breaks] = holder_of(world, row, 6);
        counted[other_breaks] = add_dynamic(world, unit_cube(), 0, 9, 0);
        ck_assert_uint_eq(piece_of(world, holders[other_breaks]).origin.key, row.key);
        ls_world_destroy(world);
    }
    ck_assert(holders[0].key == holders[1].key && holders[0].key >= LS_FIRST_PART_KEY);
    ck_assert(counted[0].key == counted[1].key && counted[0].key == LS_MAX_KEY + 1 + !keys[_i]);
}
END_TEST

START_TEST(the_next_step_reports_what_a_command_broke_and_chunks_stay_where_they_were)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    const ls_body row = add_row(world, 1, LS_BODY_DYNAMIC, 0, of_toughness(10));
    must(ls_destructible_damage(world, row, ls_position_from_doubles(1, 0, 0), 0.5f, 6));
    ck_assert_uint_eq(count_pieces(world, row), 1);
    must(ls_destructible_damage(world, row, ls_position_from_doubles(1, 0.1, 0), 0.5f, 6));
    run_steps(world, 1);
    uint32_t count;
    const ls_event *event = ls_world_events(world, LS_EVENT_BOND_BREAK, &count);
    ck_assert(count == 1 && event->a == row.key && event->shape_a == 4 && event->shape_b == 5);
    event = ls_world_events(world, LS_EVENT_SPLIT, &count);
    ck_assert(count == 1 && event->a == row.key);
    ls_chunk_place places[7];
    must(ls_destructible_places(world, row, places, 7));
    for (int i = 0; i < 6; ++i) {
        ck_assert_uint_eq(places[i].body.key, i < 4 ? row.key : event->b);
        ck_assert_double_eq_tol(position_of(world, places[i].body).x + places[i].position.x, i - 2.5, 1e-5);
    }
    ls_body_def def = ls_body_default();
    must(ls_body_get(world, places[5].body, &def));
    ck_assert(def.user_data == 77 && places[6].body.key == 0);
    run_steps(world, 1);
    ck_assert_uint_eq(count_events(world, LS_EVENT_SPLIT), 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(debris_goes_when_its_time_is_up_even_asleep_and_larger_pieces_stay)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    ls_destructible_def fragility = of_toughness(1);
    fragility.debris_lifetime = 2;
    fragility.debris_chunks = 2;
    const ls_body row = add_row(world, 1, LS_BODY_DYNAMIC, 0, fragility);
    detach(world, row, 3);
    const ls_body small = holder_of(world, row, 1);
    ck_assert(piece_of(world, small).last_step == 120 && piece_of(world, row).last_step == UINT64_MAX);
    run_steps(world, 120);
    ck_assert(count_pieces(world, row) == 3 && state_of(world, small).asleep);
    run_steps(world, 1);
    ck_assert(count_pieces(world, row) == 1 && count_events(world, LS_EVENT_DEBRIS_GONE) == 2);
    must(ls_body_destroy(world, row));
    ck_assert(!world->state.tables[LS_SECTION_PIECES].count && !world->state.tables[LS_SECTION_BONDS].count);
    ck_assert_uint_eq(ls_world_assets(world, NULL, 0), 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(mistakes_are_refused_by_name)
{
    ls_world *world = new_world();
    const ls_body row = add_row(world, 1, LS_BODY_STATIC, 0, of_toughness(1)),
                  cube = add_dynamic(world, unit_cube(), 0, 9, 0);
    ls_shape_def chunks = ls_shape_hull(new_bricks(2, 1)), chunk = ls_shape_hull(NULL);
    ls_destructible_def def = ls_destructible_default();
    const ls_vec3 far = {50, 50, 50};
    REFUSED(ls_destructible_create(world, row, &chunks, &def), LS_ERROR_EXISTS, "destructible already");
    REFUSED(ls_destructible_create(world, cube, &chunks, &def), LS_ERROR_INVALID, "no shapes");
    REFUSED(ls_shape_create(world, cube, &chunks, NULL), LS_ERROR_INVALID, "is a fracture");
    REFUSED(ls_destructible_detach(world, (ls_shape){cube, 1}), LS_ERROR_NOT_FOUND, "not destructible");
    REFUSED(ls_destructible_anchor(world, row, far, far), LS_ERROR_INVALID, "reaches no chunk");
    REFUSED(ls_destructible_damage(world, row, (ls_position){0, 0, 0}, NAN, 1), LS_ERROR_INVALID, "radius");
    REFUSED(ls_shape_destroy(world, (ls_shape){row, 1}), LS_ERROR_INVALID, "detach it");
    REFUSED(ls_body_override_mass(world, row, LS_MASS_TOTAL, &(ls_mass){.mass = 1}), LS_ERROR_INVALID, "its chunks");
    must(ls_shape_set_material(world, (ls_shape){row, 1}, 0.1f, 0.2f));
    must(ls_shape_get(world, (ls_shape){row, 1}, &chunk));
    chunk.position.x += 1;
    REFUSED(ls_shape_set(world, (ls_shape){row, 1}, &chunk), LS_ERROR_INVALID, "cannot be changed");

    detach(world, row, 1);
    const ls_body piece = holder_of(world, row, 1);
    REFUSED(ls_destructible_anchor(world, piece, far, far), LS_ERROR_INVALID, "dynamic");
    must(ls_body_destroy(world, row));
    ls_body_def again = ls_body_default();
    again.key = piece.key + 1;
    REFUSED(ls_body_create(world, &again, NULL), LS_ERROR_INVALID, "below 2^63");
    again.key = row.key;
    must(ls_body_create(world, &again, NULL));
    REFUSED(ls_destructible_create(world, row, &chunks, &def), LS_ERROR_EXISTS, "earlier body");
    must(ls_body_destroy(world, piece));
    chunks.density = 0;
    REFUSED(ls_destructible_create(world, row, &chunks, &def), LS_ERROR_INVALID, "density");
    chunks.density = 1;
    must(ls_destructible_create(world, row, &chunks, &def));
    ls_asset_release(chunks.asset);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_saved_state_needs_only_the_fracture_and_an_unsound_one_is_refused)
{
    static const char *const faults[] = {NULL,         "miscounted", "do not follow",    "are missing",
                                         "two chunks", "toughness",  "keeps for its own"};
    ls_world *world = new_world(), *other = new_world();
    const ls_body row = add_row(world, 1, LS_BODY_DYNAMIC, 0, of_toughness(1));
    detach(world, row, 5);
    ls_piece_record *piece = (ls_piece_record *)find_piece(&world->state, row.key);
    ls_bond_record *bond = (ls_bond_record *)find_bond(&world->state, row.key, 0);
    if (_i == 1) --piece->chunk_count;
    if (_i == 2) ++piece->origin;
    if (_i == 3) ++piece->bond_count;
    if (_i == 4) bond->shape_b = 6;
    if (_i == 5) bond->toughness = 0;
    if (_i == 6) ++piece->chunk_count;
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ls_asset *fracture = new_bricks(6, 1);
    ck_assert_int_eq(ls_world_deserialize(other, bytes, size, &fracture, 1), _i ? LS_ERROR_DAMAGED : LS_OK);
    if (_i)
        EXPECT_TEXT(ls_world_error(other), faults[_i]);
    else
        ck_assert_uint_eq(ls_world_hash(other), ls_world_hash(world));
    ls_asset_release(fracture);
    free(bytes);
    ls_world_destroy(world);
    ls_world_destroy(other);
}
END_TEST

/* Each stage is tried again after a refusal: a command as it is, and a step from the last save. */
static ls_result run_stage(ls_world *world, int stage, const ls_shape_def *chunks)
{
    const ls_body wall = {1};
    ls_destructible_def def = of_toughness(10);
    def.debris_lifetime = 0.02f;
    switch (stage) {
    case 0: return ls_destructible_create(world, wall, chunks, &def);
    case 1: return ls_destructible_anchor(world, wall, (ls_vec3){-9, -9, -9}, (ls_vec3){9, -1.4f, 9});
    case 2: return ls_destructible_damage(world, wall, ls_position_from_doubles(-3, 1, 0), 2, 100);
    default: return ls_world_step(world);
    }
}

START_TEST(any_allocation_may_be_refused_and_the_outcome_is_the_same)
{
    const ls_shape_def chunks = ls_shape_hull(new_bricks(8, 3));
    uint64_t wanted = 0;
    bool refused = true;
    for (uint64_t call = 0; refused; ++call) {
        test_heap heap = {0};
        ls_world_def def = ls_world_default();
        def.allocator = allocator_of(&heap);
        ls_world *world = NULL;
        ls_body_def wall = body_at(LS_BODY_STATIC, 0, 0, 0);
        wall.key = 1;
        must(ls_world_create(&def, &world));
        must(ls_body_create(world, &wall, NULL));
        shoot_ball(world, (spot){2, 0.8, -0.8}, (ls_vec3){0, 0, 20}, 100);
        uint64_t left = call;
        refused = false;
        for (int stage = 0; stage < 7; ++stage) {
            ls_snapshot *saved = NULL;
            must(ls_world_save(world, &saved));
            const uint64_t before = ls_world_hash(world), calls = heap.calls;
            heap.refuse_call = left ? calls + left : 0;
            const ls_result result = run_stage(world, stage, &chunks);
            left -= left < heap.calls - calls ? left : heap.calls - calls;
            heap.refuse_call = 0;
            if (result != LS_OK) {
                refused = true;
                ck_assert_int_eq(result, LS_ERROR_MEMORY);
                if (stage > 2) must(ls_world_restore(world, saved));
                ck_assert_uint_eq(ls_world_hash(world), before);
                must(run_stage(world, stage, &chunks));
            }
            ls_snapshot_destroy(saved);
        }
        refused |= call && !left;
        if (!call) wanted = ls_world_hash(world);
        ck_assert(ls_world_hash(world) == wanted && holder_of(world, (ls_body){1}, 23).key == 0);
        ls_world_destroy(world);
        ck_assert_uint_eq(heap.bytes, 0);
        refused |= !call;
    }
    ls_asset_release(chunks.asset);
}
END_TEST

START_TEST(bonds_and_anchors_are_drawn)
{
    ls_world *world = new_world();
    const ls_body row = add_row(world, 1, LS_BODY_STATIC, 0, of_toughness(10));
    must(ls_destructible_anchor(world, row, (ls_vec3){-3, 0, 0}, (ls_vec3){-3, 0, 0}));
    must(ls_destructible_damage(world, row, ls_position_from_doubles(1, 0, 0), 0.5f, 6));
    ls_draw_def def = ls_draw_default();
    def.parts = LS_DRAW_BONDS;
    ls_line lines[32];
    uint64_t count = 0, weak = 0;
    must(ls_world_draw(world, &def, lines, 32, &count, NULL));
    ck_assert_uint_eq(count, 5 + 12);
    for (uint64_t i = 0; i < count; ++i)
        weak += lines[i].color == LS_COLOR_WEAK_BOND && fabsf(lines[i].from.x - 0.5f) < 1e-5f;
    ck_assert_uint_eq(weak, 1);
    ls_world_destroy(world);
}
END_TEST

/* One bystander tumbles and another sleeps, and their keys, like the wall's, are from the counter. */
START_TEST(bystanders_have_the_same_keys_and_bits_whether_or_not_a_wall_breaks)
{
    ls_body_state ends[2][3] = {0};
    for (int breaks = 0; breaks < 2; ++breaks) {
        ls_world *world = new_world();
        add_floor(world, 0.6f);
        const ls_body wall = add_wall(world, 0, 0, of_toughness(breaks ? 1000 : 1e9f));
        ls_body bystanders[3] = {add_dynamic(world, unit_cube(), 0, 0.5, -12),
                                 add_dynamic(world, unit_cube(), 0, 9, -15)};
        must(ls_body_set_angular_velocity(world, bystanders[1], (ls_vec3){1, 2, 3}));
        run_steps(world, 40);
        shoot_ball(world, (spot){0, 1, -1}, (ls_vec3){0, 0, 15}, 300);
        run_steps(world, 20);
        bystanders[2] = add_dynamic(world, unit_cube(), 9, 1, -15);
        run_steps(world, 30);
        ck_assert_int_eq(count_pieces(world, wall) > 10, breaks);
        for (int i = 0; i < 3; ++i) must(ls_body_get_state(world, bystanders[i], &ends[breaks][i]));
        ck_assert(ends[breaks][0].asleep && !ends[breaks][1].asleep);
        ck_assert_uint_eq(bystanders[2].key, bystanders[1].key + 2);
        ls_world_destroy(world);
    }
    ck_assert_mem_eq(ends[0], ends[1], sizeof ends[0]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_piece_is_named_by_its_own_history_alone, 0, 3);
    tcase_add_test(tests, the_next_step_reports_what_a_command_broke_and_chunks_stay_where_they_were);
    tcase_add_test(tests, debris_goes_when_its_time_is_up_even_asleep_and_larger_pieces_stay);
    tcase_add_test(tests, mistakes_are_refused_by_name);
    tcase_add_loop_test(tests, a_saved_state_needs_only_the_fracture_and_an_unsound_one_is_refused, 0, 7);
    tcase_add_test(tests, any_allocation_may_be_refused_and_the_outcome_is_the_same);
    tcase_add_test(tests, bonds_and_anchors_are_drawn);
    tcase_add_test(tests, bystanders_have_the_same_keys_and_bits_whether_or_not_a_wall_breaks);
}
