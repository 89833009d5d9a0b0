#define _POSIX_C_SOURCE 200809L
#include "game.h"
#include "scenes/scene.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct scratch_file {
    char path[32];
} scratch_file;

static scratch_file scratch_with(const char *text)
{
    scratch_file file = {"replay-test-XXXXXX"};
    const int descriptor = mkstemp(file.path);
    ck_assert(descriptor >= 0 && write(descriptor, text, strlen(text)) == (ssize_t)strlen(text));
    close(descriptor);
    return file;
}

static recording read_and_remove(const scratch_file *file)
{
    static unsigned char bytes[1 << 16];
    FILE *stream = fopen(file->path, "rb");
    ck_assert_ptr_nonnull(stream);
    const size_t size = fread(bytes, 1, sizeof bytes, stream);
    ck_assert(size < sizeof bytes && fclose(stream) == 0 && remove(file->path) == 0);
    return copy_of(bytes, size);
}

typedef struct disk {
    unsigned char bytes[1 << 16];
    size_t size;
    uint32_t writes;
} disk;

static ls_result write_to_disk(void *context, const void *bytes, size_t size)
{
    disk *to = context;
    EXPECT(size <= sizeof to->bytes - to->size);
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    ++to->writes;
    return LS_OK;
}

START_TEST(a_file_a_sink_and_memory_get_the_same_bytes)
{
    static disk sunk;
    const scratch_file file = scratch_with("");
    ls_world *world = game_create();
    ls_recorder *to_file = NULL, *to_sink = NULL, *to_memory = start_recording(world, ls_recorder_default());
    EXPECT_OK(ls_recorder_open_file(world, file.path, NULL, &to_file));
    EXPECT_OK(ls_recorder_open_sink(world, &(ls_sink){&sunk, write_to_disk}, NULL, &to_sink));
    game_run_to(world, NULL, 14);
    const uint32_t writes = sunk.writes;
    game_run_to(world, NULL, 22);
    ck_assert_uint_eq(sunk.writes - writes, 8);
    ck_assert_ptr_null(ls_recorder_bytes(to_file, NULL));
    EXPECT_OK(ls_recorder_close(to_file));
    ls_world_destroy(world);
    ck_assert_int_eq(ls_recorder_mark(to_sink, "too late"), LS_ERROR_INVALID);
    EXPECT_OK(ls_recorder_close(to_sink));

    const recording in_memory = finish_recording(to_memory), in_file = read_and_remove(&file);
    ck_assert(same_bytes(in_memory, in_file) && same_bytes(in_memory, (recording){sunk.bytes, sunk.size}));
    ck_assert_uint_eq(verified(in_file).steps, 22);
    free(in_memory.bytes);
    free(in_file.bytes);
}
END_TEST

