/* Kinematic targets, within a step. */
#pragma once
#include "core/state/state.h"

/* Stops the bodies whose targets were reached a step ago, and aims the others at theirs. */
void ls_aim_at_targets(ls_state *state);
/* After the solve, which leaves each a rounding error away, unless a speed cap held it back. */
void ls_reach_targets(ls_state *state);
