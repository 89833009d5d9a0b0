/* Queries against deformed surfaces. */
#include "support/expect.h"
#include "support/jellies.h"
#include "support/sheets.h"

#include <math.h>
#include <stdio.h>

static uint32_t ask(const ls_world *world, ls_query query, ls_hit *hits, uint32_t capacity)
{
    uint32_t count;
    EXPECT(ls_world_query(world, &query, hits, capacity, &count, NULL) == LS_OK);
    return count;
}

static ls_query ray_down(void)
{
    return ls_query_ray(ls_position_from_doubles(0.03, 5, 0.02), (ls_vec3){0, -10, 0});
}

START_TEST(ray_finds_a_block_as_low_as_its_weight_has_made_it)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    jelly block = jelly_of(new_soft_box((ls_vec3){1, 1, 1}, 5), 5e4f, 0, 0.5 + JELLY_GAP);
    block.soft.damping = 0.1f;
    add_jelly(world, &block);
    ls_hit hit;
    ck_assert_uint_eq(ask(world, ray_down(), &hit, 1), 1);
    ck_assert_double_eq_tol(hit.distance, 4 - JELLY_GAP, 1e-5);
    run_steps(world, 120);
    ck_assert_uint_eq(ask(world, ray_down(), &hit, 1), 1);
    ck_assert_uint_eq(hit.deformable.key, block.handle.key);
    ck_assert(!hit.shape.body.key && !hit.shape.number);
    ck_assert_double_eq_tol(hit.distance, 4 - JELLY_GAP + 1000 * GRAVITY / (2 * 5e4), 0.005);
    ck_assert_double_gt(hit.normal.y, 0.99);
    ls_world_destroy(world);
}
END_TEST

static spot spot_at(ls_position p)
{
    return (spot){ls_fixed_to_double(p.x), ls_fixed_to_double(p.y), ls_fixed_to_double(p.z)};
}

START_TEST(every_kind_of_query_answers_as_for_a_mesh_of_the_deformed_triangles)
{
    ls_world *world = new_world(), *frozen = new_world();
    jelly ball = jelly_of(new_soft_ball(0.5f, 5), 8e3f, 0.3f, 0);
    add_jelly(world, &ball);
    const ls_body floor = add_solid(world, body_at(LS_BODY_STATIC, 0.2, -1.6, 0), ls_shape_sphere(1));
    run_steps(world, 20);
    must(ls_body_destroy(world, floor));
    static uint32_t indices[3 * 4096];
    const cloud surface = surface_of(&ball);
    const ls_mesh_def def = {sizeof def, surface.count, surface.positions,
                             indices,    NULL,          ls_deformable_triangles(world, ball.handle, indices, 4096)};
    ls_asset *mesh;
    must(ls_mesh_create(&def, NULL, &mesh, NULL));
    add_solid(frozen, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_mesh(mesh));
    const ls_shape_def shapes[] = {ls_shape_sphere(0.1f), ls_shape_box(0.2f, 0.05f, 0.1f)};
    uint32_t found = 0;
    for (uint32_t i = 0; i < 300; ++i) {
        const float t = (float)i, span = i % 7 < 3 ? 0.5f : 0.9f;
        const ls_vec3 from = {span * sinf(t), 0.7f * sinf(2.3f * t) - 0.3f, span * cosf(1.3f * t)};
        ls_query query = ls_query_default((uint32_t)_i, ls_position_offset((ls_position){0, 0, 0}, from));
        query.travel = (ls_vec3){sinf(5 * t) - 2 * from.x, -0.6f - 2 * from.y, cosf(7 * t) - 2 * from.z};
        query.max_distance = 0.3f;
        query.shapes = &shapes[i % 2];
        query.shape_count = 1;
        query.mode = i % 3;
        query.flags = (i % 5 == 0 ? LS_QUERY_BACK_FACES : 0U) | (i % 4 == 0 ? LS_QUERY_EACH_TRIANGLE : 0U);
        ls_hit got, wanted;
        const uint32_t count = ask(world, query, &got, 1);
        EXPECT(count == ask(frozen, query, &wanted, 1));
        found += count > 0;
        if (!count || query.mode == LS_QUERY_ANY) continue;
        EXPECT(fabsf(got.distance - wanted.distance) < 2e-4f);
        EXPECT(_i != LS_QUERY_RAY || (got.triangle == wanted.triangle &&
                                      distance_between(spot_of(got.normal), spot_of(wanted.normal)) < 1e-4 &&
                                      distance_between(spot_at(got.point), spot_at(wanted.point)) < 2e-4));
    }
    ck_assert_msg(found > 15 && found < 290, "%u found something", found);
    ls_asset_release(mesh);
    ls_world_destroy(world);
    ls_world_destroy(frozen);
}
END_TEST

