/* Checking that this machine computes what a replay recorded. Thread rules are in replay.h. */
#pragma once
#include "replay_diff.h"

/* Told after each step how many of those to be simulated have been. */
typedef struct ls_progress {
    void *context;
    void (*report)(void *context, uint64_t done, uint64_t total);
} ls_progress;

typedef struct ls_verify_def {
    uint32_t size;
    /* As in ls_world_def. */
    ls_backend backend;
    uint32_t thread_count;
    ls_job_system jobs;
    ls_progress progress;
    /* The steps numbered from `from` up to but not including `to`, each time that the recording ran them; 0 and
     * UINT64_MAX. Simulation starts at the keyframe before. Ranges that meet leave no step, keyframe or query out. */
    uint64_t from, to;
    /* A folder that exists, in which a divergence leaves three replays: see ls_verification. NULL for none. */
    const char *artifacts;
    uint32_t artifacts_always;    /* 1 leaves them for the last step compared if none diverges; 0 */
    uint32_t strict;              /* 1 refuses a replay that is cut short, or in which nothing is compared; 0 */
    uint32_t gpu, gpu_block_size; /* as in ls_world_def */
} ls_verify_def;

LS_API void ls_verify_def_init(ls_verify_def *def, uint32_t size);

static inline ls_verify_def ls_verify_default(void)
{
    ls_verify_def def;
    ls_verify_def_init(&def, sizeof def);
    return def;
}

enum {
    LS_ARTIFACT_BEFORE = 0, /* the last good state, which the step started from */
    LS_ARTIFACT_AFTER = 1,  /* the state that the step gave here; none if only a query differs */
    LS_ARTIFACT_TRACE = 2,  /* the step and up to ten on each side of it, run again here with a full trace */
    LS_ARTIFACT_COUNT = 3
};

typedef struct ls_verification {
    uint32_t size;
    ls_backend backend; /* that was used */
    /* How many in the range were compared and agreed. */
    uint64_t steps, keyframes, queries;
    /* 1 if the step gave yet another state when it was run again for the trace, as after a race or a hardware fault.
     * Only LS_ARTIFACT_AFTER then holds the state that was reported. */
    uint32_t unrepeatable;
    /* Names within the folder, or empty. They differ for replays opened under different names, and among back ends. */
    char artifacts[LS_ARTIFACT_COUNT][128];
    ls_error artifact_error;        /* why some are missing; it does not change the result */
    uint64_t unchecked_game_hashes; /* in the range; only ls_replay_diff and ls_replay_feed can compare them */
} ls_verification;

/* Simulates the replay again. `def`, `verification` and `difference` may be NULL; set the `size` of each that is not.
 *
 * LS_OK                if every hash, keyframe and answer agrees, as far as the file is whole
 * LS_ERROR_DIVERGED    with `difference` filled; so is it for LS_ERROR_REVISION
 * LS_ERROR_DAMAGED     if ls_replay_info.damaged is set, on playing bad content, or if strict and it is cut short
 * LS_ERROR_NOT_FOUND   if strict and there is no step or query to compare */
LS_API ls_result ls_replay_verify(ls_replay *replay, const ls_verify_def *def, ls_verification *verification,
                                  ls_difference *difference, ls_error *error);

/* One replay of several, with the outputs of ls_replay_verify. */
typedef struct ls_verify_job {
    ls_replay *replay;
    ls_verification *verification; /* may be NULL */
    ls_difference *difference;     /* may be NULL */
    ls_error error;                /* its code is the result, LS_OK too */
    uint64_t reserved[4];          /* zero */
} ls_verify_job;

/* Gives each job what ls_replay_verify would, but steps their worlds together, through ls_worlds_step: the way to keep
 * a GPU busy with small replays. All are in memory at once. Progress counts the steps of them all. The result is LS_OK
 * whatever the jobs' own are, and otherwise no job has been touched. */
LS_API ls_result ls_replays_verify(ls_verify_job *jobs, uint32_t count, const ls_verify_def *def, ls_error *error);
