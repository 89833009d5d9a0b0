/* Builds a whole new state, with its derived data, beside a world's own. The world changes only when that is done. */
#pragma once
#include "core/world/world.h"

typedef struct ls_loader {
    ls_world *world;
    ls_state state;
    ls_broad_phase broad_phase;
} ls_loader;

typedef ls_result ls_loader_fill(ls_loader *loader, const void *source);

/* Calls `fill` under the library's float mode and, if it succeeds, gives the world what it built. */
ls_result ls_world_load(ls_world *world, ls_loader_fill *fill, const void *source);

/* Sections come in their order. Each is opened with its number of records, which are then added. */
ls_result ls_loader_open(ls_loader *loader, ls_section section, uint32_t count);
/* The record is sound (see soundness.h). `asset` is the one that it names, or NULL. */
ls_result ls_loader_add(ls_loader *loader, ls_section section, const void *record, ls_asset *asset);

/* After the state has been replaced. */
void ls_world_tell_restored(ls_world *world);

/* The asset in that archive that a record names, or NULL. */
ls_asset *ls_asset_of_record(const ls_archive *archive, ls_section section, const void *record);
