#include "core/world/scenery.h"

#include "core/base/float_mode.h"
#include "core/state/graph.h"
#include "core/state/state_hash.h"

/* In the model nothing has moved or gone, so each record's id is its slot. */

static void sum_hashes(const ls_table *table, uint64_t *sums)
{
    sums[0] = 0;
    for (uint32_t slot = 0; slot < table->count; ++slot)
        sums[slot + 1] = sums[slot] + ls_hash_records(table->layout, ls_table_slot(table, slot), 1);
}

bool ls_scenery_make(ls_scenery *scenery, ls_world *model)
{
    const ls_table *bodies = &model->state.tables[LS_SECTION_BODIES], *shapes = &model->state.tables[LS_SECTION_SHAPES];
    const ls_allocator *allocator = ls_world_allocator(model);
    if (!shapes->count || model->broad_phase.planes.count) return false;
    for (uint32_t id = 0; id < bodies->count; ++id)
        if (body_link(&model->state, id)->type != LS_BODY_STATIC) return false;
    if (!LS_RESIZE(allocator, scenery->body_sums, bodies->count + 1) ||
        !LS_RESIZE(allocator, scenery->shape_sums, shapes->count + 1)) {
        LS_FREE(allocator, scenery->body_sums);
        return false;
    }
    sum_hashes(bodies, scenery->body_sums.items);
    sum_hashes(shapes, scenery->shape_sums.items);
    scenery->model = model;
    return true;
}

void ls_scenery_free(ls_scenery *scenery)
{
    if (!scenery->model) return;
    LS_FREE(ls_world_allocator(scenery->model), scenery->body_sums);
    LS_FREE(ls_world_allocator(scenery->model), scenery->shape_sums);
    ls_world_destroy(scenery->model);
    scenery->model = NULL;
}

/* Bounds depend on the length scale, and only neighbours that are in the moving tree are looked for. */
bool ls_scenery_suits(const ls_scenery *scenery, const ls_world *world)
{
    const ls_broad_phase *broad_phase = &world->broad_phase;
    if (!scenery->model || broad_phase->pruning.lists.count) return false;
    for (uint32_t i = 0; i < broad_phase->planes.count; ++i)
        if (!(shape_link(&world->state, broad_phase->planes.items[i])->flags & LS_SHAPE_IS_STATIC)) return false;
    return read_settings(&world->state)->tuning.length_scale ==
           read_settings(&scenery->model->state)->tuning.length_scale;
}

uint64_t ls_scenery_taken_key(const ls_scenery *scenery, const ls_world *world)
{
    const ls_table *own = &scenery->model->state.tables[LS_SECTION_BODIES];
    const ls_table *other = &world->state.tables[LS_SECTION_BODIES];
    const ls_table *fewer = own->count < other->count ? own : other, *more = fewer == own ? other : own;
    uint64_t lowest = 0;
    for (uint32_t slot = 0; slot < fewer->count; ++slot) {
        const uint64_t key = ((const ls_body_record *)fewer->records)[slot].key;
        if (ls_table_find(more, &key) != LS_NONE && (!lowest || key < lowest)) lowest = key;
    }
    return lowest;
}

/* Returns the new ids, by the model's. They last until a record of that table changes its slot. A GPU has to be sent
 * the records, and hashes them itself, so then there are no `sums`. */
static const uint32_t *copy_records(ls_table *table, const ls_table *model, const uint64_t *sums)
{
    const uint32_t first = table->resting;
    ls_table_insert_resting(table, model->records, model->count);
    if (sums) ls_table_take_hashes(table, first, model->count, sums);
    return table->id_at + first;
}

static uint32_t new_id(const uint32_t *ids, uint32_t old)
{
    return old == LS_NONE ? LS_NONE : ids[old];
}

