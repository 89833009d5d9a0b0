/* Sums, scans, sorts, compaction and hashes, each against plain code on the host, at every block size. */
#include "devices.h"
#include "support/expect.h"

#include "core/base/hash.h"

#include <math.h>

/* Either side of a run, of a block and of a level of runs. */
static const uint32_t counts[] = {0, 1, 2, 31, 32, 33, 1023, 1024, 1025, 32769};
enum { COUNTS = LS_COUNT_OF(counts), CASES = COUNTS * BLOCK_SIZES };

START_TEST(integers_sum_modulo_two_to_the_64)
{
    ls_device *device = open_device(block_sizes[_i / COUNTS]);
    const uint32_t count = counts[_i % COUNTS];
    uint64_t *items = random_bytes(count * sizeof *items, count), expected = 0, total;
    for (uint32_t i = 0; i < count; ++i) expected += items[i];
    uint64_t *there = sent(device, items, count * sizeof *items), *sum = room_on(device, sizeof total);
    ls_device_sum_integers(device, there, count, sum);
    take(device, &total, sum, sizeof total);
    ck_assert_uint_eq(total, expected);
    ls_device_release(device, there);
    ls_device_close(device);
    free(items);
}
END_TEST

START_TEST(a_fixed_point_sum_is_exact_though_its_parts_overflow)
{
    ls_device *device = open_device(block_sizes[_i]);
    ls_fixed items[301] = {-3}, total;
    for (int i = 1; i <= 300; ++i) items[i] = i <= 150 ? INT64_MAX : -INT64_MAX;
    void *there = sent(device, items, sizeof items), *sum = room_on(device, sizeof total);
    ls_device_sum_integers(device, there, LS_COUNT_OF(items), sum);
    take(device, &total, sum, sizeof total);
    ck_assert_int_eq(total, -3);
    ls_device_release(device, there);
    ls_device_close(device);
}
END_TEST

static float sum_in_runs(float *items, uint32_t count)
{
    do {
        uint32_t runs = 0;
        for (uint32_t first = 0; first < count || !runs; first += LS_SUM_RUN) {
            float run = 0;
            for (uint32_t i = first; i < count && i < first + LS_SUM_RUN; ++i) run += items[i];
            items[runs++] = run;
        }
        count = runs;
    } while (count > 1);
    return items[0];
}

START_TEST(floats_sum_in_the_stated_order)
{
    ls_device *device = open_device(block_sizes[_i / COUNTS]);
    const uint32_t count = counts[_i % COUNTS];
    float *items = calloc(count + 1, sizeof *items), total;
    ls_random random = ls_random_from_seed(count);
    double exact = 0, size = 0;
    /* Of such different sizes that any other order rounds otherwise. The short ones are subnormal. */
    for (uint32_t i = 0; i < count; ++i) {
        items[i] = (float)ls_random_int(&random, -9999999, 9999999);
        items[i] = ldexpf(items[i], count < 32 ? -149 : (int)ls_random_below(&random, 12));
        exact += items[i];
        size += fabsf(items[i]);
    }
    float *there = sent(device, items, count * sizeof *items), *sum = room_on(device, sizeof total);
    ls_device_sum_floats(device, there, count, sum);
    take(device, &total, sum, sizeof total);
    const float expected = sum_in_runs(items, count);
    ck_assert_mem_eq(&total, &expected, sizeof total);
    ck_assert(fabs(total - exact) <= 1e-6 * size);
    ls_device_release(device, there);
    ls_device_close(device);
    free(items);
}
END_TEST

START_TEST(a_scan_sums_what_comes_before_in_place_or_not)
{
    ls_device *device = open_device(block_sizes[_i / COUNTS]);
    const uint32_t count = counts[_i % COUNTS];
    const size_t size = count * sizeof(uint32_t);
    uint32_t *items = random_bytes(size, count), *apart = malloc(size + 1), *in_place = malloc(size + 1);
    uint32_t *there = sent(device, items, size), *sums = room_on(device, size);
    ls_device_scan(device, there, sums, count);
    ls_device_scan(device, there, there, count);
    take(device, apart, sums, size);
    take(device, in_place, there, size);
    for (uint32_t i = 0, sum = 0; i < count; sum += items[i++]) EXPECT(apart[i] == sum && in_place[i] == sum);
    ls_device_close(device);
    free(items), free(apart), free(in_place);
}
END_TEST

START_TEST(a_sort_orders_the_low_bits_and_keeps_ties_in_order)
{
    static const uint32_t widths[BLOCK_SIZES] = {1, 7, 33, 64};
    ls_device *device = open_device(block_sizes[_i / COUNTS]);
    const uint32_t count = counts[_i % COUNTS], unused = 64 - widths[_i / COUNTS];
    uint64_t *keys = random_bytes(count * sizeof *keys, count), *sorted = calloc(count + 1, sizeof *keys);
    uint32_t *values = calloc(count + 1, sizeof *values);
    for (uint32_t i = 0; i < count; ++i) {
        values[i] = i;
        if (i % 3 == 2) keys[i] = keys[i / 2];
    }
    uint64_t *keys_there = sent(device, keys, count * sizeof *keys);
    uint32_t *values_there = sent(device, values, count * sizeof *values);
    ls_device_sort(device, keys_there, values_there, count, 64 - unused);
    take(device, sorted, keys_there, count * sizeof *keys);
    take(device, values, values_there, count * sizeof *values);
    for (uint32_t i = 0; i < count; ++i) EXPECT(values[i] < count && sorted[i] == keys[values[i]]);
    for (uint32_t i = 1; i < count; ++i) {
        const uint64_t before = sorted[i - 1] << unused, after = sorted[i] << unused;
        EXPECT(before < after || (before == after && values[i - 1] < values[i]));
    }
    ls_device_close(device);
    free(keys), free(sorted), free(values);
}
END_TEST

