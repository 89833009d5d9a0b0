/* Finding the state from which two replays are compared. */
#pragma once
#include "replay/timeline.h"

/* Opens both timelines, unless the replays have no state in common, and brings them to the later of their opening
 * states. Close them whatever the result. */
ls_result ls_align(ls_replay *const replays[2], ls_timeline sides[2], bool *overlap, ls_error *error);

/* Passes the upcoming step of each. A message names its replay. */
ls_result ls_advance_both(ls_timeline sides[2], ls_error *error);
