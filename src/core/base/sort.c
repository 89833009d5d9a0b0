#include "core/base/sort.h"

#include "core/base/scalar.h"

enum { INSERTION_RUN = 8 };

static inline bool comes_before(const ls_sort_item *a, const ls_sort_item *b)
{
    if (a->key[0] != b->key[0]) return a->key[0] < b->key[0];
    if (a->key[1] != b->key[1]) return a->key[1] < b->key[1];
    return a->key[2] < b->key[2];
}

static void insertion_sort(ls_sort_item *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; ++i) {
        const ls_sort_item item = items[i];
        uint32_t at = i;
        for (; at > 0 && comes_before(&item, &items[at - 1]); --at) items[at] = items[at - 1];
        items[at] = item;
    }
}

static void merge(ls_sort_item *items, ls_sort_item *spare, uint32_t middle, uint32_t count)
{
    if (!comes_before(&items[middle], &items[middle - 1])) return;
    memcpy(spare, items, middle * sizeof *items);
    const ls_sort_item *left = spare, *right = items + middle;
    ls_sort_item *out = items;
    while (left < spare + middle && right < items + count) {
        const bool take_right = comes_before(right, left);
        *out++ = *(take_right ? right : left);
        right += take_right;
        left += !take_right;
    }
    memcpy(out, left, (size_t)(spare + middle - left) * sizeof *items);
}

void ls_sort(ls_sort_item *items, ls_sort_item *spare, uint32_t count)
{
    for (uint32_t start = 0; start < count; start += INSERTION_RUN)
        insertion_sort(items + start, u32_min(INSERTION_RUN, count - start));
    for (uint32_t run = INSERTION_RUN; run < count; run *= 2)
        for (uint32_t start = 0; start + run < count; start += 2 * run)
            merge(items + start, spare, run, u32_min(2 * run, count - start));
}

static void sift_down(uint64_t *keys, uint32_t parent, uint32_t count)
{
    const uint64_t key = keys[parent];
    for (uint32_t child = 2 * parent + 1; child < count; parent = child, child = 2 * child + 1) {
        child += child + 1 < count && keys[child] < keys[child + 1];
        if (keys[child] <= key) break;
        keys[parent] = keys[child];
    }
    keys[parent] = key;
}

void ls_sort_keys(uint64_t *keys, uint32_t count)
{
    for (uint32_t i = count / 2; i-- > 0;) sift_down(keys, i, count);
    while (count > 1) {
        const uint64_t largest = keys[0];
        keys[0] = keys[--count];
        keys[count] = largest;
        sift_down(keys, 0, count);
    }
}
