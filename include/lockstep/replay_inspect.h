/* Looking into one object of a replay: by its name, as a log, and cut out as a replay of its own. See
 * docs/debugging.md. Thread rules are in replay.h. */
#pragma once
#include "joint.h"
#include "replay_verify.h"

/* Which part of a replay is simulated again, and how. The functions that take one accept NULL for the default, and fail
 * with LS_ERROR_NOT_FOUND if the replay has no state in the range, or as ls_player_step does. */
typedef struct ls_playback {
    uint32_t size;
    /* As in ls_world_def. */
    ls_backend backend;
    uint32_t thread_count;
    ls_job_system jobs;
    ls_progress progress;
    /* From the first time that the recording passed state `from` to the last that it passed `to`; 0 and UINT64_MAX. */
    uint64_t from, to;
    ls_position origin; /* is taken off each position that is shown or exported; zero */
} ls_playback;

LS_API void ls_playback_init(ls_playback *playback, uint32_t size);

static inline ls_playback ls_playback_default(void)
{
    ls_playback playback;
    ls_playback_init(&playback, sizeof playback);
    return playback;
}

/* The body that has that key, in decimal, or else that name, at any time in the replay. Nothing is simulated.
 * LS_ERROR_NOT_FOUND if none has; LS_ERROR_INVALID, with their keys in the message, if several have the name. */
LS_API ls_result ls_replay_find_body(ls_replay *replay, const char *key_or_name, ls_body *body, ls_error *error);

/* A body, one of its shapes, or a joint. */
typedef struct ls_log_def {
    uint32_t size;
    uint32_t every; /* steps between the states that are shown, if they changed; 0 shows the first and last alone; 1 */
    ls_body body;
    uint64_t shape; /* its number; 0 for the whole body */
    ls_joint joint; /* in place of a body */
} ls_log_def;

LS_API void ls_log_def_init(ls_log_def *def, uint32_t size);

static inline ls_log_def ls_log_default(void)
{
    ls_log_def def;
    ls_log_def_init(&def, sizeof def);
    return def;
}

/* Writes lines for a person to read, safe to print: the object's commands, its events, what it touches and leaves, its
 * state, and the game's marks and restores. LS_ERROR_NOT_FOUND, with nothing written, if it is not in the range. */
LS_API ls_result ls_replay_log(ls_replay *replay, const ls_playback *playback, const ls_log_def *def,
                               const ls_sink *sink, ls_error *error);

typedef struct ls_extraction {
    uint32_t size;
    uint32_t bodies, all_bodies; /* that were kept, and that there were */
    uint32_t leavers;            /* of those kept, how many are taken out on the way */
    uint64_t commands, all_commands;
    uint64_t first_step, last_step; /* the numbers of its opening and final states */
} ls_extraction;

/* Writes a replay of just what the body depends on, with the same step numbers. Each body in it has the original's bits
 * at each step, which is checked; one that the chosen body no longer needs is taken out before it would meet one that
 * was left out. `extraction` may be NULL; else set its `size`. After a failure, discard what was written.
 *
 * LS_ERROR_NOT_FOUND   if the body is not in the range
 * LS_ERROR_REVISION    for a replay of another physics revision
 * LS_ERROR_DIVERGED    if the original diverges here, or the check fails */
LS_API ls_result ls_replay_extract(ls_replay *replay, const ls_playback *playback, ls_body body, const ls_sink *sink,
                                   ls_extraction *extraction, ls_error *error);
