/* Where a batch of joints with frames finds their records. */
#pragma once
#include "core/dynamics/solver_work.h"
#include "core/state/state.h"

/* Finds the frames of batches of one colour, which are full but for the last, and not yet padded. A batch does each row
 * that any of its lanes needs, so the joints that turn freely are moved to the front, apart from the others. */
void ls_find_joint_frames(ls_framed_batch *parts, ls_batch *batches, uint32_t count, uint32_t width,
                          const ls_state *state);
/* Then the rest, for each batch. */
void ls_find_joint_axes(ls_framed_batch *parts, uint32_t width, const ls_state *state);
