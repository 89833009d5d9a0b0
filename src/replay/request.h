/* Asking for the records that a replay lacks: the commands to run on the machine that recorded it, and then here. */
#pragma once
#include "replay/replay.h"
#include "replay/report.h"

/* Each of the replays that is `lacking` is asked for its step; the rest are compared as they are. With one replay the
 * command to run here is `verify`, and with two it is `diff`. */
void ls_request_step(ls_report *report, ls_replay *const *replays, const bool *lacking, int count, uint64_t step);
