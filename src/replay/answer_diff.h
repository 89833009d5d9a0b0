/* Comparing two answers to one query. */
#pragma once
#include "replay/recorded_query.h"
#include "replay/report.h"

/* In their counts, or in a hit that both have. */
bool ls_answers_differ(const ls_recorded_query answers[2]);
/* Of answers that differ. `summary` gets the report's first line, without the file and the step. */
void ls_report_answers(ls_report *report, const ls_recorded_query answers[2], uint64_t step, uint32_t index,
                       ls_text summary);
