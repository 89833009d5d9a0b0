#include "modules/deformable/scratch.h"

void *ls_points_allocate(ls_point_run *run, size_t count, size_t item_size)
{
    run->executor->failed |= count > SIZE_MAX / 2 / item_size;
    return run->executor->allocate(run->executor, count * item_size);
}

void *ls_points_allocate_zeroed(ls_point_run *run, size_t count, size_t item_size)
{
    void *memory = ls_points_allocate(run, count, item_size);
    run->executor->clear(run->executor, memory, count * item_size);
    return memory;
}

const void *ls_points_lend_asset(ls_point_run *run, const void *items, size_t count, size_t item_size)
{
    return run->executor->lend(run->executor, items, count * item_size, run->asset);
}

const void *ls_points_lend_derived(ls_point_run *run, ls_section section, const void *items, size_t count,
                                   size_t item_size)
{
    const ls_lasting_name name = {run->record->key, section};
    return run->executor->lend_lasting(run->executor, name, items, 0, count * item_size);
}

typedef struct byte_span {
    size_t first, end;
} byte_span;

static byte_span span_of(const ls_table *table, const uint32_t *slots, uint32_t count)
{
    uint32_t first = slots ? table->count : 0, end = slots ? 0 : table->count;
    for (uint32_t i = 0; slots && i < count; ++i) first = u32_min(first, slots[i]), end = u32_max(end, slots[i] + 1);
    return (byte_span){(size_t)u32_min(first, end) * table->layout->size, (size_t)end * table->layout->size};
}

void *ls_points_lend_records(ls_point_run *run, ls_section section, const uint32_t *slots, uint32_t count)
{
    const ls_table *table = &run->world->state.tables[section];
    const byte_span span = span_of(table, slots, count);
    return run->executor->lend_lasting(run->executor, (ls_lasting_name){0, section}, table->records, span.first,
                                       span.end);
}

void ls_points_fetch_records(ls_point_run *run, ls_section section, const uint32_t *slots, uint32_t count)
{
    if (run->executor->failed) return;
    ls_table *table = &run->world->state.tables[section];
    const byte_span span = span_of(table, slots, count);
    run->executor->fetch_lasting(run->executor, (ls_lasting_name){0, section}, table->records, span.first, span.end);
}

void *ls_points_lend_own_blocks(ls_point_run *run, ls_section section, void *blank, uint32_t count,
                                const uint32_t **slots)
{
    ls_executor *executor = run->executor;
    const ls_allocator *allocator = ls_world_allocator(run->world);
    ls_table *table = &run->world->state.tables[section];
    ls_u32_array *own = &deformable_scratch(run->world)->own_slots;
    executor->failed |= !LS_RESIZE(allocator, *own, count);
    for (uint32_t number = 0; number < count && !executor->failed; ++number) {
        memcpy((char *)blank + offsetof(ls_point_block, number), &number, sizeof number);
        uint32_t id = ls_table_find(table, blank);
        executor->failed = id == LS_NONE && !ls_table_reserve(table, allocator, table->count + count - number);
        if (executor->failed) break;
        if (id == LS_NONE) id = ls_table_insert(table, blank, false);
        ls_table_mark(table, own->items[number] = table->slot_of[id]);
    }
    if (executor->failed) return NULL;
    void *blocks = ls_points_lend_records(run, section, own->items, count);
    *slots = ls_points_lend_derived(run, section, own->items, count, sizeof(uint32_t));
    return blocks;
}

void ls_points_fetch_own_blocks(ls_point_run *run, ls_section section)
{
    const ls_u32_array *own = &deformable_scratch(run->world)->own_slots;
    ls_points_fetch_records(run, section, own->items, own->count);
}

