/* An open replay: its bytes, its header and its index. Only its checkpoints change once it is open. */
#pragma once
#include "replay/checkpoints.h"
#include "replay/index.h"
#include "replay/input.h"
#include "replay/records.h"

struct ls_replay {
    ls_allocator allocator;
    char name[LS_PATH_TEXT_SIZE];
    uint64_t name_hash; /* of the whole name, as it was given */
    ls_source source;
    ls_header header;
    ls_index index;
    ls_checkpoints checkpoints;
    uint64_t stream_end; /* of the flushes that can be played */
    bool complete;
    ls_error damage; /* what is wrong after them, in a file with no trailer */
};

static inline bool ls_replay_is_native(const ls_replay *replay)
{
    return replay->header.physics_revision == ls_physics_revision();
}

static inline uint64_t ls_replay_first_state(const ls_replay *replay)
{
    return replay->index.segments.items[0].first_state;
}

static inline uint64_t ls_replay_last_state(const ls_replay *replay)
{
    return replay->index.segments.items[replay->index.segments.count - 1].last_state;
}

static inline ls_watch ls_replay_watch(const ls_replay *replay)
{
    return (ls_watch){replay->header.watched.items, replay->header.watched.count};
}

/* Puts the replay's name before the message of a failure, and passes the result on. */
ls_result ls_replay_named(const ls_replay *replay, ls_result result, ls_error *error);

/* LS_ERROR_DAMAGED if more is wrong with it than being cut short. */
ls_result ls_replay_check_whole(const ls_replay *replay, ls_error *error);

/* Checks the trailer, or scans without one, and fills in the rest of a replay that has its source. */
ls_result ls_replay_survey(ls_replay *replay, ls_error *error);
