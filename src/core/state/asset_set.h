/* The assets that a world and its snapshots use, by name. An asset is held while it has uses. */
#pragma once
#include "core/base/memory.h"

#include <lockstep/asset.h>

typedef struct ls_asset_entry {
    ls_asset_name name;
    ls_asset *asset;
    uint64_t uses;      /* by living records and by saved ones */
    uint32_t live_uses; /* by living records */
} ls_asset_entry;

/* In order of name. */
typedef LS_ARRAY(ls_asset_entry) ls_asset_set;

static inline bool ls_asset_name_is_set(ls_asset_name name)
{
    return name.low || name.high;
}

static inline bool ls_asset_names_equal(ls_asset_name a, ls_asset_name b)
{
    return a.low == b.low && a.high == b.high;
}

/* NULL if it is not there. */
ls_asset_entry *ls_asset_set_find(const ls_asset_set *set, ls_asset_name name);
/* Counts a use. The set has room for one more entry. */
ls_asset_entry *ls_asset_set_add(ls_asset_set *set, ls_asset *asset);
/* These take the name of an asset that is in the set, and ignore a zero name. */
void ls_asset_set_use(ls_asset_set *set, ls_asset_name name);
void ls_asset_set_use_live(ls_asset_set *set, ls_asset_name name);
void ls_asset_set_drop(ls_asset_set *set, ls_asset_name name);
void ls_asset_set_drop_live(ls_asset_set *set, ls_asset_name name);
