#pragma once
#include "core/world/world.h"

/* Takes the world back to tables saved from it, and repairs its derived data from the records that differ. False when
 * out of memory, with nothing changed. Call under the library's float mode. */
bool ls_world_rewind(ls_world *world, const ls_saved_table saved[LS_SECTION_COUNT]);

/* Lists the sections that the state or that save has room in, and counts them. Most modules' sections have none. */
uint32_t ls_used_sections(const ls_state *state, const ls_saved_table saved[LS_SECTION_COUNT],
                          ls_section used[LS_SECTION_COUNT]);
