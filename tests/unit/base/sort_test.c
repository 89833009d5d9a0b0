#include "core/base/sort.h"
#include "support/expect.h"
#include "support/suite.h"

#include <lockstep/fixed.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST = 300 };

static int compare_words(const uint64_t *a, const uint64_t *b, int count)
{
    for (int i = 0; i < count; ++i)
        if (a[i] != b[i]) return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_keys(const void *a, const void *b)
{
    return compare_words(a, b, 1);
}

/* The values are the starting places, so breaking ties by them is what a stable sort does. */
static int compare_items(const void *a, const void *b)
{
    const ls_sort_item *first = a, *second = b;
    const int order = compare_words(first->key, second->key, 3);
    return order ? order : compare_words(&first->value, &second->value, 1);
}

/* Many ties, few ties, rising, and falling. */
static uint64_t key_in_pattern(int pattern, uint32_t index, ls_random *random)
{
    const uint64_t bits = ls_random_bits(random), keys[] = {bits >> 62 << 62, bits, index, UINT64_MAX - index};
    return keys[pattern];
}

START_TEST(items_sort_stably_at_every_length)
{
    ls_random random = ls_random_from_seed(1);
    ls_sort_item items[LONGEST], spare[LONGEST], expected[LONGEST];
    for (uint32_t count = 0; count <= LONGEST; ++count) {
        for (uint32_t i = 0; i < count; ++i) {
            for (int k = 0; k < 3; ++k) items[i].key[k] = key_in_pattern(_i, i, &random);
            items[i].value = i;
            expected[i] = items[i];
        }
        qsort(expected, count, sizeof *expected, compare_items);
        ls_sort(items, spare + LONGEST - count, count);
        EXPECT(memcmp(items, expected, count * sizeof *items) == 0);
    }
}
END_TEST

START_TEST(keys_sort_in_place_at_every_length)
{
    ls_random random = ls_random_from_seed(2);
    uint64_t keys[LONGEST], expected[LONGEST];
    for (uint32_t count = 0; count <= LONGEST; ++count) {
        for (uint32_t i = 0; i < count; ++i) keys[i] = expected[i] = key_in_pattern(_i, i, &random);
        qsort(expected, count, sizeof *expected, compare_keys);
        ls_sort_keys(keys, count);
        EXPECT(memcmp(keys, expected, count * sizeof *keys) == 0);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, items_sort_stably_at_every_length, 0, 4);
    tcase_add_loop_test(tests, keys_sort_in_place_at_every_length, 0, 4);
}
