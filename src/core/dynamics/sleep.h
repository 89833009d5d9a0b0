/* Waking and sleeping. An island is the dynamic bodies that joints and touching contacts connect, and sleeps as one.
 * A joint or contact is awake while either of its bodies is. Nothing here allocates. */
#pragma once
#include "core/collision/broad_phase.h"

typedef struct ls_waker {
    ls_state *state;
    ls_broad_phase *broad_phase;
    uint32_t *stack; /* room for every body */
} ls_waker;

/* Wakes a dynamic body with its island, or a kinematic one alone. It ignores one that cannot move. */
void ls_wake(const ls_waker *waker, uint32_t body);

/* Wakes the dynamic bodies that are joined to this one, or touch it, and any that sense it or are sensed. */
void ls_wake_neighbours(const ls_waker *waker, uint32_t body);

/* Wakes the bodies with a shape that could pair with this one, and whose bounds overlap its. */
void ls_wake_overlapping(const ls_waker *waker, uint32_t shape);

/* Before a body goes or jumps. One that was put to sleep by command may lean on it with no contact yet. */
void ls_wake_dependants(const ls_waker *waker, uint32_t body);

/* Lists the island of an awake dynamic body in the waker's stack, and returns its size. */
uint32_t ls_list_island(const ls_waker *waker, uint32_t body);

/* The caller does this for each body of an island. */
void ls_put_to_sleep(ls_state *state, uint32_t body);

/* Makes the links of a body and its shapes say whether its record is awake. */
void ls_link_wakefulness(ls_state *state, ls_broad_phase *broad_phase, uint32_t body);
