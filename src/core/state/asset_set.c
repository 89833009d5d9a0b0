#include "core/state/asset_set.h"

#include <string.h>

static uint32_t place_of(const ls_asset_set *set, ls_asset_name name)
{
    uint32_t low = 0, high = set->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const ls_asset_name there = set->items[middle].name;
        if (there.high != name.high ? there.high < name.high : there.low < name.low)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ls_asset_entry *ls_asset_set_find(const ls_asset_set *set, ls_asset_name name)
{
    const uint32_t place = place_of(set, name);
    return place < set->count && ls_asset_names_equal(set->items[place].name, name) ? &set->items[place] : NULL;
}

ls_asset_entry *ls_asset_set_add(ls_asset_set *set, ls_asset *asset)
{
    const ls_asset_name name = ls_asset_get_name(asset);
    const uint32_t place = place_of(set, name);
    ls_asset_entry *entry = &set->items[place];
    if (place == set->count || !ls_asset_names_equal(entry->name, name)) {
        memmove(entry + 1, entry, (set->count++ - place) * sizeof *entry);
        *entry = (ls_asset_entry){.name = name, .asset = asset};
        ls_asset_retain(asset);
    }
    ++entry->uses;
    return entry;
}

void ls_asset_set_use(ls_asset_set *set, ls_asset_name name)
{
    if (ls_asset_name_is_set(name)) ++set->items[place_of(set, name)].uses;
}

void ls_asset_set_use_live(ls_asset_set *set, ls_asset_name name)
{
    if (ls_asset_name_is_set(name)) ++set->items[place_of(set, name)].live_uses;
    ls_asset_set_use(set, name);
}

void ls_asset_set_drop(ls_asset_set *set, ls_asset_name name)
{
    if (!ls_asset_name_is_set(name)) return;
    const uint32_t place = place_of(set, name);
    ls_asset_entry *entry = &set->items[place];
    if (--entry->uses) return;
    ls_asset_release(entry->asset);
    memmove(entry, entry + 1, (--set->count - place) * sizeof *entry);
}

void ls_asset_set_drop_live(ls_asset_set *set, ls_asset_name name)
{
    if (ls_asset_name_is_set(name)) --set->items[place_of(set, name)].live_uses;
    ls_asset_set_drop(set, name);
}
