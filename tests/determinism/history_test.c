/* Rolling back, loading and rebuilding change no bit. */
#include "support/subjects.h"
#include "support/test_heap.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW = 8 };

/* Plays on with commands that the true run does not have. */
static void mispredict(ls_world *world, chaos *wrong, uint32_t steps)
{
    ++wrong->seed;
    for (uint32_t i = 0; i < steps; ++i) {
        chaos_apply(wrong, world);
        chaos_step(wrong, world);
    }
}

/* At every step, mispredicts and then goes back up to WINDOW - 1 steps. */
static void run_under_rollbacks(const subject *s, ls_world *world, ls_recorder *recorder)
{
    ls_snapshot *ring[WINDOW] = {NULL};
    ls_random random = ls_random_from_seed(11);
    chaos wrong = chaos_create(100);
    must(ls_world_save(world, &ring[0]));
    for (uint32_t reached = 0; reached < s->steps; ++reached) {
        const uint32_t oldest = reached < WINDOW ? 0 : reached - (WINDOW - 1);
        const uint32_t span = ls_random_below(&random, 4) ? 1 + (reached > 0) : reached - oldest + 1;
        const uint32_t from = reached - (uint32_t)ls_random_below(&random, span);
        must(ls_recorder_confirm(recorder, oldest));
        mispredict(world, &wrong, (uint32_t)ls_random_below(&random, 3));
        must(ls_world_restore(world, ring[from % WINDOW]));
        subject_compare(s, world);
        for (uint32_t step = from; step <= reached; ++step) {
            subject_step(s, world);
            must(ls_world_save(world, &ring[(step + 1) % WINDOW]));
        }
    }
    for (int i = 0; i < WINDOW; ++i) ls_snapshot_destroy(ring[i]);
    chaos_destroy(&wrong);
}

static ls_recorder *record_confirmed(ls_world *world)
{
    ls_recorder_def def = ls_recorder_default();
    def.mode = LS_RECORD_CONFIRMED;
    def.keyframe_interval = 50;
    ls_recorder *recorder = NULL;
    must(ls_recorder_open_memory(world, &def, &recorder));
    return recorder;
}

START_TEST(constant_rollbacks_and_mispredictions_give_the_same_hashes_and_recording)
{
    subject s = subject_open(_i);
    ls_world *worlds[2] = {subject_start(&s, NULL), subject_start(&s, NULL)};
    ls_recorder *recorders[2] = {record_confirmed(worlds[0]), record_confirmed(worlds[1])};
    while (subject_is_running(&s, worlds[0])) subject_step(&s, worlds[0]);
    run_under_rollbacks(&s, worlds[1], recorders[1]);
    const void *bytes[2];
    size_t sizes[2];
    for (int i = 0; i < 2; ++i) {
        must(ls_recorder_confirm(recorders[i], s.steps));
        must(ls_recorder_finish(recorders[i], NULL));
        bytes[i] = ls_recorder_bytes(recorders[i], &sizes[i]);
    }
    ck_assert_uint_eq(sizes[0], sizes[1]);
    ck_assert(memcmp(bytes[0], bytes[1], sizes[0]) == 0);

    ls_replay *replay = NULL;
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_open_memory(bytes[1], sizes[1], NULL, NULL, &replay, NULL));
    must(ls_replay_get_info(replay, &info));
    ck_assert_uint_eq(info.steps, s.steps);
    must(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ls_replay_close(replay);
    for (int i = 0; i < 2; ++i) {
        must(ls_recorder_close(recorders[i]));
        ls_world_destroy(worlds[i]);
    }
    subject_close(&s);
}
END_TEST

START_TEST(snapshots_can_be_restored_reused_and_freed_in_any_order)
{
    enum { KEPT = 6 };
    subject s = subject_open(_i);
    ls_world *worlds[2] = {subject_start(&s, NULL), subject_start(&s, NULL)};
    ls_snapshot *kept[KEPT] = {NULL};
    ls_random random = ls_random_from_seed(5);
    for (int round = 0; round < 40; ++round) {
        ls_world *world = worlds[ls_random_below(&random, 8) == 0];
        for (uint64_t left = 1 + ls_random_below(&random, s.steps / 8); left && subject_is_running(&s, world); --left)
            subject_step(&s, world);
        ls_snapshot **saved = &kept[ls_random_below(&random, KEPT)], **other = &kept[ls_random_below(&random, KEPT)];
        must(ls_world_save(world, saved));
        if (*other) must(ls_world_restore(world, *other));
        subject_compare(&s, world);
        if (round % 5 != 0) continue;
        ls_snapshot_destroy(*other);
        *other = NULL;
    }
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
    for (int i = 0; i < KEPT; ++i) ls_snapshot_destroy(kept[i]);
    subject_close(&s);
}
END_TEST

START_TEST(a_portable_save_and_load_at_every_step_gives_the_same_hashes_and_bytes)
{
    subject s = subject_open(_i);
    test_heap heaps[2] = {{.fill = 0x00}, {.fill = 0xff}};
    ls_world_def def = ls_world_default();
    ls_world *straight = subject_start(&s, NULL), *world = subject_start(&s, NULL);
    while (subject_is_running(&s, world)) {
        ls_world *loaded = NULL;
        def.allocator = allocator_of(&heaps[ls_world_step_number(world) % 2]);
        must(ls_world_create(&def, &loaded));
        copy_through_bytes(world, loaded);
        ls_world_destroy(world);
        world = loaded;
        subject_compare(&s, world);
        subject_step(&s, world);
        subject_step(&s, straight);

        size_t sizes[2];
        unsigned char *bytes[2] = {serialized(world, &sizes[0]), serialized(straight, &sizes[1])};
        ck_assert(sizes[0] == sizes[1] && memcmp(bytes[0], bytes[1], sizes[0]) == 0);
        free(bytes[0]);
        free(bytes[1]);
    }
    ls_world_destroy(world);
    ls_world_destroy(straight);
    ck_assert_uint_eq(heaps[0].bytes + heaps[1].bytes, 0);
    subject_close(&s);
}
END_TEST

START_TEST(rebuilding_derived_data_before_or_after_the_commands_gives_the_same_hashes)
{
    subject s = subject_open(_i);
    ls_world *world = subject_start(&s, NULL);
    ls_snapshot *snapshot = NULL;
    while (subject_is_running(&s, world)) {
        const uint64_t turn = ls_world_step_number(world) % 3;
        must(ls_world_save(world, &snapshot));
        if (turn != 1) must(ls_world_rebuild(world));
        if (turn == 2) must(ls_world_restore(world, snapshot));
        subject_apply(&s, world);
        if (turn == 1) must(ls_world_rebuild(world));
        subject_run_step(&s, world);
        subject_compare(&s, world);
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, subjects_prepare, NULL);
    add_sampled_loop_test(tests, constant_rollbacks_and_mispredictions_give_the_same_hashes_and_recording, 0,
                          SUBJECT_COUNT);
    add_sampled_loop_test(tests, snapshots_can_be_restored_reused_and_freed_in_any_order, 0, SUBJECT_COUNT);
    add_sampled_loop_test(tests, a_portable_save_and_load_at_every_step_gives_the_same_hashes_and_bytes, 0,
                          SUBJECT_COUNT);
    add_sampled_loop_test(tests, rebuilding_derived_data_before_or_after_the_commands_gives_the_same_hashes, 0,
                          SUBJECT_COUNT);
}
