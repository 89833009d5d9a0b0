/* Lists of assets, and a world in which to look at a saved state while the match's own runs ahead of it. */
#pragma once
#include "net/simulate.h"

typedef LS_ARRAY(ls_asset *) ls_asset_list;

/* The list holds a reference to each. These return false when out of memory. */
bool ls_assets_add(ls_asset_list *list, const ls_allocator *allocator, ls_asset *asset);
bool ls_assets_add_those_of(ls_asset_list *list, const ls_allocator *allocator, const ls_world *world);
void ls_assets_free(ls_asset_list *list, const ls_allocator *allocator);

/* Those that every peer has: the world's, and those that the game named for later. False when out of memory. */
bool ls_shared_assets_gather(ls_match *match, ls_asset *const *later_ones, uint32_t count);
void ls_shared_assets_free(ls_match *match);

/* Makes the world if it is NULL. Destroy it whatever the result. */
ls_result ls_view_state(ls_match *match, const ls_saved_state *state, ls_world **world);
