/* A recording whose writes fail stops with an error, the world goes on, and what was written opens. */
#define _POSIX_C_SOURCE 200809L
#include "unit/replay/game.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STEPS = 14, CONFIRMATION_DELAY = 2 };

static uint64_t hashes[STEPS + 1];

static ls_recorder_def def_of(int mode)
{
    ls_recorder_def def = keyframes_every(6);
    def.mode = (uint32_t)mode;
    return def;
}

/* Destroys the world and closes the recorder, which is NULL if it failed to open. */
static ls_result play_game(ls_world *world, ls_recorder *recorder, ls_error *error)
{
    ls_result result = LS_ERROR_IO;
    if (!recorder) (void)snprintf(error->message, sizeof error->message, "%s", ls_world_error(world));
    for (uint64_t state = 1; state <= STEPS; ++state) {
        game_step(world, recorder, 0);
        EXPECT(ls_world_hash(world) == hashes[state]);
        if (state > CONFIRMATION_DELAY)
            ls_recorder_confirm(recorder, state < STEPS ? state - CONFIRMATION_DELAY : state);
    }
    if (recorder) result = ls_recorder_finish(recorder, error);
    EXPECT(!recorder || ls_recorder_close(recorder) == result);
    ls_world_destroy(world);
    return result;
}

/* Returns how many steps it has. Only a file cut within its opening state may fail to open. */
static uint64_t steps_kept(ls_result opened, ls_replay *replay, uint64_t at_least)
{
    EXPECT(opened == LS_OK || (opened == LS_ERROR_DAMAGED && !at_least));
    if (!replay) return 0;
    const ls_replay_info info = info_of(replay);
    EXPECT(!info.complete && info.steps >= at_least && ls_replay_verify(replay, NULL, NULL, NULL, NULL) == LS_OK);
    ls_replay_close(replay);
    return info.steps;
}

typedef struct flaky_sink {
    uint32_t writes, failing_write;
    size_t size;
    unsigned char bytes[1 << 16];
} flaky_sink;

/* The failing write takes half of its bytes, and any later one would succeed. */
static ls_result write_or_fail(void *context, const void *bytes, size_t size)
{
    flaky_sink *sink = context;
    const bool fails = ++sink->writes == sink->failing_write;
    if (fails) size /= 2;
    EXPECT(sink->size + size <= sizeof sink->bytes);
    memcpy(sink->bytes + sink->size, bytes, size);
    sink->size += size;
    return fails ? LS_ERROR_IO : LS_OK;
}

START_TEST(a_sink_may_fail_at_any_write)
{
    static flaky_sink sink;
    const ls_recorder_def def = def_of(_i);
    uint64_t kept = 0;
    game_hashes(hashes, STEPS);
    for (uint32_t failing = 1;; ++failing) {
        sink = (flaky_sink){.failing_write = failing};
        ls_world *world = game_create();
        ls_recorder *recorder = NULL;
        ls_replay *replay = NULL;
        ls_error error;
        ls_recorder_open_sink(world, &(ls_sink){&sink, write_or_fail}, &def, &recorder);
        const ls_result result = play_game(world, recorder, &error);
        if (sink.writes < failing) {
            EXPECT_OK(result);
            break;
        }
        EXPECT(result == LS_ERROR_IO && sink.writes == failing && strstr(error.message, "the sink failed"));
        const ls_result opened = ls_replay_open_memory(sink.bytes, sink.size, NULL, NULL, &replay, NULL);
        kept = steps_kept(opened, replay, kept);
    }
    ck_assert_uint_eq(kept, STEPS);
}
END_TEST

START_TEST(a_disk_may_fill_up_at_any_size)
{
    const char *const path = "output_test.lsr";
    const ls_recorder_def def = def_of(_i);
    struct rlimit usual;
    uint64_t kept = 0;
    game_hashes(hashes, STEPS);
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 0;; room += 151) {
        ls_world *world = game_create();
        ls_recorder *recorder = NULL;
        ls_replay *replay = NULL;
        ls_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        ls_recorder_open_file(world, path, &def, &recorder);
        const ls_result result = play_game(world, recorder, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        if (result == LS_OK) break;
        EXPECT(result == LS_ERROR_IO && strstr(error.message, "output_test.lsr: cannot write"));
        const ls_result opened = ls_replay_open_file(path, NULL, &replay, NULL);
        kept = steps_kept(opened, replay, kept);
    }
    ck_assert_uint_ge(kept, STEPS - 1);
    ck_assert_int_eq(remove(path), 0);
}
END_TEST

START_TEST(a_device_with_no_room_is_named)
{
    ls_world *world = game_create();
    ls_recorder *recorder = NULL;
    ck_assert_int_eq(ls_recorder_open_file(world, "/dev/full", NULL, &recorder), LS_ERROR_IO);
    EXPECT_TEXT(ls_world_error(world), "/dev/full: cannot write: No space left");
    ck_assert_int_eq(ls_world_save_file(world, "/dev/full", NULL), LS_ERROR_IO);
    EXPECT_TEXT(ls_world_error(world), "/dev/full: cannot write: No space left");
    ck_assert(!recorder && ls_world_step(world) == LS_OK);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_sink_may_fail_at_any_write, 0, 2);
    tcase_add_loop_test(tests, a_disk_may_fill_up_at_any_size, 0, 2);
    if (access("/dev/full", W_OK) == 0) tcase_add_test(tests, a_device_with_no_room_is_named);
}
