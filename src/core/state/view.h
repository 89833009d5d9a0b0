/* For kernels that follow links between records. They reach the state only through the accessors by id: read_body,
 * shape_link and so on. A GPU keeps its tables otherwise, and brings its own ls_state and accessors of those names. */
#pragma once
#ifndef LS_STATE_IS_ON_DEVICE
#include "core/state/state.h"

/* To be written with no mark: a step marks the pages of all awake contacts. */
static inline ls_contact_record *awake_contact(const ls_state *state, uint32_t id)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    return (ls_contact_record *)table->records + table->slot_of[id];
}

static inline const ls_tuning *read_tuning(const ls_state *state)
{
    return &read_settings(state)->tuning;
}
#endif
