/* The host's parts of a step, in their order, for a back end that does the others elsewhere. Each is called with the
 * float mode set, and is false when out of memory. */
#pragma once
#include "core/world/world.h"

/* Forgets the last step's edits and reports. */
void ls_step_clear(ls_world *world);
/* Runs LS_AFTER_COLLIDING, and readies what it woke. */
bool ls_step_let_modules_wake(ls_world *world);
/* Once the seams are hidden: drifts, the contacts to watch, the caller's edits, and LS_BEFORE_ISLANDS. */
bool ls_step_survey(ls_world *world);
/* All the rest, on the host. `clock` is when the second half began. */
bool ls_step_solve(ls_world *world, uint64_t clock);
/* Bounds and screens the awake bodies in those slots, once they have moved. `context` is the world. */
void ls_step_note_ends(void *context, const uint32_t *slots, uint32_t count);
/* All that follows the solve, given that for every awake body. */
bool ls_step_finish(ls_world *world);
/* The end of that: sleep, for the islands that are listed, and the events. */
bool ls_step_conclude(ls_world *world);

/* On the world's back end. It sets the float mode itself. */
bool ls_step_run_halves(ls_world *world, uint32_t halves);
