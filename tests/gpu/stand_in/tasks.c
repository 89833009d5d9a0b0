#include "parts.h"

#include "core/base/sort.h"

#include <stdlib.h>
#include <string.h>

static void sort(const ls_sorting *sorting)
{
    ls_sort_item *items = malloc(2 * sizeof *items * sorting->count);
    if (!items) stand_in_stop("out of memory");
    for (uint32_t i = 0; i < sorting->count; ++i)
        items[i] = (ls_sort_item){{sorting->keys[i] << (64 - sorting->key_bits)}, i};
    ls_sort(items, items + sorting->count, sorting->count);
    for (uint32_t i = 0; i < sorting->count; ++i) {
        sorting->sorted_keys[i] = sorting->keys[items[i].value];
        sorting->sorted_values[i] = sorting->values[items[i].value];
    }
    free(items);
}

static void scan(const uint32_t *items, uint32_t *sums, size_t count)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < count; ++i) {
        const uint32_t item = items[i];
        sums[i] = sum;
        sum += item;
    }
}

void task_run(const task *work, crew *threads)
{
    if (work->workspace.space) memset(work->workspace.space, 0xb7, work->workspace.space_size);
    switch (work->kind) {
    case TASK_LAUNCH: crew_run(threads, &work->launch); break;
    case TASK_COPY: memcpy(work->to, work->from, work->size); break;
    case TASK_FILL: memset(work->to, work->byte, work->size); break;
    case TASK_SORT: sort(&work->sorting); break;
    case TASK_SCAN: scan(work->from, work->to, work->size); break;
    }
}
