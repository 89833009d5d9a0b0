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

bool ls_assets_tidy(ls_asset_list *list, const ls_allocator *allocator)
{
    const uint32_t count = list->count;
    if (!count) return true;
    ls_asset_list sorted = {0};
    ls_sort_item *order = ls_allocate(allocator, count, 2 * sizeof *order);
    const bool has_room = order && LS_RESERVE(allocator, sorted, count);
    if (has_room) {
        for (uint32_t i = 0; i < count; ++i) {
            const ls_asset_name name = ls_asset_get_name(list->items[i]);
            order[i] = (ls_sort_item){{name.high, name.low}, i};
        }
        ls_sort(order, order + count, count);
        for (uint32_t i = 0; i < count; ++i)
            if (!i || memcmp(order[i].key, order[i - 1].key, sizeof order->key) != 0)
                ls_assets_add(&sorted, allocator, list->items[order[i].value]);
        ls_assets_free(list, allocator);
        *list = sorted;
    }
    ls_release(allocator, order, count, 2 * sizeof *order);
    return has_room;
}

void ls_assets_free(ls_asset_list *list, const ls_allocator *allocator)
{
    for (uint32_t i = 0; i < list->count; ++i) ls_asset_release(list->items[i]);
    LS_FREE(allocator, *list);
}

bool ls_assets_have(const ls_asset_list *list, const ls_asset *asset)
{
    const ls_asset_name name = ls_asset_get_name(asset);
    for (uint32_t low = 0, high = list->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const ls_asset_name other = ls_asset_get_name(list->items[middle]);
        if (other.high == name.high && other.low == name.low) return true;
        if (other.high < name.high || (other.high == name.high && other.low < name.low))
            low = middle + 1;
        else
            high = middle;
    }
    return false;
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
