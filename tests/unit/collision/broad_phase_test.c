#include "support/chaos.h"
#include "support/expect.h"
#include "support/worlds.h"

#include "core/collision/bounds.h"
#include "core/collision/filter.h"
#include "core/world/world.h"

#include <stdlib.h>

static bool has_contact(const ls_state *state, const ls_shape_record *a, const ls_shape_record *b)
{
    const ls_contact_record key = {
        .body_a = a->body, .body_b = b->body, .shape_a = (uint16_t)a->number, .shape_b = (uint16_t)b->number};
    return ls_table_find(&state->tables[LS_SECTION_CONTACTS], &key) != LS_NONE;
}

/* `before` says which shapes were awake. The bounds are the present ones, as a step begins by closing the joints of
 * articulations. Returns how many pairs overlapped. */
static uint32_t compare_with_all_pairs(const ls_state *state, const ls_shape_link *before)
{
    const ls_table *shapes = &state->tables[LS_SECTION_SHAPES];

    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < shapes->count; ++i)
        for (uint32_t k = 0; k < shapes->count; ++k) {
            const ls_shape_record *first = ls_table_slot(shapes, i), *second = ls_table_slot(shapes, k);
            const ls_shape_link *a = &before[shapes->id_at[i]], *b = &before[shapes->id_at[k]];
            if (!shape_comes_first(first, second) || !((a->flags | b->flags) & LS_SHAPE_IS_AWAKE)) continue;
            const bool wanted =
                ls_pair_kind(state, shapes->id_at[i], shapes->id_at[k]) != LS_NONE &&
                shapes_overlap(shape_link(state, shapes->id_at[i]), shape_link(state, shapes->id_at[k]));
            EXPECT(has_contact(state, first, second) == wanted);
            overlapping += wanted;
        }
    return overlapping;
}

START_TEST(an_awake_pair_has_a_contact_exactly_when_its_bounds_overlap)
{
    chaos source = chaos_create(40 + (uint64_t)_i);
    ls_world *world = new_world();
    use_broad_phase(world, (uint32_t)_i);
    const ls_table *shapes = &world->state.tables[LS_SECTION_SHAPES];
    uint32_t overlapping = 0, sleepers = 0;
    for (int step = 0; step < 800; ++step) {
        chaos_apply(&source, world);
        ls_shape_link *before = malloc(shapes->id_count * sizeof *before);
        memcpy(before, shapes->links, shapes->id_count * sizeof *before);
        /* In mid-step, as impacts add contacts later, and what breaks changes the shapes and joints. */
        must(ls_world_collide(world));
        overlapping += compare_with_all_pairs(&world->state, before);
        for (uint32_t i = 0; i < shapes->count; ++i)
            sleepers +=
                (before[shapes->id_at[i]].flags & (LS_SHAPE_IS_AWAKE | LS_SHAPE_IS_DYNAMIC)) == LS_SHAPE_IS_DYNAMIC;
        free(before);
        must(ls_world_solve(world));
    }
    ck_assert(overlapping > 10000 && sleepers > 1000);
    ls_world_destroy(world);
    chaos_destroy(&source);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_awake_pair_has_a_contact_exactly_when_its_bounds_overlap, 0, 3);
}
