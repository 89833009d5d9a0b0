/* The deformables' part of a step: each awake one in turn, by rising key. */
#include "core/geometry/convex.h"
#include "modules/deformable/scratch.h"

/* m/s, before the length scale: how fast a point leaves a shape that it was put inside. */
#define MAX_PUSH_SPEED 1.0f

ls_list_span ls_list_find(const ls_sort_list *list, uint64_t key)
{
    ls_list_span span = {0, list->count};
    while (span.first < span.end) {
        const uint32_t middle = span.first + (span.end - span.first) / 2;
        if (list->items[middle].key[0] < key)
            span.first = middle + 1;
        else
            span.end = middle;
    }
    while (span.end < list->count && list->items[span.end].key[0] == key) ++span.end;
    return span;
}

void ls_list_sort(ls_world *world, ls_sort_list *list)
{
    if (!LS_RESERVE(ls_world_allocator(world), *list, 2 * (uint64_t)list->count))
        deformable_scratch(world)->failed = true;
    else if (list->count)
        ls_sort(list->items, list->items + list->count, list->count);
}

/* Keeps the floats small. Whole sixteenths of a metre, so that the origin moves by exactly as much. */
static ls_vec3 recentre(ls_deformable_record *record)
{
    const ls_vec3 middle = vec3_scale(vec3_add(record->lower, record->upper), 0.5f);
    const float size = vec3_highest(vec3_sub(record->upper, record->lower));
    if (!ls_kind_of(record->kind)->model || vec3_highest(vec3_abs(middle)) < 0.5f * size + 0.25f) return vec3_all(0.0f);
    const ls_vec3 shift = vec3_scale(vec3_of((float)(int32_t)(16.0f * middle.x), (float)(int32_t)(16.0f * middle.y),
                                             (float)(int32_t)(16.0f * middle.z)),
                                     1.0f / 16.0f);
    record->origin = position_within_world(position_plus(record->origin, shift));
    record->lower = vec3_sub(record->lower, shift);
    record->upper = vec3_sub(record->upper, shift);
    return shift;
}

static ls_point_work work_for(const ls_deformable_record *record, const ls_tuning *tuning, uint32_t substeps)
{
    const ls_deformable_options *options = &record->options;
    const float substep = 1.0f / (float)(tuning->rate * substeps);
    return (ls_point_work){.count = record->point_count,
                           .padded = padded_to_batch(record->point_count),
                           .substep = substep,
                           .radius = options->radius,
                           .point_mass = record->point_mass,
                           .max_move = options->max_speed * substep,
                           .max_push =
                               float_min(tuning->max_push_speed, MAX_PUSH_SPEED * tuning->length_scale) * substep,
                           .decay = 1.0f / (1.0f + substep * options->damping),
                           .gain = vec3_scale(tuning->gravity, options->gravity_scale * substep * substep)};
}

void ls_points_allocate_own(ls_point_run *run, ls_point_work *work)
{
    const size_t padded = work->padded = padded_to_batch(work->count);
    work->points = ls_points_allocate(run, padded + LS_CONSTRAINT_BATCH, sizeof(ls_point));
    work->ids = ls_points_allocate(run, padded, sizeof(uint32_t));
    work->contacts = ls_points_allocate(run, LS_POINT_CONTACTS * padded + 1, sizeof(ls_point_contact));
    if (work->contacts)
        run->executor->clear(run->executor, work->contacts + LS_POINT_CONTACTS * padded, sizeof(ls_point_contact));
    work->contact_counts = ls_points_allocate_zeroed(run, padded, sizeof(uint32_t));
    work->searches = ls_points_allocate_zeroed(run, 4 * padded, sizeof(float));
}

