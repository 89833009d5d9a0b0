/* Waking and sleeping. An island is the dynamic bodies that joints and touching contacts connect, and sleeps as one.
 * A joint or contact is awake while either of its bodies is. Nothing here allocates. */
#pragma once
#include "core/collision/broad_phase.h"

typedef struct ls_waker {
    ls_state *state;
    ls_broad_phase *broad_phase;
    uint32_t *stack; /* room for every body */
} ls_waker;

/* Wakes a dynamic body with its island, or a kinematic one alone. It ignores a static one. */
void ls_wake(const ls_waker *waker, uint32_t body);

/* Wakes the dynamic bodies that are joined to this one, or touch it. */
void ls_wake_neighbours(const ls_waker *waker, uint32_t body);

/* Wakes the dynamic bodies with a shape whose bounds overlap this shape's. */
void ls_wake_overlapping(const ls_waker *waker, uint32_t shape);

/* The caller does this for each body of an island. */
void ls_put_to_sleep(ls_state *state, uint32_t body);

/* Makes the links of a body and its shapes say whether its record is awake. */
void ls_link_wakefulness(ls_state *state, ls_broad_phase *broad_phase, uint32_t body);
