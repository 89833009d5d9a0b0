#include "core/state/state.h"

void ls_state_init(ls_state *state, ls_archive *archive)
{
    static const uint32_t link_sizes[LS_SECTION_COUNT] = {
        [LS_SECTION_BODIES] = sizeof(ls_body_link),
        [LS_SECTION_SHAPES] = sizeof(ls_shape_link),
        [LS_SECTION_JOINTS] = sizeof(ls_constraint_link),
        [LS_SECTION_CONTACTS] = sizeof(ls_constraint_link),
    };
    *state = (ls_state){.archive = archive};
    ++archive->references;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        ls_table_init(&state->tables[section], ls_section_layout(section), link_sizes[section]);
}

void ls_count_live_assets(ls_state *state, ls_section section, void (*count)(ls_asset_set *, ls_asset_name))
{
    const ls_table *table = &state->tables[section];
    for (uint32_t slot = 0; slot < table->count; ++slot)
        count(&state->archive->assets, ls_record_asset(section, ls_table_slot(table, slot)));
}

void ls_state_free(ls_state *state)
{
    ls_count_live_assets(state, LS_SECTION_SHAPES, ls_asset_set_drop_live);
    ls_count_live_assets(state, LS_SECTION_DEFORMABLES, ls_asset_set_drop_live);
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        ls_saved_table_free(&state->saved[section], state->archive, section);
        ls_table_free(&state->tables[section], state_allocator(state));
    }
    LS_FREE(state_allocator(state), state->tiles);
    LS_FREE(state_allocator(state), state->tile_order);
    ls_archive_release(state->archive);
}