/* The world may already have its own copy of the asset. */
static void link_asset(ls_state *state, ls_shape_link *link, const ls_state *model, uint32_t shape)
{
    const ls_shape_record *record = read_shape(model, shape);
    ls_asset_entry *entry =
        ls_asset_set_add(&state->archive->assets, ls_asset_set_find(&model->archive->assets, record->asset)->asset);
    ++entry->live_uses;
    link->geometry = ls_shape_geometry(record, entry->asset);
}

static void unpair(void *context, uint32_t shape)
{
    ls_world *world = context;
    ls_broad_phase_unpair(&world->broad_phase, &world->state, shape);
}

/* Only the shapes near one that can move need look for pairs, or wake anything. */
static void wake_neighbours(ls_world *world, uint32_t first_slot)
{
    const ls_waker waker = world_waker(world);
    const ls_u32_array *unpaired = &world->broad_phase.unpaired;
    for (uint32_t i = 0, count = unpaired->count; i < count; ++i) {
        const uint32_t slot = world->state.tables[LS_SECTION_SHAPES].slot_of[unpaired->items[i]];
        if (slot != LS_NONE && slot >= first_slot) ls_wake_overlapping(&waker, unpaired->items[i]);
    }
}

static LS_NOINLINE void copy_model(const ls_scenery *scenery, ls_world *world)
{
    ls_state *state = &world->state;
    ls_broad_phase *broad_phase = &world->broad_phase;
    const ls_state *model = &scenery->model->state;
    const ls_broad_phase *model_phase = &scenery->model->broad_phase;
    ls_table *shape_table = &state->tables[LS_SECTION_SHAPES];
    const uint32_t first_slot = shape_table->resting, used_ids = shape_table->id_count;
    const uint32_t *bodies = copy_records(&state->tables[LS_SECTION_BODIES], &model->tables[LS_SECTION_BODIES],
                                          world->offload ? NULL : scenery->body_sums.items);
    const uint32_t *shapes =
        copy_records(shape_table, &model->tables[LS_SECTION_SHAPES], world->offload ? NULL : scenery->shape_sums.items);
    const ls_table *names = &model->tables[LS_SECTION_NAMES];
    if (names->count) ls_table_insert_resting(&state->tables[LS_SECTION_NAMES], names->records, names->count);

    for (uint32_t i = 0; i < model->tables[LS_SECTION_BODIES].count; ++i) {
        ls_body_link *link = body_link(state, bodies[i]);
        *link = *body_link(model, i);
        link->first_shape = new_id(shapes, link->first_shape);
        world_note_placing(world, bodies[i]);
    }

    if (ls_forest_is_empty(&broad_phase->forest)) broad_phase->origin = model_phase->origin;
    const ls_shift shift =
        ls_tree_shift(&model_phase->forest, LS_STATIC_TREE, tree_point(broad_phase, model_phase->origin));
    for (uint32_t i = 0; i < model->tables[LS_SECTION_SHAPES].count; ++i) {
        const ls_shape_link *from = shape_link(model, i);
        ls_shape_link *link = shape_link(state, shapes[i]);
        const uint32_t listed = shapes[i] < used_ids ? link->flags & LS_SHAPE_IS_UNPAIRED : 0;
        *link = *from;
        link->flags = (uint16_t)((from->flags & ~(uint32_t)LS_SHAPE_IS_UNPAIRED) | listed);
        link->body = bodies[from->body];
        link->next = new_id(shapes, from->next);
        link->enlarged = box_shifted(from->enlarged, shift);
        if (type_has_asset(from->geometry.type)) link_asset(state, link, model, i);
    }
    ls_tree_graft(&broad_phase->forest, &(ls_graft){&model_phase->forest, shapes, shift, unpair, world});
    wake_neighbours(world, first_slot);
}

void ls_scenery_add(const ls_scenery *scenery, ls_world *world)
{
    const ls_float_mode mode = ls_float_mode_enter();
    copy_model(scenery, world);
    ls_float_mode_leave(mode);
}
