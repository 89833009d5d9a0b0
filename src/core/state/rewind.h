/* Taking a table back to a save, in two halves so that the world can repair derived data between them. */
#pragma once
#include "core/state/pages.h"

/* A slot whose contents differ from the save's. */
typedef struct ls_arrival {
    const void *record;
    uint32_t slot;
    uint32_t id; /* of the record that has its key now, or LS_NONE */
    bool relink; /* the world's: its links must be made afresh. Set for a record that is not here now */
} ls_arrival;

typedef struct ls_rewind {
    LS_ARRAY(ls_arrival) arrivals;
    ls_u32_array departures; /* ids whose keys the save lacks */
} ls_rewind;

void ls_rewind_free(ls_rewind *rewind, const ls_allocator *allocator);

/* Finds the differences and reserves all that ls_rewind_apply needs. It changes no record. `base` is what the table's
 * unsaved marks are measured from. */
bool ls_rewind_plan(ls_rewind *rewind, const ls_allocator *allocator, ls_table *table, ls_saved_table *base,
                    const ls_saved_table *target);

/* Afterwards every arrival has its id. The caller makes `target` the base. */
void ls_rewind_apply(ls_rewind *rewind, ls_table *table, const ls_saved_table *target);
