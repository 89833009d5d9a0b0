/* Follows events through rollbacks, so that the game is told of each once, and then of its fate. */
#pragma once
#include "core/base/memory.h"
#include "core/base/sort.h"

#include <lockstep/match_events.h>

typedef LS_ARRAY(ls_match_event) ls_match_event_array;

typedef struct ls_event_log {
    /* Those of steps that are not final, by step. One that the game has not been told of has no id. */
    ls_match_event_array pending;
    /* Those that it has been told of, and a rollback has undone. There is always room here for all that are pending. */
    ls_match_event_array undone;
    ls_match_event_array published;
    LS_ARRAY(ls_sort_item) order;
    uint64_t last_id;
    uint64_t told_upto; /* the steps before this have had their confirmed events, even if a resync runs them again */
    bool lost_one;      /* for want of memory */
} ls_event_log;

void ls_events_free(ls_match *match);
/* Takes the world's, after the present step. */
void ls_events_collect(ls_match *match);
/* Those of that step and later ones. */
void ls_events_undo(ls_match *match, uint64_t step);
/* If it runs out of memory, it changes nothing. */
ls_result ls_events_publish(ls_match *match);
