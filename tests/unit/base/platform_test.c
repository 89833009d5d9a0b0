/* What a port's files, threads and clock must do. It also runs on every target of scripts/matrix. */
#include "core/base/file.h"
#include "core/base/platform.h"
#include "support/expect.h"
#include "support/suite.h"

#include <string.h>

/* In the working folder: "platform-", an e with an accent, a kanji, and a die from beyond UTF-16's first plane. */
#define PATH "platform-\xc3\xa9\xe7\x89\xa9\xf0\x9f\x8e\xb2.tmp"

static void expect_contents(const char *expected)
{
    ls_file *file = NULL;
    uint64_t size = 0;
    char text[32];
    EXPECT(ls_file_open(PATH, &file, &size, NULL) == LS_OK && size == strlen(expected));
    EXPECT(ls_file_read(file, 1, text, (size_t)size, NULL) == LS_ERROR_IO);
    EXPECT(ls_file_read(file, 2, text + 2, (size_t)size - 2, NULL) == LS_OK);
    EXPECT(ls_file_read(file, 0, text, 2, NULL) == LS_OK && memcmp(text, expected, (size_t)size) == 0);
    EXPECT(ls_file_close(file, NULL) == LS_OK);
}

START_TEST(bytes_can_be_read_unchanged_as_soon_as_they_are_written)
{
    ls_file *file = NULL;
    EXPECT(ls_file_replace(PATH, "longer than what follows", 24, NULL) == LS_OK);
    EXPECT(ls_file_create(PATH, &file, NULL) == LS_OK && ls_file_write(file, "a\nb\x1a", 4, NULL) == LS_OK);
    expect_contents("a\nb\x1a");
    EXPECT(ls_file_write(file, "\r\n", 2, NULL) == LS_OK && ls_file_close(file, NULL) == LS_OK);
    expect_contents("a\nb\x1a\r\n");
    EXPECT(ls_file_replace(PATH, "new", 3, NULL) == LS_OK);
    expect_contents("new");
}
END_TEST

START_TEST(what_is_no_file_is_refused_with_a_reason)
{
    ls_file *file = NULL;
    uint64_t size = 0;
    ls_error error;
    EXPECT(ls_file_open("absent/file", &file, &size, &error) == LS_ERROR_IO);
    EXPECT(strncmp(error.message, "cannot open: ", 13) == 0 && strlen(error.message) > 20);
    EXPECT(ls_file_open(".", &file, &size, NULL) == LS_ERROR_IO);
    EXPECT(ls_file_create("absent/file", &file, NULL) == LS_ERROR_IO);
    EXPECT(ls_file_replace(".", "x", 1, NULL) == LS_ERROR_IO && !file);
}
END_TEST

START_TEST(the_clock_advances)
{
    const uint64_t start = ls_clock_ns();
    for (int turns = 0; ls_clock_ns() == start; ++turns) EXPECT(turns < 100000000);
    EXPECT(ls_clock_ns() - start < UINT64_C(600000000000));
}
END_TEST

enum { ROUNDS = 50 };

typedef struct rally {
    ls_monitor *monitor;
    int strokes;
} rally;

static void play(rally *game, int side)
{
    ls_monitor_lock(game->monitor);
    for (int round = 0; round < ROUNDS; ++round) {
        while (game->strokes % 2 != side) ls_monitor_wait(game->monitor);
        ++game->strokes;
        ls_monitor_wake_all(game->monitor);
    }
    ls_monitor_unlock(game->monitor);
}

static void play_second(void *game)
{
    play(game, 1);
}

START_TEST(two_threads_take_turns)
{
    rally game = {ls_monitor_create(NULL), 0};
    ls_thread *thread = ls_thread_start(play_second, &game, NULL);
    EXPECT(game.monitor && thread);
    play(&game, 0);
    ls_thread_join(thread, NULL);
    ls_monitor_destroy(game.monitor, NULL);
    EXPECT(game.strokes == 2 * ROUNDS);
}
END_TEST

START_TEST(a_pool_tells_how_many_threads_it_has)
{
    ls_thread_pool *pool = NULL;
    EXPECT(ls_thread_pool_create(3, NULL, &pool, NULL) == LS_OK);
    EXPECT(ls_thread_pool_jobs(pool).thread_count == (LS_HAS_THREADS ? 3 : 1));
    ls_thread_pool_destroy(pool);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bytes_can_be_read_unchanged_as_soon_as_they_are_written);
    tcase_add_test(tests, what_is_no_file_is_refused_with_a_reason);
    tcase_add_test(tests, the_clock_advances);
    tcase_add_test(tests, a_pool_tells_how_many_threads_it_has);
    if (LS_HAS_THREADS) tcase_add_test(tests, two_threads_take_turns);
}
