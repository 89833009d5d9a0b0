/* Filling in an ls_difference: states and commands compared field by field, and the text that says so. */
#pragma once
#include "replay/records.h"
#include "replay/text.h"

#include <lockstep/replay_diff.h>

/* It points into itself, so it must not be copied. */
typedef struct ls_report {
    ls_difference difference;
    ls_text text;
    const char *subject;  /* begins each line, unless NULL */
    const char *sides[2]; /* "here" and "in the file", or "in a.lsr" and "in b.lsr" */
} ls_report;

void ls_report_start(ls_report *report, const char *subject, const char *first_side, const char *second_side);
/* Goes on from another report's findings and text. */
void ls_report_take(ls_report *report, const ls_difference *other);
/* Starts a line such as "match.lsr: step 12: ". */
void ls_report_line(ls_report *report, const char *unit, uint64_t number);
ls_result ls_report_check_size(const ls_difference *difference, ls_error *error);
void ls_report_deliver(ls_report *report, ls_difference *difference);

/* Whether a value differs among the fields that both have. The first is noted in `report`, unless that is NULL. */
bool ls_report_first_value(ls_report *report, const ls_layout *const layouts[2], const unsigned char *const records[2]);

/* Lists the differing records of two portable snapshots, on lines that start with the unit and the number. */
void ls_report_states(ls_report *report, const ls_span states[2], const char *unit, uint64_t number);
