/* Making one replay from another. Thread rules are in replay.h. */
#pragma once
#include "replay_verify.h"

typedef struct ls_copy_def {
    uint32_t size;
    /* As in ls_world_def. */
    ls_backend backend;
    uint32_t thread_count;
    ls_job_system jobs;
    ls_progress progress;
    /* The steps numbered from `from` up to but not including `to`; 0 and UINT64_MAX. If restores made the recording run
     * them several times, the copy goes from the first time to the last. */
    uint64_t from, to;
    /* Where the copy goes: set one of the two. What is at `path` is read first, so a pipe needs the sink. */
    const char *path;
    ls_sink sink;
} ls_copy_def;

LS_API void ls_copy_def_init(ls_copy_def *def, uint32_t size);

static inline ls_copy_def ls_copy_default(void)
{
    ls_copy_def def;
    ls_copy_def_init(&def, sizeof def);
    return def;
}

typedef struct ls_copy_outcome {
    uint32_t size;
    uint32_t changed;          /* 1 if a step that was simulated again gave another hash, or a query another answer */
    uint64_t changed_step;     /* the first that did */
    uint64_t refused_commands; /* left out, as the changed state refused them */
    uint64_t first_step, last_step; /* the numbers of the copy's opening and final states */
    uint64_t steps;
} ls_copy_outcome;

/* In both, `outcome` may be NULL, or else has its `size` set. Besides failing as playing and recording do:
 *
 * LS_ERROR_NOT_FOUND   if the replay has no state in the range
 * LS_ERROR_EXISTS      if there is a replay at `path`, as that could be the one being read */

/* Copies the range as it was recorded, with the other machine's hashes, traces, answers and header, so that a
 * divergence in it stays one. Only the opening state is simulated. If this machine cannot give that state its recorded
 * hash, the copy starts at the keyframe before it. */
LS_API ls_result ls_replay_trim(ls_replay *replay, const ls_copy_def *def, ls_copy_outcome *outcome, ls_error *error);

/* Records this machine and release running the range's commands, whatever the hashes say, in one simulation that only a
 * restore breaks. Queries are asked again. Inputs, marks and lines are carried over, and so are game hashes wherever
 * the state is the recorded one. `recording` must be in immediate mode, and if it has no metadata gets the replay's.
 * With NULL, the keyframes and trace are chosen as in the replay too. */
LS_API ls_result ls_replay_rerecord(ls_replay *replay, const ls_copy_def *def, const ls_recorder_def *recording,
                                    ls_copy_outcome *outcome, ls_error *error);
