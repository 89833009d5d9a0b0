#pragma once
#include "replay/report.h"
#include "replay/timeline.h"

/* As ls_replay_diff, but where each starts and ends is no difference. */
ls_result ls_diff_common_steps(ls_replay *a, ls_replay *b, const ls_player_def *def, ls_difference *difference,
                               ls_error *error);