static void allocate_points(ls_point_run *run)
{
    ls_point_work *work = &run->work;
    ls_points_allocate_own(run, work);
    work->odometer = ls_points_allocate_zeroed(run, 1, sizeof(float));
    work->tally_sets = run->executor->workers;
    /* For as many proxies as there is room for, so that it does not grow as bodies come near. */
    const size_t room = deformable_scratch(run->world)->proxies.capacity;
    work->tallies = ls_points_allocate(run, work->tally_sets * room, sizeof(ls_tally));
    run->executor->clear(run->executor, work->tallies, sizeof(ls_tally) * work->tally_sets * work->proxy_count);
}

static ls_block_work lend_blocks(ls_point_run *run, ls_vec3 recentring)
{
    ls_deformable_scratch *scratch = deformable_scratch(run->world);
    ls_table *table = &run->world->state.tables[LS_SECTION_POINTS];
    const uint32_t count = blocks_for(run->work.count);
    for (uint32_t i = 0; i < count; ++i) {
        scratch->slots.items[i] = table->slot_of[find_block(&run->world->state, run->record->key, i)];
        ls_table_mark(table, scratch->slots.items[i]);
    }
    const float *shares = ls_model_of(&run->world->state, run->record).inverse_shares;
    ls_block_work job = {.work = run->work, .recentring = recentring};
    job.blocks = ls_points_lend_records(run, LS_SECTION_POINTS, scratch->slots.items, count);
    job.slots = ls_points_lend_derived(run, LS_SECTION_POINTS, scratch->slots.items, count, sizeof(uint32_t));
    job.summaries = ls_points_allocate(run, count, sizeof(ls_block_summary));
    if (shares) job.inverse_shares = ls_points_lend_asset(run, shares, run->work.count, sizeof *shares);
    return job;
}

static void store(ls_point_run *run, ls_block_work *job)
{
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    ls_executor *executor = run->executor;
    const uint32_t count = blocks_for(run->work.count);
    job->work = run->work;
    LS_POINTS_LAUNCH(run, store_points, count, job);
    ls_points_fetch_records(run, LS_SECTION_POINTS, scratch->slots.items, count);
    executor->fetch(executor, scratch->summaries.items, job->summaries, count * sizeof(ls_block_summary));
    if (executor->failed) return;
    ls_block_summary all = scratch->summaries.items[0];
    for (uint32_t i = 1; i < count; ++i) {
        all.bounds = box_joined(all.bounds, scratch->summaries.items[i].bounds);
        all.top_speed = float_max(all.top_speed, scratch->summaries.items[i].top_speed);
    }
    run->record->lower = all.bounds.lower;
    run->record->upper = all.bounds.upper;
    run->record->top_speed = float_stored(all.top_speed);
}

static void simulate(ls_point_run *run, const ls_tuning *tuning)
{
    ls_deformable_record *record = run->record;
    ls_deformable_scratch *scratch = deformable_scratch(run->world);
    const ls_allocator *allocator = ls_world_allocator(run->world);
    const ls_vec3 recentring = recentre(record);
    const float step = 1.0f / (float)tuning->rate;
    const float fall = vec3_length(tuning->gravity) * float_abs(record->options.gravity_scale) * step;
    const float travel = float_min(record->top_speed + fall, record->options.max_speed) * step;
    run->bounds = box_grown((ls_box){record->lower, record->upper}, travel);
    /* Constraints may speed a point up. */
    ls_survey_surroundings(run, 2.0f * travel + 4.0f * record->options.radius);
    scratch->failed |= !LS_RESERVE(allocator, scratch->slots, blocks_for(record->point_count)) ||
                       !LS_RESERVE(allocator, scratch->summaries, blocks_for(record->point_count));
    if (scratch->failed) return;
    allocate_points(run);
    ls_block_work job = lend_blocks(run, recentring);
    LS_POINTS_LAUNCH(run, load_points, blocks_for(run->work.padded + LS_CONSTRAINT_BATCH), &job);
    if (run->work.tether_count) LS_POINTS_LAUNCH(run, tie_tethers, run->work.tether_count, &run->work);
    ls_kind_of(record->kind)->simulate(run);
    store(run, &job);
}

