/* A match's desync report, which stands for the two replays in it. */
#pragma once
#include "command.h"

#include <lockstep/match_events.h>

typedef struct desync_report {
    void *bytes; /* free it whatever the result */
    ls_desync_side sides[2];
    char names[2][32];
} desync_report;

/* By its first bytes. */
bool is_desync_report(const char *path);
/* Opens both replays, which point into the report, or else prints why not. Close them whatever the result. */
exit_status open_desync_report(const char *path, desync_report *report, ls_replay *replays[2]);