START_TEST(compaction_lists_what_fits_and_counts_it_all)
{
    ls_device *device = open_device(block_sizes[_i / COUNTS]);
    const uint32_t count = counts[_i % COUNTS];
    uint32_t *flags = random_bytes(count * sizeof *flags, count), *kept = calloc(count + 1, sizeof *kept), set = 0,
             found;
    for (uint32_t i = 0; i < count; ++i) {
        if (flags[i] % 3 == 0) flags[i] = 0;
        set += flags[i] != 0;
    }
    uint32_t *there = sent(device, flags, count * sizeof *flags);
    for (uint32_t share = 1; share <= 2; ++share) {
        const uint32_t capacity = set / share;
        uint32_t *list = room_on(device, capacity * sizeof *list), *total = room_on(device, sizeof found);
        ls_device_compact(device, there, count, list, capacity, total);
        take(device, kept, list, capacity * sizeof *list);
        take(device, &found, total, sizeof found);
        ck_assert_uint_eq(found, set);
        for (uint32_t i = 0, place = 0; place < capacity; ++i)
            if (flags[i]) EXPECT(kept[place++] == i);
    }
    ls_device_release(device, there);
    ls_device_close(device);
    free(flags), free(kept);
}
END_TEST

START_TEST(grouping_lists_each_keys_items_in_order)
{
    ls_device *device = open_device(block_sizes[_i % BLOCK_SIZES]);
    const uint32_t count = counts[_i % COUNTS], key_count = counts[1 + _i / 3 % (COUNTS - 1)];
    const size_t size = count * sizeof(uint32_t), starts_size = (key_count + 1) * sizeof(uint32_t);
    uint32_t *keys = random_bytes(size, count), *order = malloc(size + 1), *starts = malloc(starts_size);
    for (uint32_t i = 0; i < count; ++i) keys[i] %= key_count;
    void *there[] = {sent(device, keys, size), room_on(device, size), room_on(device, starts_size)};
    ls_device_group(device, there[0], count, key_count, there[1], there[2]);
    take(device, order, there[1], size);
    take(device, starts, there[2], starts_size);
    EXPECT(starts[0] == 0 && starts[key_count] == count);
    for (uint32_t key = 0; key < key_count; ++key)
        for (uint32_t at = starts[key]; at < starts[key + 1]; ++at)
            EXPECT(keys[order[at]] == key && (at == starts[key] || order[at - 1] < order[at]));
    ls_device_release(device, there[0]);
    ls_device_close(device);
    free(keys), free(order), free(starts);
}
END_TEST

START_TEST(the_hash_is_xxhashs_at_every_length_and_alignment)
{
    /* Past two of XXH3's blocks. */
    enum { LENGTHS = 2200, STARTS = 8 };
    static uint64_t hashes[LENGTHS][STARTS];
    ls_device *device = open_device(0);
    unsigned char *bytes = random_bytes(LENGTHS + STARTS, 1), *there = sent(device, bytes, LENGTHS + STARTS);
    uint64_t(*results)[STARTS] = room_on(device, sizeof hashes);
    for (uint32_t size = 0; size < LENGTHS; ++size) ls_device_hash(device, there, STARTS, size, 1, results[size]);
    take(device, hashes, results, sizeof hashes);
    for (uint32_t size = 0; size < LENGTHS; ++size)
        for (uint32_t start = 0; start < STARTS; ++start)
            if (hashes[size][start] != XXH3_64bits(bytes + start, size)) ck_abort_msg("%u bytes from %u", size, start);
    ls_device_release(device, there);
    ls_device_close(device);
    free(bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, integers_sum_modulo_two_to_the_64, 0, CASES);
    tcase_add_loop_test(tests, a_fixed_point_sum_is_exact_though_its_parts_overflow, 0, BLOCK_SIZES);
    tcase_add_loop_test(tests, floats_sum_in_the_stated_order, 0, CASES);
    tcase_add_loop_test(tests, a_scan_sums_what_comes_before_in_place_or_not, 0, CASES);
    tcase_add_loop_test(tests, a_sort_orders_the_low_bits_and_keeps_ties_in_order, 0, CASES);
    tcase_add_loop_test(tests, compaction_lists_what_fits_and_counts_it_all, 0, CASES);
    tcase_add_loop_test(tests, grouping_lists_each_keys_items_in_order, 0, CASES);
    tcase_add_test(tests, the_hash_is_xxhashs_at_every_length_and_alignment);
}
