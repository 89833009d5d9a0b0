/* A flight recorder's queue: held events that are never confirmed, in memory of a fixed size. It starts with a
 * keyframe and its assets, and is shortened from the front a keyframe at a time. */
#pragma once
#include "replay/held.h"

typedef struct ls_flight_log {
    uint64_t steps;  /* to keep; 0 for any other recorder */
    uint32_t bytes;  /* as the caller gave them */
    uint32_t latest; /* the last keyframe among the events, unless a restore has undone it */
} ls_flight_log;

/* Takes all the memory that the queue will have. */
ls_result ls_flight_reserve(const ls_flight_log *log, ls_held *held, size_t image_size, ls_error *error);
/* As ls_held_push, having dropped what is too old or in the way. */
ls_result ls_flight_push(ls_flight_log *log, ls_held *held, const ls_recorder_event *event, uint64_t stamp,
                         ls_error *error);
/* Whether so much has happened since the last keyframe that the queue needs another to be shortened to. */
bool ls_flight_wants_keyframe(ls_flight_log *log, const ls_held *held);
