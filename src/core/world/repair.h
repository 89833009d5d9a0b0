#pragma once
#include "core/world/world.h"

/* Takes the world back to tables saved from it, and repairs its derived data from the records that differ. False when
 * out of memory, with nothing changed. Call under the library's float mode. */
bool ls_world_rewind(ls_world *world, const ls_saved_table saved[LS_SECTION_COUNT]);
