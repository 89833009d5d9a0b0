/* A height field's edits are records like any other. Its geometry reads a copy of them that is in key order. */
#pragma once
#include "core/collision/broad_phase.h"

/* Call whenever the table of tiles may have grown. */
bool ls_reserve_tiles(ls_state *state);

/* After tiles have come, gone or changed, or a shape that has some was linked: points each shape at its own. */
void ls_link_tiles(ls_state *state, ls_broad_phase *broad_phase);

/* Whether the tile belongs to a height field that the state has. */
ls_result ls_check_tile_record(const ls_state *state, const ls_height_tile *tile, ls_error *error);