static void step_one(ls_world *world, ls_deformable_scratch *scratch, uint64_t key)
{
    ls_table *table = &world->state.tables[LS_SECTION_DEFORMABLES];
    const ls_tuning *tuning = &read_settings(&world->state)->tuning;
    ls_deformable_record *record = ls_table_write(table, ls_table_find(table, &key));
    const ls_deformable_kind *kind = ls_kind_of(record->kind);
    const uint32_t substeps = u32_max(ls_substeps_of(&world->state, record),
                                      kind->substeps_for_bodies ? kind->substeps_for_bodies(world, record) : 0);
    ls_point_run run = {.work = work_for(record, tuning, substeps),
                        .substeps = substeps,
                        .sleep_speed =
                            record->options.sleep_speed < 0.0f ? tuning->sleep_speed : record->options.sleep_speed,
                        .executor = world->offload ? ls_offload_executor(world) : &scratch->host.base,
                        .world = world,
                        .record = record,
                        .asset = ls_deformable_asset(&world->state, record)};
    scratch->failed |= world->offload && !run.executor;
    if (scratch->failed) return;
    run.executor->begin(run.executor, world);
    scratch->bodies.count = 0;
    if (record->point_count) simulate(&run, tuning);
    scratch->failed |= run.executor->failed;
    if (scratch->failed) return;
    record->rest_time =
        tuning->sleep && record->top_speed < run.sleep_speed ? record->rest_time + 1.0f / (float)tuning->rate : 0.0f;
    ls_load_bodies(&run);
    if (kind->after_step) kind->after_step(&world->state, record);
}

/* In the order of its first two fields. */
static void list_section(ls_world *world, ls_section section, ls_sort_list *list)
{
    const ls_table *table = &world->state.tables[section];
    list->count = 0;
    deformable_scratch(world)->failed |= !LS_RESIZE(ls_world_allocator(world), *list, table->count);
    for (uint32_t slot = 0; slot < list->count; ++slot)
        list->items[slot] = ls_record_sort_item(table->layout, ls_table_slot(table, slot), slot);
    ls_list_sort(world, list);
}

static void list_loads(ls_world *world)
{
    ls_deformable_scratch *scratch = deformable_scratch(world);
    list_section(world, LS_SECTION_LOADS, &scratch->bearings);
    scratch->old_loads.count = 0;
    for (uint32_t i = 0; i < scratch->bearings.count; ++i) {
        ls_sort_item *item = &scratch->bearings.items[i];
        const ls_load_record *load = ls_table_slot(&world->state.tables[LS_SECTION_LOADS], (uint32_t)item->value);
        LS_SCRATCH_PUSH(world, old_loads, *load);
        *item = (ls_sort_item){{load->deformable, load->body}, i};
    }
    ls_list_sort(world, &scratch->bearings);
}

/* Even while both sleep, either may be what wakes the other. */
static void note_ties(ls_world *world, ls_section section, size_t body_at)
{
    const ls_table *table = &world->state.tables[section];
    for (uint32_t slot = 0; world->observers && slot < table->count; ++slot) {
        const uint32_t body =
            ls_table_find(&world->state.tables[LS_SECTION_BODIES], (char *)ls_table_slot(table, slot) + body_at);
        if (body != LS_NONE) ls_note_meeting(world, body);
    }
}

static bool open_scratch(ls_world *world)
{
    const ls_allocator *allocator = ls_world_allocator(world);
    if (!deformable_scratch(world))
        world->module_scratch[LS_MODULE_deformable] = ls_allocate_zeroed(allocator, 1, sizeof(ls_deformable_scratch));
    ls_deformable_scratch *scratch = deformable_scratch(world);
    if (scratch) ls_host_executor_init(&scratch->host);
    return scratch && LS_RESERVE(allocator, scratch->waiting, world->state.tables[LS_SECTION_DEFORMABLES].count);
}