START_TEST(a_killed_process_leaves_its_last_step_to_be_run_and_not_compared)
{
    const scratch_file file = scratch_with("");
    const pid_t child = fork();
    if (child == 0) {
        ls_world *world = game_create();
        ls_recorder *recorder = NULL;
        if (ls_recorder_open_file(world, file.path, NULL, &recorder) == LS_OK) game_run_to(world, recorder, 14);
        (void)raise(SIGKILL);
    }
    ck_assert_int_eq(waitpid(child, NULL, 0), child);
    uint64_t hashes[MOST_STEPS];
    game_hashes(hashes, 14);
    ls_replay *replay = NULL;
    EXPECT_OK(ls_replay_open_file(file.path, NULL, &replay, NULL));
    ck_assert(!info_of(replay).complete && !info_of(replay).damaged && info_of(replay).steps == 14);
    EXPECT_OK(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ls_player *player = player_of(replay);
    EXPECT_OK(ls_player_seek(player, 13, NULL));
    ck_assert_uint_eq(upcoming(player).kind, LS_STEP_UNHASHED);
    EXPECT_OK(ls_player_step(player, NULL));
    ck_assert(ls_player_done(player) && ls_world_hash(ls_player_world(player)) == hashes[14]);
    ls_player_destroy(player);
    ls_replay_close(replay);
    ck_assert_int_eq(remove(file.path), 0);
}
END_TEST

START_TEST(a_refused_open_names_its_cause_and_leaves_the_file_as_it_was)
{
    static char too_long[LS_MAX_NOTE_BYTES + 2];
    memset(too_long, 'x', LS_MAX_NOTE_BYTES + 1);
    const char *const causes[] = {"size", "mode", "watched", "metadata[0]", "longer"};
    ls_recorder_def defs[5];
    for (int i = 0; i < 5; ++i) defs[i] = ls_recorder_default();
    defs[0].size = 0;
    defs[1].mode = 2;
    defs[2].watched_count = 1;
    defs[3].metadata_count = defs[4].metadata_count = 1;
    defs[4].metadata = &(ls_metadata){"name", too_long};
    const scratch_file file = scratch_with("precious");
    ls_world *world = game_create();
    ls_recorder *recorder = NULL;
    for (int i = 0; i < 5; ++i) {
        ck_assert_int_eq(ls_recorder_open_file(world, file.path, &defs[i], &recorder),
                         i < 4 ? LS_ERROR_INVALID : LS_ERROR_LIMIT);
        ck_assert_ptr_null(recorder);
        EXPECT_TEXT(ls_world_error(world), causes[i]);
    }
    ck_assert_int_eq(ls_recorder_open_file(world, "no-such-folder/a.lsr", NULL, &recorder), LS_ERROR_IO);
    EXPECT_TEXT(ls_world_error(world), "no-such-folder/a.lsr: cannot create");
    const recording kept = read_and_remove(&file);
    ck_assert(same_bytes(kept, (recording){(unsigned char[]){"precious"}, 8}));

    recorder = start_recording(world, ls_recorder_default());
    ck_assert_int_eq(ls_recorder_mark(recorder, too_long), LS_ERROR_LIMIT);
    EXPECT_OK(ls_recorder_mark(recorder, too_long + 1));
    const recording made = finish_recording(recorder);
    ck_assert_uint_eq(verified(made).marks, 1);
    ls_world_destroy(world);
    free(kept.bytes);
    free(made.bytes);
}
END_TEST

START_TEST(recording_can_start_between_two_commands)
{
    uint64_t hashes[MOST_STEPS];
    game_hashes(hashes, 30);
    ls_world *world = game_create();
    game_run_to(world, NULL, 13);
    game_first_commands(world, NULL, 0);
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    game_last_commands(world, 0);
    game_run_step(world, recorder);
    game_run_to(world, recorder, 30);
    const recording made = finish_recording(recorder);
    ck_assert(verified(made).first_step == 13 && ls_world_hash(world) == hashes[30]);
    ck_assert_uint_eq(verified(made).steps, 17);
    ls_world_destroy(world);
    free(made.bytes);
}
END_TEST

START_TEST(a_saved_state_is_a_replay_with_no_steps_and_resumes_exactly)
{
    const scratch_file file = scratch_with(""), other = scratch_with("no replay");
    const ls_world_def def = ls_world_default();
    ls_world *world = game_create(), *loaded = NULL;
    EXPECT_OK(ls_world_create(&def, &loaded));
    game_run_to(world, NULL, 16);
    EXPECT_OK(ls_world_save_file(world, file.path, NULL));
    EXPECT_OK(ls_world_load_file(loaded, file.path));
    ck_assert_int_eq(ls_world_load_file(loaded, other.path), LS_ERROR_DAMAGED);
    EXPECT_TEXT(ls_world_error(loaded), "not a Lockstep replay");
    game_run_to(world, NULL, 40);
    game_run_to(loaded, NULL, 40);
    ck_assert_uint_eq(ls_world_hash(loaded), ls_world_hash(world));
    const recording made = read_and_remove(&file);
    const ls_replay_info info = verified(made);
    ck_assert(info.complete && info.steps == 0 && info.first_step == 16 && info.last_step == 16 && info.assets == 2);
    ck_assert_int_eq(remove(other.path), 0);
    ls_world_destroy(world);
    ls_world_destroy(loaded);
    free(made.bytes);
}
END_TEST

START_TEST(a_minute_of_arena_takes_under_175_kb)
{
    ls_scene *scene = NULL;
    const ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    EXPECT_OK(ls_scene_build("arena", 1, 1, &scene, NULL));
    EXPECT_OK(ls_world_create(&def, &world));
    EXPECT_OK(ls_scene_populate(scene, world));
    ls_recorder *first = start_recording(world, ls_recorder_default());
    ls_recorder *longer = start_recording(world, ls_recorder_default());
    size_t opening = 0;
    ls_recorder_bytes(longer, &opening);
    for (int step = 0; step < 3600; ++step) EXPECT(ls_scene_step(scene, world) == LS_OK);
    const recording first_minute = finish_recording(first);
    EXPECT_OK(ls_world_step(world));
    const recording made = finish_recording(longer);
    ls_replay *replay = open_recording(made, NULL);
    ck_assert(info_of(replay).keyframes == 2 && info_of(replay).commands > 4800);
    ck_assert_uint_lt(first_minute.size, 175000);
    /* Later minutes have a larger keyframe than the opening one, which has no contacts. */
    ck_assert_uint_lt(made.size - opening, 175000);
    ls_replay_close(replay);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    free(first_minute.bytes);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_a_sink_and_memory_get_the_same_bytes);
    tcase_add_test(tests, a_killed_process_leaves_its_last_step_to_be_run_and_not_compared);
    tcase_add_test(tests, a_refused_open_names_its_cause_and_leaves_the_file_as_it_was);
    tcase_add_test(tests, recording_can_start_between_two_commands);
    tcase_add_test(tests, a_saved_state_is_a_replay_with_no_steps_and_resumes_exactly);
    tcase_add_test(tests, a_minute_of_arena_takes_under_175_kb);
}
