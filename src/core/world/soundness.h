/* Checks a record from outside: its fields, and that it fits the records before it as a world's own would. */
#pragma once
#include "core/state/state.h"

/* `state` holds the earlier sections, and the records of this one that have lower keys. `asset` is a shape's. */
ls_result ls_check_soundness(const ls_state *state, ls_section section, const void *record, const ls_asset *asset,
                             ls_error *error);
