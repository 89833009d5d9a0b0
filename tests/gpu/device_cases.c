/* The order of a device's work, its staging memory and its graphs. */
#include "devices.h"
#include "support/expect.h"

#include "core/base/platform.h"

START_TEST(an_upload_takes_its_bytes_at_once_and_work_keeps_its_order)
{
    /* Enough to fill the staging memory several times. */
    enum { ROUNDS = 3000 };
    static uint32_t seen[ROUNDS][2];
    ls_device *device = open_device(0);
    uint32_t *there = room_on(device, sizeof *seen);
    for (uint32_t round = 0; round < ROUNDS; ++round) {
        ls_device_upload(device, there, &round, sizeof round);
        ls_device_copy(device, there + 1, there, sizeof round);
        ls_device_fill(device, there, (unsigned char)round, sizeof round);
        ls_device_download(device, seen[round], there, sizeof *seen);
    }
    finish(device);
    for (uint32_t round = 0; round < ROUNDS; ++round)
        EXPECT(seen[round][0] == round % 256 * 0x01010101 && seen[round][1] == round);
    const ls_device_counters counted = ls_device_count(device);
    ck_assert(counted.uploaded_bytes == sizeof seen / 2 && counted.downloaded_bytes == sizeof seen);
    ck_assert_uint_lt(counted.waits, 10);
    ls_device_release(device, there);
    ls_device_close(device);
}
END_TEST

START_TEST(a_transfer_larger_than_the_staging_memory_goes_in_parts)
{
    const size_t size = (1 << 26) + 1001;
    ls_device *device = open_device(0);
    unsigned char *bytes = calloc(size, 1), *back = malloc(size);
    for (size_t at = 0; at < size; at += 997) memcpy(bytes + size - at - 1, &at, 1);
    take(device, back, sent(device, bytes, size), size);
    ck_assert(memcmp(bytes, back, size) == 0);
    ck_assert_uint_eq(ls_device_count(device).uploads, 2);
    ls_device_close(device);
    free(bytes), free(back);
}
END_TEST

START_TEST(an_array_grows_and_keeps_its_items)
{
    uint32_t back[500];
    ls_device *device = open_device(0);
    LS_DEVICE_ARRAY(uint32_t) array = {0};
    for (uint32_t count = 0; count < LS_COUNT_OF(back); ++count) {
        EXPECT(LS_DEVICE_RESERVE(device, array, count + 1, count));
        ls_device_upload(device, array.items + count, &count, sizeof count);
    }
    ck_assert_uint_lt(ls_device_count(device).allocations, 12);
    take(device, back, array.items, sizeof back);
    for (uint32_t i = 0; i < LS_COUNT_OF(back); ++i) EXPECT(back[i] == i);
    ls_device_close(device);
}
END_TEST

START_TEST(memory_that_is_refused_leaves_the_device_sound)
{
    ls_device *device = open_device(0);
    ck_assert_ptr_null(ls_device_allocate(device, 1 << 30, 1 << 20));
    ck_assert_ptr_null(ls_device_allocate(device, SIZE_MAX / 2, 4));
    uint32_t items[] = {5, 6, 7}, *there = sent(device, items, sizeof items);
    ls_device_scan(device, there, there, 3);
    take(device, items, there, sizeof items);
    ck_assert(items[0] == 0 && items[1] == 5 && items[2] == 11);
    ls_device_close(device);
}
END_TEST

/* Each link adds to the next word the sum of some before it, so that a stale count, argument or order shows. */
START_TEST(sequences_follow_their_changing_counts_and_arguments)
{
    enum { WORDS = 64, ROUNDS = 400 };
    ls_device *device = open_device(block_sizes[_i]);
    uint64_t *expected = random_bytes(WORDS * sizeof *expected, 2), back[WORDS];
    uint64_t *there = sent(device, expected, sizeof back);
    ls_random random = ls_random_from_seed(3);
    for (uint32_t round = 0; round < ROUNDS; ++round) {
        /* At the end, more shapes than are kept. */
        const uint32_t links = 1 + (uint32_t)ls_random_below(&random, round < ROUNDS / 2 ? 3 : 40);
        ls_device_begin_sequence(device);
        for (uint32_t link = 1; link <= links; ++link) {
            const uint32_t threads = 1 + (uint32_t)ls_random_below(&random, 3), count = link - (round % 5 == 0);
            LS_LAUNCH(device, sum_integers, threads, (&(ls_integer_sum){there, there + link, count, threads}));
            for (uint32_t i = 0; i < count; ++i) expected[link] += expected[i];
            if (ls_random_below(&random, 50)) continue;
            ls_device_copy(device, there, there + link, sizeof *there);
            expected[0] = expected[link];
        }
        ls_device_end_sequence(device);
    }
    take(device, back, there, sizeof back);
    ck_assert_mem_eq(back, expected, sizeof back);
    ls_device_close(device);
    free(expected);
}
END_TEST

typedef struct errand {
    ls_device *device;
    uint32_t *there;
} errand;

static void scan_three(void *argument)
{
    const errand *work = argument;
    ls_device_scan(work->device, work->there, work->there, 3);
    ls_device_wait(work->device, NULL);
}

START_TEST(a_device_passes_from_thread_to_thread)
{
    uint32_t items[] = {5, 6, 7};
    errand work = {open_device(0), NULL};
    work.there = sent(work.device, items, sizeof items);
    ls_thread_join(ls_thread_start(scan_three, &work, NULL), NULL);
    take(work.device, items, work.there, sizeof items);
    ck_assert_uint_eq(items[2], 11);
    ls_device_close(work.device);
}
END_TEST

START_TEST(a_missing_device_and_a_bad_block_size_are_named)
{
    ls_device *device = NULL;
    ls_error error;
    ck_assert_int_eq(ls_device_open(&(ls_device_def){.number = 900}, &device, &error), LS_ERROR_UNSUPPORTED);
    EXPECT_TEXT(error.message, "there is no GPU 900");
    ck_assert_int_eq(ls_device_open(&(ls_device_def){.block_size = 1025}, &device, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "block size is 1025");
    ck_assert_ptr_null(device);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_upload_takes_its_bytes_at_once_and_work_keeps_its_order);
    tcase_add_test(tests, a_transfer_larger_than_the_staging_memory_goes_in_parts);
    tcase_add_test(tests, an_array_grows_and_keeps_its_items);
    tcase_add_test(tests, memory_that_is_refused_leaves_the_device_sound);
    tcase_add_loop_test(tests, sequences_follow_their_changing_counts_and_arguments, 0, BLOCK_SIZES);
    tcase_add_test(tests, a_device_passes_from_thread_to_thread);
    tcase_add_test(tests, a_missing_device_and_a_bad_block_size_are_named);
}
