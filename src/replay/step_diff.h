/* Comparing what was done in the upcoming step of two timelines. */
#pragma once
#include "replay/report.h"
#include "replay/timeline.h"

/* Before the first that differs. */
uint32_t ls_count_alike_commands(const ls_timeline sides[2]);

/* Each returns whether they differ and, unless `report` is NULL, says how. */
bool ls_commands_differ(const ls_timeline sides[2], ls_report *report);
bool ls_inputs_differ(const ls_timeline sides[2], ls_report *report);
