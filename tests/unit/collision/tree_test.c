#include "support/expect.h"
#include "support/worlds.h"

#include "core/collision/tree.h"

enum { ITEMS = 600 };

static ls_box random_box(ls_random *random, int32_t spread)
{
    float numbers[6];
    for (int i = 0; i < 6; ++i) numbers[i] = (float)ls_random_int(random, 0, i < 3 ? spread : 8);
    const ls_vec3 lower = vec3_of(numbers[0], numbers[1], numbers[2]);
    return (ls_box){lower, vec3_add(lower, vec3_of(numbers[3], numbers[4], numbers[5]))};
}

static bool boxes_meet(const ls_box *a, const ls_box *b)
{
    return a->lower.x <= b->upper.x && b->lower.x <= a->upper.x && a->lower.y <= b->upper.y &&
           b->lower.y <= a->upper.y && a->lower.z <= b->upper.z && b->lower.z <= a->upper.z;
}

static void count_visit(void *context, uint32_t item)
{
    ++((int *)context)[item];
}

/* The second round has every box at one corner. */
START_TEST(a_query_finds_just_what_testing_every_box_finds_as_the_tree_fills_and_empties)
{
    const int32_t spread = _i ? 0 : 60;
    ls_forest forest;
    ls_forest_init(&forest);
    ck_assert(ls_forest_reserve(&forest, NULL, ITEMS));
    ls_box boxes[ITEMS];
    bool present[ITEMS] = {false};
    ls_random random = ls_random_from_seed(1);
    for (uint32_t round = 0; round < 40000; ++round) {
        const uint32_t item = (uint32_t)ls_random_below(&random, ITEMS);
        const ls_tree tree = item % 5 ? LS_MOVING_TREE : LS_STATIC_TREE;
        const bool wanted = round / 5000 % 2 == 0 && ls_random_below(&random, 10);
        boxes[item] = random_box(&random, spread);
        if (present[item] && wanted) ls_tree_move(&forest, tree, item, &boxes[item]);
        if (present[item] && !wanted) ls_tree_remove(&forest, tree, item);
        if (!present[item] && wanted) ls_tree_insert(&forest, tree, item, &boxes[item]);
        present[item] = wanted;
        EXPECT(forest.nodes.count <= ITEMS / 2 + 2 * LS_TREES);

        int visits[ITEMS] = {0};
        const ls_box probe = random_box(&random, spread + 10);
        for (ls_tree searched = 0; searched < LS_TREES; ++searched)
            ls_tree_query(&forest, searched, &probe, count_visit, visits);
        for (uint32_t i = 0; i < ITEMS; ++i) EXPECT(visits[i] == (present[i] && boxes_meet(&boxes[i], &probe)));
    }
    ls_forest_free(&forest, NULL);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_query_finds_just_what_testing_every_box_finds_as_the_tree_fills_and_empties, 0, 2);
}
