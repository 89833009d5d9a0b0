#include "core/world/loader.h"

#include "core/base/float_mode.h"
#include "core/state/graph.h"
#include "core/state/joint_parts.h"
#include "core/world/height_fields.h"

ls_result ls_loader_open(ls_loader *loader, ls_section section, uint32_t count)
{
    if (count > LS_MAX_RECORDS)
        return LS_FAIL(&loader->world->error, LS_ERROR_LIMIT, "a world holds at most %d %s", LS_MAX_RECORDS,
                       ls_section_name(section));
    if (ls_table_reserve(&loader->state.tables[section], state_allocator(&loader->state), count) &&
        ls_reserve_derived(loader->world, &loader->state, &loader->broad_phase))
        return LS_OK;
    return LS_OUT_OF_MEMORY(&loader->world->error);
}

static bool either_is_awake(const ls_state *state, uint64_t body_a, uint64_t body_b)
{
    return body_link(state, find_body(state, body_a))->awake || body_link(state, find_body(state, body_b))->awake;
}

ls_result ls_loader_add(ls_loader *loader, ls_section section, const void *record, ls_asset *asset)
{
    ls_state *state = &loader->state;
    ls_table *table = &state->tables[section];
    ls_asset_set *assets = &state->archive->assets;
    const ls_joint_record *joint = record;
    const ls_contact_record *contact = record;
    switch (section) {
    case LS_SECTION_BODIES: ls_link_body(state, ls_table_insert(table, record, body_is_awake(record))); break;
    case LS_SECTION_SHAPES:
        if (!LS_RESERVE(state_allocator(state), *assets, assets->count + 1))
            return LS_OUT_OF_MEMORY(&loader->world->error);
        ls_broad_phase_add(&loader->broad_phase, state, ls_add_shape(state, record, asset));
        break;
    case LS_SECTION_JOINTS:
        ls_link_joint(state, ls_table_insert(table, record, either_is_awake(state, joint->body_a, joint->body_b)));
        break;
    case LS_SECTION_JOINT_FRAMES:
    case LS_SECTION_JOINT_DRIVES: ls_add_joint_part(state, section, record); break;
    case LS_SECTION_CONTACTS:
        ls_link_contact(state, ls_table_insert(table, record, either_is_awake(state, contact->body_a, contact->body_b)),
                        find_shape(state, contact->body_a, contact->shape_a),
                        find_shape(state, contact->body_b, contact->shape_b));
        break;
    default:
        if (asset && !LS_RESERVE(state_allocator(state), *assets, assets->count + 1))
            return LS_OUT_OF_MEMORY(&loader->world->error);
        if (asset) ++ls_asset_set_add(assets, asset)->live_uses;
        ls_table_insert(table, record, false);
        break;
    }
    return LS_OK;
}

/* What the caller reserved stays reserved. */
static ls_result keep_capacities(ls_loader *loader)
{
    const ls_world *world = loader->world;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        LS_TRY(ls_loader_open(loader, section, world->reserved[section]));
    return LS_OK;
}

ls_result ls_world_load(ls_world *world, ls_loader_fill *fill, const void *source)
{
    ls_loader loader = {.world = world};
    ls_state_init(&loader.state, world->state.archive);
    ls_broad_phase_init(&loader.broad_phase);
    const ls_float_mode mode = ls_float_mode_enter();
    ls_result result = keep_capacities(&loader);
    if (result == LS_OK) result = fill(&loader, source);
    if (result == LS_OK) ls_link_tiles(&loader.state, &loader.broad_phase);
    ls_float_mode_leave(mode);
    if (result == LS_OK) {
        ls_step_forget(world);
        const ls_loader old = {world, world->state, world->broad_phase};
        world->state = loader.state;
        world->broad_phase = loader.broad_phase;
        world->failed = false;
        world->fault.code = LS_OK;
        if (world->offload) ls_offload_forget(world);
        loader = old;
        ls_broad_phase_swap_scratch(&world->broad_phase, &loader.broad_phase);
    }
    ls_broad_phase_free(&loader.broad_phase, ls_world_allocator(world));
    ls_state_free(&loader.state);
    return result;
}

void ls_world_tell_restored(ls_world *world)
{
    LS_EACH_OBSERVER (observer, world) observer->restored(observer);
}

ls_asset *ls_asset_of_record(const ls_archive *archive, ls_section section, const void *record)
{
    if (!ls_section_names_assets(section)) return NULL;
    const ls_asset_entry *entry = ls_asset_set_find(&archive->assets, ls_record_asset(section, record));
    return entry ? entry->asset : NULL;
}

/* Backwards, so that the slots and the trees come out different, as they may. Only the events have an order. */
static ls_result fill_from_state(ls_loader *loader, const void *source)
{
    const ls_state *state = source;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        const ls_table *table = &state->tables[section];
        LS_TRY(ls_loader_open(loader, section, table->count));
        for (uint32_t i = 0; i < table->count; ++i) {
            const void *record = ls_table_slot(table, section == LS_SECTION_EVENTS ? i : table->count - 1 - i);
            LS_TRY(ls_loader_add(loader, section, record, ls_asset_of_record(state->archive, section, record)));
        }
    }
    return LS_OK;
}

ls_result ls_world_rebuild(ls_world *world)
{
    LS_TRY(ls_world_check_usable(world));
    return ls_world_load(world, fill_from_state, &world->state);
}
