/* The clock, and a progress bar that shows only when standard error is a terminal and the work is slow. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

uint64_t nanoseconds_now(void);

typedef struct progress_bar {
    const char *label;
    bool on_terminal, drawn;
    uint64_t began, next_draw;
} progress_bar;

progress_bar progress_begin(const char *label);
/* Takes a progress_bar; fit for ls_progress. */
void progress_report(void *bar, uint64_t done, uint64_t total);
/* Erases the bar. Call it before printing anything else. */
void progress_end(progress_bar *bar);
