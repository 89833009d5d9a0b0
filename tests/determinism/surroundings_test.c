/* The order of creation, bystanders and the place in the world change no bit. */
#include "support/subjects.h"
#include "support/worlds.h"

#include <string.h>

enum { MOST_BODIES = 512, STEPS = 400 };

/* Every body of `world` is in `other`, moved by `shift` and otherwise the same. */
static void expect_same_bodies(const ls_world *world, const ls_world *other, ls_position shift)
{
    ls_body bodies[MOST_BODIES];
    const uint32_t count = ls_world_bodies(world, bodies, MOST_BODIES);
    ck_assert(count > 0 && count <= MOST_BODIES);
    uint32_t differing = 0;
    for (uint32_t i = 0; i < count; ++i) {
        ls_body_state here, there;
        if (ls_body_get_state(world, bodies[i], &here) != LS_OK ||
            ls_body_get_state(other, bodies[i], &there) != LS_OK) {
            ++differing;
            continue;
        }
        here.position = ls_fixed_vec3_add(here.position, shift);
        differing += memcmp((const char *)&here, (const char *)&there, sizeof here) != 0;
    }
    ck_assert_msg(!differing, "%u bodies differ in state %u", differing, (unsigned)ls_world_step_number(world));
}

START_TEST(shifting_the_world_changes_only_the_positions)
{
    static const double shifts[][3] = {{5e6, -70001, 333333}, {-9.9e8, 9.9e8, 0.123456789}, {1e-9, -2e-9, 0.5}};
    chaos here = chaos_create(20 + (uint64_t)_i), there = here;
    there.origin = ls_position_from_doubles(shifts[_i][0], shifts[_i][1], shifts[_i][2]);
    ls_world *world = new_world(), *shifted = new_world();
    for (int step = 0; step < STEPS; ++step) {
        ck_assert_uint_eq(chaos_apply(&here, world), chaos_apply(&there, shifted));
        run_steps(world, 1);
        run_steps(shifted, 1);
        expect_same_bodies(world, shifted, there.origin);
        for (uint32_t section = 0; ls_section_name(section); ++section)
            if (!strstr("bodies targets events", ls_section_name(section))) /* these hold positions */
                ck_assert_uint_eq(ls_world_section_hash(world, section), ls_world_section_hash(shifted, section));
    }
    ls_world_destroy(world);
    ls_world_destroy(shifted);
    chaos_destroy(&here);
}
END_TEST

START_TEST(bystanders_that_come_go_sleep_and_explode_change_nothing)
{
    chaos source = chaos_create(30 + (uint64_t)_i);
    ls_world *alone = new_world(), *crowded = new_world();
    for (uint64_t step = 0; step < STEPS; ++step) {
        chaos_apply(&source, alone);
        chaos_apply(&source, crowded);
        /* Each is squeezed into the others, at a mass from a gram to a million tonnes. */
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 5000 + 0.01 * (double)(step % 7), 0.4, 0);
        ls_shape_def shape = step % 2 ? unit_cube() : ls_shape_sphere(0.5f);
        def.key = 5000 + step;
        shape.density = step % 3 ? 0.001f : 1e9f;
        if (step < STEPS / 2) add_solid(crowded, def, shape);
        if (step % 4 == 3) must(ls_body_destroy(crowded, (ls_body){5000 + step / 4}));
        run_steps(alone, 1);
        run_steps(crowded, 1);
        expect_same_bodies(alone, crowded, (ls_position){0, 0, 0});
    }
    ls_world_destroy(alone);
    ls_world_destroy(crowded);
    chaos_destroy(&source);
}
END_TEST

static void shuffle(void *items, uint32_t count, size_t size, ls_random *random)
{
    unsigned char held[sizeof(ls_scene_body) + sizeof(ls_scene_joint)], *bytes = items;
    for (uint32_t i = count; i > 1; --i) {
        unsigned char *last = bytes + (i - 1) * size, *other = bytes + ls_random_below(random, i) * size;
        memcpy(held, last, size);
        memmove(last, other, size);
        memcpy(other, held, size);
    }
}

START_TEST(the_order_of_creation_changes_no_hash)
{
    subject s = subject_open(_i);
    ls_random random = ls_random_from_seed(1);
    shuffle(s.scene->bodies, s.scene->body_count, sizeof *s.scene->bodies, &random);
    shuffle(s.scene->joints, s.scene->joint_count, sizeof *s.scene->joints, &random);
    ls_world *world = subject_start(&s, NULL);
    subject_compare(&s, world);
    while (subject_is_running(&s, world)) subject_step(&s, world);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, shifting_the_world_changes_only_the_positions, 0, 3);
    tcase_add_loop_test(tests, bystanders_that_come_go_sleep_and_explode_change_nothing, 0, 2);
    add_sampled_loop_test(tests, the_order_of_creation_changes_no_hash, 0, SCENE_SUBJECT_COUNT);
}
