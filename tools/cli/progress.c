#include "progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, LINE_WIDTH = 59, REDRAW_NANOSECONDS = 200000000 };

uint64_t nanoseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

progress_bar progress_begin(const char *label)
{
    const uint64_t now = nanoseconds_now();
    return (progress_bar){label, isatty(STDERR_FILENO), false, now, now + REDRAW_NANOSECONDS};
}

void progress_report(void *bar, uint64_t done, uint64_t total)
{
    progress_bar *self = bar;
    if (!self->on_terminal || done == 0 || done > total) return;
    const uint64_t now = nanoseconds_now();
    if (now < self->next_draw) return;
    self->next_draw = now + REDRAW_NANOSECONDS;
    self->drawn = true;

    const double share = (double)done / (double)total;
    const double seconds_left = (double)(now - self->began) / 1e9 * (1 - share) / share;
    char filled[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; ++i) filled[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
    char line[128];
    snprintf(line, sizeof line, "%s [%s] %3d%%, %.0f s left", self->label, filled, (int)(100 * share), seconds_left);
    fprintf(stderr, "\r%-*.*s", LINE_WIDTH, LINE_WIDTH, line);
}

void progress_end(progress_bar *bar)
{
    if (bar->drawn) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    bar->drawn = false;
}
