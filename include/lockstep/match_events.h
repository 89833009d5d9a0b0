/* What a match tells the game: events that survive rollback, notices, and desync reports. Thread rules are in match.h.
 */
#pragma once
#include "events.h"
#include "match.h"
#include "replay_diff.h"

/* The lowest type for the game's own events. */
#define LS_EVENT_GAME 256

enum {
    LS_PREDICTED = 0, /* it happened in a step with guessed inputs, and will come again as one of the other two */
    LS_CONFIRMED = 1,
    LS_CANCELLED = 2 /* a rollback has undone it */
};

typedef struct ls_match_event {
    uint64_t id; /* the same each time that the event is reported; it means nothing to other peers */
    uint64_t step;
    uint32_t status;
    uint32_t first; /* 1 the first time that it is reported: play its sound now */
    ls_event event;
} ls_match_event;

/* What the last update found, valid until the next. Confirmed events come in one order on every peer. An event is the
 * same one after a rollback if it has the same type, bodies and shapes, and has moved by at most `event_drift`. */
LS_API const ls_match_event *ls_match_events(const ls_match *match, uint32_t *count);

/* From the `step` function: an event of the game's own, to be reported as the world's are. Its fields are yours, with
 * a type from LS_EVENT_GAME up and the reserved ones 0. LS_ERROR_INVALID if not, or at any other time; LS_ERROR_MEMORY.
 */
LS_API ls_result ls_match_emit(ls_match *match, const ls_event *event);

enum {
    LS_NOTICE_STARTED = 0,      /* the founders have all met */
    LS_NOTICE_MISMATCH = 1,     /* `seat` cannot play with this peer; `detail` is an LS_MISMATCH_* */
    LS_NOTICE_JOINED = 2,       /* `seat` has an input from `step` on, which is confirmed */
    LS_NOTICE_LEFT = 3,         /* `seat` has none from `step` on, which is confirmed */
    LS_NOTICE_LEADER = 4,       /* `seat` now decides on joins and drops */
    LS_NOTICE_DROPPED = 5,      /* the others have gone on without this peer, which now joins again */
    LS_NOTICE_STATE_LOADED = 6, /* the world and the game's state are now those of `seat`, at state `step` */
    LS_NOTICE_STATE_FAILED = 7, /* the state of `seat` was refused or did not come; `detail` is an ls_result */
    LS_NOTICE_DESYNC = 8,       /* `step` gave `seat` another state: see ls_match_get_desync */
    LS_NOTICE_RECORDING = 9,    /* the recording has stopped or could not start; `detail` is an ls_result */
    LS_NOTICE_JOIN_FAILED = 10, /* `join_timeout_ms` is over, and the match has ended here */
    /* A loaded state lay ahead, so `detail` steps from `step` on were not run here, and had no events or notices. */
    LS_NOTICE_SKIPPED = 11
};

enum {
    LS_MISMATCH_PROTOCOL = 1,
    LS_MISMATCH_REVISION = 2,
    LS_MISMATCH_GAME = 3,     /* game_version, match_id, input_size or founders */
    LS_MISMATCH_SETTINGS = 4, /* the world's */
    LS_MISMATCH_ASSETS = 5,
    LS_MISMATCH_START = 6, /* the starting hash of the world or of the game's state */
    LS_MISMATCH_CLOSED = 7 /* the leader has closed this peer's seat */
};

typedef struct ls_match_notice {
    uint32_t size;
    uint32_t kind;
    uint32_t seat;
    uint32_t detail;
    uint64_t step;
    char text[256]; /* all of that as a line, safe to print */
} ls_match_notice;

/* Takes the oldest of the last 64 notices; false if there is none. `notice->size` must be set to sizeof *notice. */
LS_API bool ls_match_next_notice(ls_match *match, ls_match_notice *notice);

/* The pointers are valid until the next update. */
typedef struct ls_desync {
    uint32_t size;
    uint32_t seat; /* whose state differs from this peer's */
    uint64_t step; /* the first to give the two different states */
    /* The first object and field that differ or, with LS_DIFFERENCE_GAME, the name of the game's state. Of kind
     * LS_DIFFERENCE_NONE, with the reason as its text, if the two states could not both be had. */
    const ls_difference *difference;
    /* Both peers' states, inputs and commands around that step: write it to a file, for `lockstep diff FILE` and
     * `lockstep view FILE`. With one side alone it is a plain replay, and with neither NULL. */
    const void *report;
    uint64_t report_size;
} ls_desync;

/* The latest. `desync->size` must be set to sizeof *desync. LS_ERROR_NOT_FOUND before any LS_NOTICE_DESYNC. */
LS_API ls_result ls_match_get_desync(const ls_match *match, ls_desync *desync);

/* One of a report's two replays, for ls_replay_open_memory. */
typedef struct ls_desync_side {
    const void *bytes; /* within the report */
    uint64_t size;
    uint32_t seat;
    uint32_t reserved;
} ls_desync_side;

/* The writer's side comes first. The bytes are untrusted: LS_ERROR_DAMAGED unless they are a report. Any thread. */
LS_API ls_result ls_desync_report_split(const void *report, size_t size, ls_desync_side sides[2], ls_error *error);
