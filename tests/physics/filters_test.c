#include "support/worlds.h"

enum { BY_MASK, BY_GROUP, BY_LAYER, BY_PAIR, BY_FLAG, WAYS };

static void keep_apart(ls_world *world, int way, ls_body floor, ls_body box, bool apart)
{
    ls_shape_def def = {.size = sizeof def};
    must(ls_shape_get(world, (ls_shape){floor, 1}, &def));
    if (way == BY_MASK) def.mask = apart ? ~2U : UINT32_MAX;
    if (way == BY_GROUP) def.group = apart ? -5 : 0;
    if (way == BY_FLAG) def.flags = apart ? LS_SHAPE_NO_SIMULATION : 0;
    if (way == BY_LAYER)
        must(ls_world_set_layers_collide(world, 31, 0, !apart));
    else if (way == BY_PAIR)
        must(ls_body_set_ignored(world, box, floor, apart));
    else
        must(ls_shape_set(world, (ls_shape){floor, 1}, &def));
}

static ls_body add_marked_box(ls_world *world)
{
    ls_shape_def cube = unit_cube();
    cube.category = 2;
    cube.group = -5;
    cube.layer = 31;
    return add_dynamic(world, cube, 0, 0.5, 0);
}

START_TEST(each_filter_drops_a_sleeper_at_once_and_catches_it_again_when_lifted)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f), box = add_marked_box(world),
                  other = add_dynamic(world, unit_cube(), 5, 0.5, 0);
    run_steps(world, 60);
    keep_apart(world, _i, floor, box, true);
    ck_assert(ls_world_layers_collide(world, 0, 31) == (_i != BY_LAYER) &&
              ls_body_is_ignored(world, floor, box) == (_i == BY_PAIR));
    run_steps(world, 6);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, -0.1 * GRAVITY, 1e-3);
    ck_assert((state_of(world, other).velocity.y < -0.5f) == (_i == BY_FLAG));
    keep_apart(world, _i, floor, box, false);
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, box).y, 0.5, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_restore_lifts_each_filter)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f), box = add_marked_box(world);
    ls_snapshot *snapshot = NULL;
    must(ls_world_save(world, &snapshot));
    run_steps(world, 10);
    const uint64_t hash = ls_world_hash(world);
    must(ls_world_restore(world, snapshot));
    run_steps(world, 1);
    must(ls_world_restore(world, snapshot));
    keep_apart(world, _i, floor, box, true);
    run_steps(world, 1);
    must(ls_world_restore(world, snapshot));
    run_steps(world, 10);
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_positive_group_collides_whatever_its_masks_and_layers_say)
{
    ls_world *world = new_world();
    ls_shape_def shape = unit_cube();
    shape.mask = 0;
    shape.group = 3;
    must(ls_world_set_layers_collide(world, 0, 0, false));
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), shape);
    const ls_body box = add_dynamic(world, shape, 0, 1, 0);
    run_steps(world, 30);
    ck_assert_double_eq_tol(position_of(world, box).y, 1, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_ignored_pair_is_forgotten_with_either_body)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.5, 0);
    def.key = 7;
    must(ls_body_set_ignored(world, floor, add_solid(world, def, unit_cube()), true));
    must(ls_body_destroy(world, (ls_body){7}));
    ck_assert(!ls_body_is_ignored(world, floor, add_solid(world, def, unit_cube())));
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_filter_drops_a_sleeper_at_once_and_catches_it_again_when_lifted, 0, WAYS);
    tcase_add_loop_test(tests, a_restore_lifts_each_filter, 0, WAYS);
    tcase_add_test(tests, a_positive_group_collides_whatever_its_masks_and_layers_say);
    tcase_add_test(tests, an_ignored_pair_is_forgotten_with_either_body);
}
