/* In-memory snapshots. */
#include "core/base/float_mode.h"
#include "core/world/loader.h"
#include "core/world/repair.h"

struct ls_snapshot {
    ls_archive *archive;
    ls_saved_table tables[LS_SECTION_COUNT];
    uint64_t stamp;
};

void ls_snapshot_destroy(ls_snapshot *snapshot)
{
    if (!snapshot) return;
    ls_archive *archive = snapshot->archive;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        ls_saved_table_free(&snapshot->tables[section], archive, section);
    ls_release(&archive->allocator, snapshot, 1, sizeof *snapshot);
    ls_archive_release(archive);
}

static bool save_into(ls_snapshot *snapshot, ls_state *state)
{
    ls_section used[LS_SECTION_COUNT];
    const uint32_t count = ls_used_sections(state, snapshot->tables, used);
    for (const ls_section *at = used; at < used + count; ++at)
        if (!ls_saved_table_update(&state->saved[*at], state->archive, *at, &state->tables[*at]) ||
            !LS_RESERVE(state_allocator(state), snapshot->tables[*at].folders, state->saved[*at].folders.count))
            return false;
    for (const ls_section *at = used; at < used + count; ++at)
        ls_saved_table_assign(&snapshot->tables[*at], &state->saved[*at], state->archive, *at);
    return true;
}

ls_result ls_world_save(ls_world *world, ls_snapshot **snapshot)
{
    LS_TRY(ls_world_check_usable(world));
    if (!snapshot) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the place for the snapshot is NULL");
    ls_archive *archive = world->state.archive;
    ls_snapshot *target = *snapshot;
    if (!target || target->archive != archive) {
        target = ls_allocate_zeroed(&archive->allocator, 1, sizeof *target);
        if (!target) return LS_OUT_OF_MEMORY(&world->error);
        target->archive = archive;
        ++archive->references;
    }
    const bool saved = save_into(target, &world->state);
    if (target != *snapshot) ls_snapshot_destroy(saved ? *snapshot : target);
    if (!saved) return LS_OUT_OF_MEMORY(&world->error);
    target->stamp = world->stamp;
    *snapshot = target;
    return LS_OK;
}

static const void *saved_record(const ls_snapshot *snapshot, ls_section section, uint32_t slot)
{
    const uint32_t page = slot / LS_PAGE_RECORDS;
    const ls_folder *folder = snapshot->tables[section].folders.items[page / LS_WORD_PAGES];
    return ls_page_records(folder->pages[page % LS_WORD_PAGES]) +
           (size_t)(slot % LS_PAGE_RECORDS) * ls_section_layout(section)->size;
}

static ls_result fill_from_snapshot(ls_loader *loader, const void *source)
{
    const ls_snapshot *snapshot = source;
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) {
        LS_TRY(ls_loader_open(loader, section, snapshot->tables[section].count));
        for (uint32_t slot = 0; slot < snapshot->tables[section].count; ++slot) {
            const void *record = saved_record(snapshot, section, slot);
            LS_TRY(ls_loader_add(loader, section, record, ls_asset_of_record(snapshot->archive, section, record)));
        }
    }
    return LS_OK;
}

ls_result ls_world_restore(ls_world *world, const ls_snapshot *snapshot)
{
    LS_TRY(ls_world_check_not_running(world));
    if (!snapshot) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the snapshot is NULL");
    const bool own = snapshot->archive == world->state.archive;
    const ls_settings_record *settings = saved_record(snapshot, LS_SECTION_SETTINGS, 0);
    /* A failed or split step has its derived data half done, and under another length scale all bounds differ. */
    if (!own || world->failed || world_fetch(world, LS_FETCH_ALL) != LS_OK || world->phase == LS_COLLIDED ||
        settings->tuning.length_scale != read_settings(&world->state)->tuning.length_scale) {
        LS_TRY(ls_world_load(world, fill_from_snapshot, snapshot));
    } else {
        const ls_float_mode mode = ls_float_mode_enter();
        const bool rewound = ls_world_rewind(world, snapshot->tables);
        ls_float_mode_leave(mode);
        if (!rewound) return LS_OUT_OF_MEMORY(&world->error);
        ls_step_forget(world);
    }
    if (own)
        world->stamp = snapshot->stamp;
    else
        world_new_stamp(world);
    ls_world_tell_restored(world);
    return LS_OK;
}

uint64_t ls_snapshot_step_number(const ls_snapshot *snapshot)
{
    return snapshot ? ((const ls_settings_record *)saved_record(snapshot, LS_SECTION_SETTINGS, 0))->step : 0;
}
