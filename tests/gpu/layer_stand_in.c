/* The device layer when things fail, and controls which show that the stand-in catches what it claims to. */
#include "devices.h"
#include "stand_in/stand_in.h"
#include "support/test_heap.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Makes every kind of call. Returns the result, having checked the answer if there is one. */
static ls_result use_everything(const ls_device_def *def, ls_error *error)
{
    ls_device *device = NULL;
    LS_TRY(ls_device_open(def, &device, error));
    uint64_t keys[] = {30, 10, 20, 0}, *there = ls_device_allocate(device, 4, sizeof *keys);
    uint32_t *values = ls_device_allocate(device, 8, sizeof *values), kept = 0;
    if (there && values) {
        ls_device_upload(device, there, keys, sizeof keys);
        ls_device_fill(device, values, 1, 3 * sizeof *values);
        ls_device_sort(device, there, values, 3, 64);
        ls_device_compact(device, values, 3, values + 3, 3, values + 7);
        for (uint32_t count = 1; count <= 3; ++count) {
            ls_device_begin_sequence(device);
            LS_LAUNCH(device, sum_integers, 1, (&(ls_integer_sum){there, there + 3, count, 1}));
            ls_device_end_sequence(device);
        }
        ls_device_download(device, keys, there, sizeof keys);
        ls_device_download(device, &kept, values + 7, sizeof kept);
    }
    ls_result result = ls_device_wait(device, error);
    if (result != LS_OK)
        ck_assert_int_eq(ls_device_wait(device, NULL), result);
    else if (!there || !values)
        result = LS_OUT_OF_MEMORY(error);
    else
        ck_assert(keys[3] == 10 + 30 + 60 && kept == 3);
    ls_device_release(device, there);
    ls_device_release(device, values);
    ls_device_close(device);
    return result;
}

START_TEST(a_failure_of_any_call_is_reported_and_leaks_nothing)
{
    ls_error error;
    uint32_t failures = 0;
    for (uint64_t call = 1; stand_in.calls >= stand_in.failing; ++call) {
        stand_in.calls = 0;
        stand_in.failing = call;
        if (use_everything(&(ls_device_def){0}, &error) == LS_OK) continue;
        ck_assert_int_eq(error.code, LS_ERROR_DEVICE);
        EXPECT_TEXT(error.message, "told to fail");
        ++failures;
    }
    ck_assert_uint_gt(failures, 20);
}
END_TEST

START_TEST(any_refused_memory_is_reported_and_leaks_nothing)
{
    for (uint64_t call = 1; stand_in.allocations >= stand_in.refused; ++call) {
        stand_in.allocations = 0;
        stand_in.refused = call;
        const ls_result result = use_everything(&(ls_device_def){0}, NULL);
        ck_assert_int_eq(result, stand_in.allocations >= call ? LS_ERROR_MEMORY : LS_OK);
    }
    stand_in.refused = 0;
    for (uint64_t call = 1;; ++call) {
        test_heap heap = {.refuse_call = call};
        const ls_result result = use_everything(&(ls_device_def){.allocator = allocator_of(&heap)}, NULL);
        ck_assert_int_eq(result, has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK);
        ck_assert_uint_eq(heap.bytes, 0);
        if (result == LS_OK) break;
    }
}
END_TEST

START_TEST(a_repeated_sequence_keeps_one_graph_and_updates_what_changed)
{
    ls_device *device = open_device(0);
    uint64_t *there = sent(device, (uint64_t[10]){0}, 10 * sizeof *there);
    for (uint32_t round = 0; round < 10; ++round) {
        ls_device_begin_sequence(device);
        for (uint32_t i = 0; i < 5; ++i)
            LS_LAUNCH(device, sum_integers, 1, (&(ls_integer_sum){there, there + 9, i ? i : round % 2, 1}));
        ls_device_end_sequence(device);
    }
    ck_assert(stand_in.graphs_made == 1 && stand_in.nodes_updated == 8);
    ls_device_release(device, there);
    ls_device_close(device);
}
END_TEST

START_TEST(it_is_no_gpu_and_nothing_arrives_before_a_wait)
{
    ck_assert(!ls_device_is_present());
    ls_device *device = open_device(0);
    uint64_t word = 0, *there = room_on(device, sizeof word);
    ls_device_download(device, &word, there, sizeof word);
    finish(device);
    ck_assert_msg(word != 0, "new memory is clear");
    ls_device_fill(device, there, 0, sizeof word);
    word = 0;
    ls_device_download(device, &word, there, sizeof word);
    ck_assert_uint_ne(word, 0);
    finish(device);
    ck_assert_uint_eq(word, 0);
    ls_device_release(device, there);
    ls_device_close(device);
}
END_TEST

static void read_from_the_host(ls_device *device, uint64_t *there)
{
    (void)device;
    ++*(volatile uint64_t *)there;
}

static void copy_too_much(ls_device *device, uint64_t *there)
{
    ls_device_fill(device, there, 0, 4 * sizeof *there + 1);
}

static void leak(ls_device *device, uint64_t *there) /* NOLINT(readability-non-const-parameter) */
{
    (void)there;
    room_on(device, 1);
}

#if defined(STAND_IN_THREADED)
/* Each thread reads what the one before it writes. */
static void race(ls_device *device, uint64_t *there)
{
    ls_device_hash(device, there, 3, 8, 8, there + 1);
}
#elif defined(STAND_IN_FENCED) || LS_SANITIZED
static void run_past_the_end(ls_device *device, uint64_t *there)
{
    ls_device_hash(device, there, 5, 0, 0, there);
}
#endif

#ifdef STAND_IN_FENCED
static void pass_a_host_pointer(ls_device *device, uint64_t *there)
{
    uint64_t *word = calloc(1, sizeof *word);
    ls_device_sum_integers(device, word, 1, there);
    finish(device);
    free(word);
}
#endif

static const struct {
    void (*commit)(ls_device *device, uint64_t *there);
    const char *complaint;
} mistakes[] = {
    {read_from_the_host, ""},
    {copy_too_much, "not within one buffer"},
    {leak, "not released"},
#if defined(STAND_IN_THREADED)
    {race, "data race"},
#elif defined(STAND_IN_FENCED)
    {run_past_the_end, "hash_items writes 8 bytes"},
    {pass_a_host_pointer, "not the device's memory"},
#elif LS_SANITIZED
    {run_past_the_end, "use-after-poison"},
#endif
};

START_TEST(a_mistake_stops_the_program)
{
    FILE *log = tmpfile();
    const pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        ls_device *device = open_device(0);
        uint64_t *there = room_on(device, 4 * sizeof *there);
        mistakes[_i].commit(device, there);
        ls_device_release(device, there);
        ls_device_close(device);
        _exit(0);
    }
    int status = 0;
    char said[2000] = "";
    ck_assert(waitpid(child, &status, 0) == child && status != 0);
    rewind(log);
    said[fread(said, 1, sizeof said - 1, log)] = 0;
    EXPECT_TEXT(said, mistakes[_i].complaint);
    ck_assert_int_eq(fclose(log), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_failure_of_any_call_is_reported_and_leaks_nothing);
    tcase_add_test(tests, any_refused_memory_is_reported_and_leaks_nothing);
    tcase_add_test(tests, a_repeated_sequence_keeps_one_graph_and_updates_what_changed);
    tcase_add_test(tests, it_is_no_gpu_and_nothing_arrives_before_a_wait);
    tcase_add_loop_test(tests, a_mistake_stops_the_program, 0, LS_COUNT_OF(mistakes));
}