/* What grows with the bodies that come near. The rest is taken in a deformable's first step. */
bool ls_deformables_reserve(ls_world *world)
{
    const uint64_t shapes = 256, to_sort = 2 * shapes;
    const ls_allocator *allocator = ls_world_allocator(world);
    if (!open_scratch(world)) return false;
    ls_deformable_scratch *scratch = deformable_scratch(world);
    return LS_RESERVE(allocator, scratch->fast, world->state.tables[LS_SECTION_BODIES].capacity) &&
           LS_RESERVE(allocator, scratch->old_loads, shapes) && LS_RESERVE(allocator, scratch->bearings, to_sort) &&
           LS_RESERVE(allocator, scratch->shapes, 2 * to_sort) && LS_RESERVE(allocator, scratch->bodies, 2 * to_sort) &&
           LS_RESERVE(allocator, scratch->contacts, to_sort) && LS_RESERVE(allocator, scratch->colliders, shapes) &&
           LS_RESERVE(allocator, scratch->proxies, shapes + 1) && LS_RESERVE(allocator, scratch->owners, shapes + 1) &&
           LS_RESERVE(allocator, scratch->props, shapes * LS_MAX_PROPS) &&
           ls_table_reserve(&world->state.tables[LS_SECTION_LOADS], allocator, 2 * (uint32_t)shapes + 1);
}

bool ls_deformables_step(ls_world *world)
{
    if (!open_scratch(world)) return false;
    ls_deformable_scratch *scratch = deformable_scratch(world);
    const ls_table *table = &world->state.tables[LS_SECTION_DEFORMABLES];
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    uint64_t *waiting = scratch->waiting.items;
    scratch->failed = false;
    scratch->waiting.count = table->count;
    ls_table_sorted_keys(table, waiting);
    list_section(world, LS_SECTION_ATTACHMENTS, &scratch->attachments);
    list_loads(world);
    ls_list_fast_bodies(world);
    note_ties(world, LS_SECTION_LOADS, offsetof(ls_load_record, body));
    note_ties(world, LS_SECTION_ATTACHMENTS, offsetof(ls_attachment_record, body));
    /* One may wake a body that a sleeper with a lower key bears. */
    for (uint32_t resting = LS_NONE; resting != bodies->resting;) {
        resting = bodies->resting;
        for (uint32_t i = 0; i < scratch->waiting.count && !scratch->failed; ++i) {
            const uint64_t key = waiting[i];
            const ls_deformable_record *record = key ? find_deformable(&world->state, key) : NULL;
            if (!record || (record->asleep && !ls_sleeper_is_stirred(world, record))) continue;
            if (record->asleep) ls_disturb_deformable(world, key);
            waiting[i] = 0;
            step_one(world, scratch, key);
        }
    }
    return !scratch->failed;
}

void ls_deformables_free_scratch(const ls_allocator *allocator, void *memory)
{
    ls_deformable_scratch *scratch = memory;
    ls_host_executor_free(&scratch->host, allocator);
    for (uint32_t kind = 0; kind < LS_DEFORMABLE_KINDS; ++kind)
        if (scratch->of_kind[kind]) ls_kind_of(kind)->free_scratch(allocator, scratch->of_kind[kind]);
    LS_FREE(allocator, scratch->waiting);
    LS_FREE(allocator, scratch->attachments);
    LS_FREE(allocator, scratch->fast);
    LS_FREE(allocator, scratch->old_loads);
    LS_FREE(allocator, scratch->bearings);
    LS_FREE(allocator, scratch->shapes);
    LS_FREE(allocator, scratch->bodies);
    LS_FREE(allocator, scratch->contacts);
    LS_FREE(allocator, scratch->slots);
    LS_FREE(allocator, scratch->own_slots);
    LS_FREE(allocator, scratch->summaries);
    LS_FREE(allocator, scratch->colliders);
    LS_FREE(allocator, scratch->proxies);
    LS_FREE(allocator, scratch->owners);
    LS_FREE(allocator, scratch->props);
    LS_FREE(allocator, scratch->tethers);
    ls_release(allocator, scratch, 1, sizeof *scratch);
}