void ls_points_predict(ls_point_run *run)
{
    ls_point_work *work = &run->work;
    const float substeps = (float)run->substeps;
    work->earliness = (0.5f * (substeps - 1.0f) - (float)run->substeps_begun) / substeps;
    work->is_under_way = run->substeps_begun > 0;
    if (work->proxy_count > 1) LS_POINTS_LAUNCH(run, advance_proxies, work->proxy_count, work);
    if (work->proxy_count > 1 || !run->substeps_begun) {
        LS_POINTS_LAUNCH(run, place_colliders, work->collider_count, work);
        LS_POINTS_LAUNCH(run, read_odometer, 1, work);
    }
    LS_POINTS_LAUNCH(run, predict_points, work->padded, work);
    if (work->tether_count) LS_POINTS_LAUNCH(run, lead_tethers, work->tether_count, work);
    ++run->substeps_begun;
}

void ls_points_seek_contacts(ls_point_run *run)
{
    if (run->work.collider_count) LS_POINTS_LAUNCH(run, seek_contacts, run->work.padded, &run->work);
}

void ls_points_forget_contacts(ls_point_run *run)
{
    run->executor->clear(run->executor, run->work.searches, 4 * sizeof(float) * run->work.padded);
}

void ls_points_collide(ls_point_run *run)
{
    ls_points_seek_contacts(run);
    ls_points_solve_contacts(run);
}

void ls_points_solve_contacts(ls_point_run *run)
{
    const ls_point_work *work = &run->work;
    if (run->has_dynamic_proxies) {
        LS_POINTS_LAUNCH(run, count_sharers, work->padded, work);
        if (work->tether_count) LS_POINTS_LAUNCH(run, count_tethers, work->tether_count, work);
        LS_POINTS_LAUNCH(run, share_proxies, work->proxy_count, work);
    }
    if (work->collider_count) LS_POINTS_LAUNCH(run, solve_point_contacts, work->padded, work);
    if (work->tether_count) LS_POINTS_LAUNCH(run, solve_tethers, work->tether_count, work);
    if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, push_proxies, work->proxy_count, work);
}

static uint32_t cells_across(float length, float inverse_cell)
{
    return 3 + (uint32_t)float_clamp(length * inverse_cell, 0.0f, 1e6f);
}

ls_grid ls_grid_make(ls_point_run *run, uint32_t count, float reach)
{
    enum { CELLS_FOR_EACH_ITEM = 4, LEAST_CELLS = 512 };
    /* A little wider than the reach, for rounding. */
    ls_grid grid = {.lower = run->bounds.lower, .inverse_cell = 0.99f / reach, .count = count};
    const ls_vec3 lengths = vec3_sub(run->bounds.upper, run->bounds.lower);
    uint32_t *sizes = grid.sizes;
    sizes[0] = cells_across(lengths.x, grid.inverse_cell);
    sizes[1] = cells_across(lengths.y, grid.inverse_cell);
    sizes[2] = cells_across(lengths.z, grid.inverse_cell);
    while ((uint64_t)sizes[0] * sizes[1] * sizes[2] > LEAST_CELLS + (uint64_t)count * CELLS_FOR_EACH_ITEM) {
        const uint32_t longer = sizes[1] >= sizes[0], longest = sizes[2] > sizes[longer] ? 2 : longer;
        sizes[longest] -= sizes[longest] / 4;
    }
    grid.cells = ls_points_allocate(run, count, sizeof(uint32_t));
    grid.order = ls_points_allocate(run, count, sizeof(uint32_t));
    /* For the most cells, so that it does not grow as the points spread. */
    grid.starts = ls_points_allocate(run, LEAST_CELLS + (size_t)count * CELLS_FOR_EACH_ITEM + 1, sizeof(uint32_t));
    return grid;
}

void ls_grid_sort(ls_point_run *run, const ls_grid *grid)
{
    run->executor->group(run->executor, grid->cells, grid->count, grid->sizes[0] * grid->sizes[1] * grid->sizes[2],
                         grid->order, grid->starts);
}

void ls_grid_sort_points(ls_point_run *run, const ls_grid *grid, float ahead)
{
    const ls_grid_work work = {*grid, run->work.points, ahead, 0};
    LS_POINTS_LAUNCH(run, find_cells, grid->count, &work);
    ls_grid_sort(run, grid);
}
