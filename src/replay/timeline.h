/* Walks a replay step by step with no world: what the file says of the present state, and of the step from it. */
#pragma once
#include "replay/replay.h"

/* A command, a query or a note (an input, a mark, a game hash or lines), within its step's bytes. */
typedef struct ls_item {
    uint32_t detail; /* a command's type, an input's channel, or how many commands come before a query */
    uint32_t phase;
    uint32_t offset, size;
} ls_item;

typedef LS_ARRAY(ls_item) ls_item_array;

typedef struct ls_recorded_step {
    uint32_t kind;
    uint32_t failure; /* the ls_result of one that failed */
    uint64_t hash;
    ls_item_array commands, inputs, marks, queries, game_hashes, lines;
    uint32_t item_count; /* of them all */
    ls_writer bytes;
    ls_writer trace;    /* empty if it has none */
    ls_writer keyframe; /* of the state that it leads to, as a portable snapshot; empty if it has none */
} ls_recorded_step;

/* Where a state is: restores can give several the same number. */
typedef struct ls_moment {
    uint32_t segment;
    uint64_t state;
} ls_moment;

typedef enum ls_knowledge {
    LS_KNOWS_NO_RECORDS,
    LS_KNOWS_WATCHED_RECORDS,
    LS_KNOWS_TRACED_RECORDS,
    LS_KNOWS_KEYFRAME
} ls_knowledge;

typedef struct ls_timeline {
    const ls_replay *replay;
    ls_input input;
    ls_writer last_commands; /* of each type, LS_MAX_RECORD_SIZE apart */
    ls_moment now;
    uint64_t hash; /* of the last state that had one */
    ls_knowledge knowledge;
    ls_writer records, spare; /* what is known of the state, as a portable snapshot */
    ls_recorded_step step;
    uint32_t segments_read;
} ls_timeline;

/* Seek before using it. Close it whatever the result. */
ls_result ls_timeline_open(ls_timeline *timeline, const ls_replay *replay, ls_error *error);
void ls_timeline_close(ls_timeline *timeline);

/* Goes to a segment's keyframe. After an error in either, only a seek may follow. */
ls_result ls_timeline_seek(ls_timeline *timeline, uint32_t segment, ls_error *error);
/* Passes the step, which must not be LS_STEP_END. */
ls_result ls_timeline_advance(ls_timeline *timeline, ls_error *error);

/* Whether the upcoming step was simulated. */
static inline bool ls_timeline_runs(const ls_timeline *timeline)
{
    return timeline->step.kind == LS_STEP_HASHED || timeline->step.kind == LS_STEP_UNHASHED;
}

static inline const unsigned char *ls_item_bytes(const ls_timeline *timeline, const ls_item *item)
{
    return timeline->step.bytes.bytes.items + item->offset;
}

static inline ls_span ls_item_span(const ls_timeline *timeline, const ls_item *item)
{
    return (ls_span){ls_item_bytes(timeline, item), item->size};
}

static inline const ls_layout *ls_item_layout(const ls_timeline *timeline, const ls_item *command)
{
    return &timeline->replay->header.commands.items[command->detail].layout;
}
