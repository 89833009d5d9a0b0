/* The report of --junit: one suite, with a test case for each file. */
#pragma once
#include "cli/output_file.h"
#include "results.h"

typedef struct junit_report {
    output_file place;
    FILE *file;
    FILE *cases; /* in memory, since their counts come before them */
    char *cases_text;
    size_t cases_size;
    size_t tests, failures, errors, skipped;
    double seconds;
} junit_report;

/* Opens the file, so that a bad path is found before the work. The report must stay in place until it ends. */
exit_status junit_begin(junit_report *report, const char *path);
void junit_add(junit_report *report, const command_line *line, const checked_file *file);
/* Unless it is `whole` and is written, the file that was there before comes back. */
exit_status junit_end(junit_report *report, const char *path, bool whole);
