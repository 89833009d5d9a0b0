/* Acts on what the narrow phase found: ends contacts, wakes islands and hands out colours.
 *
 * No two constraints on one dynamic body have the same colour, and colours are solved in turn. That fixes the order of
 * the constraints at each body, which is all that a result depends on. */
#pragma once
#include "core/dynamics/sleep.h"

typedef struct ls_bookkeeper {
    ls_byte_array news; /* by awake contact: see narrow_phase.h */
    ls_u32_array ended, waking;
    LS_ARRAY(ls_sort_item) uncoloured;
} ls_bookkeeper;

void ls_bookkeeper_free(ls_bookkeeper *books, const ls_allocator *allocator);
bool ls_bookkeeper_reserve(ls_bookkeeper *books, const ls_allocator *allocator, uint32_t constraints);

/* False when out of memory. */
bool ls_keep_books(ls_bookkeeper *books, const ls_waker *waker);
/* For bodies woken after that: a joint made on sleeping ones has no colour yet, and would not bind them. Likewise. */
bool ls_colour_woken_joints(ls_bookkeeper *books, ls_state *state);
