/* Taking a table back to a save, in stages so that the world can repair derived data between them. */
#pragma once
#include "core/state/pages.h"

/* A slot whose contents differ from the save's in a way that derived data may depend on. */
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

/* Finds the pages that differ and reserves all that the next two need. It changes no record. `base` is what the table's
 * unsaved marks are measured from. */
bool ls_rewind_prepare(ls_rewind *rewind, const ls_allocator *allocator, ls_table *table, ls_saved_table *base,
                       const ls_saved_table *target);

/* Derived data depends only on a record's first `linked_size` bytes, which include its key. Those that agree that far
 * with the save's are restored now, in the one pass that most need, and the rest are listed. */
void ls_rewind_begin(ls_rewind *rewind, ls_table *table, const ls_saved_table *target, size_t linked_size);

/* Afterwards every arrival has its id. The caller makes `target` the base. */
void ls_rewind_finish(ls_rewind *rewind, ls_table *table, const ls_saved_table *target);