START_TEST(cloth_is_hit_from_either_side_where_it_has_fallen_to)
{
    ls_world *world = new_world();
    sheet cloth = level_sheet(_i ? 140 : 5, 1, 2);
    cloth.cloth.air_density = 0;
    cloth.cloth.self_collision = 0;
    lay_sheet(world, &cloth);
    run_steps(world, 3);
    const double height = cloud_of(world, cloth.handle).center.y;
    ck_assert_double_lt(height, 1.99);
    for (int side = -1; side <= 1; side += 2) {
        const ls_position from = ls_position_from_doubles(0.45 * side, 2 + side, 0.48 * side);
        ls_hit hit;
        ck_assert_uint_eq(ask(world, ls_query_ray(from, (ls_vec3){0, -3.0f * (float)side, 0}), &hit, 1), 1);
        ck_assert(hit.deformable.key == cloth.handle.key && hit.normal.y * (float)side > 0.99f);
        ck_assert_double_eq_tol(ls_fixed_to_double(hit.point.y), height, 1e-4);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(hits_come_by_distance_and_key_obey_filters_and_are_recorded)
{
    ls_world *world = new_world();
    ls_recorder *recorder;
    must(ls_recorder_open_file(world, "soft_queries.lsr", NULL, &recorder));
    const ls_body floor = add_floor(world, 0.6f);
    for (uint32_t key = 9; key > 6; --key) {
        jelly block = jelly_of(new_soft_box((ls_vec3){1, 1, 1}, 2), 1e5f, 0.3f, key == 8 ? 3 : 1);
        block.def.key = block.def.layer = key;
        block.def.category = 1U << key;
        add_jelly(world, &block);
    }
    ls_query query = ray_down();
    ls_hit hits[4];
    uint32_t count;
    query.mode = LS_QUERY_ALL;
    must(ls_world_query_recorded(world, &query, hits, 4, &count));
    ck_assert(count == 4 && hits[3].shape.body.key == floor.key);
    for (int i = 0; i < 4; ++i) ck_assert_uint_eq(hits[i].deformable.key, ((const uint64_t[]){8, 7, 9, 0})[i]);
    query.filter.categories = ~(1U << 8);
    query.filter.layers = ~(1U << 7);
    ck_assert(ask(world, query, hits, 4) == 2 && hits->deformable.key == 9);
    query.filter.body_types = ~(uint32_t)LS_QUERY_DEFORMABLES;
    ck_assert(ask(world, query, hits, 4) == 1 && hits->shape.body.key == floor.key);
    run_steps(world, 30);
    query = ray_down();
    must(ls_world_query_recorded(world, &query, hits, 4, &count));
    must(ls_recorder_close(recorder));
    ls_replay *replay;
    ls_verification verification = {.size = sizeof verification};
    must(ls_replay_open_file("soft_queries.lsr", NULL, &replay, NULL));
    must(ls_replay_verify(replay, NULL, &verification, NULL, NULL));
    ck_assert_uint_eq(verification.queries, 2);
    ls_replay_close(replay);
    ck_assert_int_eq(remove("soft_queries.lsr"), 0);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ray_finds_a_block_as_low_as_its_weight_has_made_it);
    tcase_add_loop_test(tests, every_kind_of_query_answers_as_for_a_mesh_of_the_deformed_triangles, LS_QUERY_RAY,
                        LS_QUERY_CONTACTS);
    tcase_add_loop_test(tests, cloth_is_hit_from_either_side_where_it_has_fallen_to, 0, 2);
    tcase_add_test(tests, hits_come_by_distance_and_key_obey_filters_and_are_recorded);
}
