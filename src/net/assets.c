#include "net/match.h"
#include "net/step.h"

bool ls_assets_add(ls_asset_list *list, const ls_allocator *allocator, ls_asset *asset)
{
    if (!LS_PUSH(allocator, *list, asset)) return false;
    ls_asset_retain(asset);
    return true;
}

bool ls_assets_add_those_of(ls_asset_list *list, const ls_allocator *allocator, const ls_world *world)
{
    const uint32_t count = ls_world_assets(world, NULL, 0);
    if (!count) return true;
    if (!LS_RESERVE(allocator, *list, (uint64_t)list->count + count)) return false;
    ls_world_assets(world, list->items + list->count, count);
    for (uint32_t i = 0; i < count; ++i) ls_asset_retain(list->items[list->count++]);
    return true;
}

void ls_assets_free(ls_asset_list *list, const ls_allocator *allocator)
{
    for (uint32_t i = 0; i < list->count; ++i) ls_asset_release(list->items[i]);
    LS_FREE(allocator, *list);
}

static bool share(ls_match *match, ls_asset *const *assets, uint32_t count)
{
    if (!LS_RESERVE(&match->allocator, match->assets, (uint64_t)match->assets.count + count)) return false;
    for (uint32_t i = 0; i < count; ++i) ls_asset_set_add(&match->assets, assets[i]);
    return true;
}

bool ls_shared_assets_gather(ls_match *match, ls_asset *const *later_ones, uint32_t count)
{
    ls_asset_list present = {0};
    const bool gathered = ls_assets_add_those_of(&present, &match->allocator, match->world) &&
                          share(match, present.items, present.count) && share(match, later_ones, count);
    ls_assets_free(&present, &match->allocator);
    return gathered;
}

void ls_shared_assets_free(ls_match *match)
{
    for (uint32_t i = 0; i < match->assets.count; ++i) ls_asset_release(match->assets.items[i].asset);
    LS_FREE(&match->allocator, match->assets);
}

ls_result ls_view_state(ls_match *match, const ls_saved_state *state, ls_world **world)
{
    if (!*world) {
        ls_world_def def = ls_world_default();
        def.allocator = match->allocator;
        def.error = &match->error;
        LS_TRY(ls_world_create(&def, world));
    }
    return ls_from_world(match, *world, ls_world_restore(*world, state->world));
}
