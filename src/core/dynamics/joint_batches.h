/* Where a batch of joints with frames finds their records. */
#pragma once
#include "core/dynamics/solver_work.h"
#include "core/state/state.h"

/* The batch is full, or padded to `width`. */
void ls_find_joint_parts(ls_framed_batch *parts, const ls_batch *batch, uint32_t width, const ls_state *state);
