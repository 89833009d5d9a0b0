/* Recording a world as a replay. Using a recorder counts, for threads, as using its world.
 *
 * A recording that fails (a full disk, a failing sink, no memory) stops there and keeps its error. The world goes on
 * as if it were not recorded, and what was written reads as a replay cut short. */
#pragma once
#include "body.h"
#include "drawing.h"

typedef struct ls_recorder ls_recorder;

enum {
    /* A step's commands reach the operating system before it runs. A restore is recorded as a jump. */
    LS_RECORD_IMMEDIATE = 0,
    /* Steps are held until ls_recorder_confirm. A restore drops those that it undoes, and leaves no sign. */
    LS_RECORD_CONFIRMED = 1
};

#define LS_KEYFRAME_EACH_MINUTE UINT32_MAX
#define LS_MAX_METADATA 256
#define LS_MAX_WATCHED 65536
/* Of an input, a mark, or a metadata name or value. */
#define LS_MAX_NOTE_BYTES 65536

/* UTF-8 text. */
typedef struct ls_metadata {
    const char *name, *value;
} ls_metadata;

/* The arrays are copied. */
typedef struct ls_recorder_def {
    uint32_t size;
    uint32_t mode;              /* LS_RECORD_IMMEDIATE */
    uint32_t keyframe_interval; /* steps; 0 for the opening one alone; LS_KEYFRAME_EACH_MINUTE */
    uint32_t trace;             /* 1 also records what each step changed, at the cost of serializing each state; 0 */
    uint32_t watched_count;     /* above 0, the trace covers only these bodies and their shapes, joints and contacts */
    uint32_t metadata_count;
    const ls_body *watched;
    const ls_metadata *metadata;
    /* For ls_recorder_open_flight. */
    uint32_t flight_seconds; /* of steps, at the world's rate; 30 */
    uint32_t flight_bytes;   /* for them and their keyframes, all taken at the start; 32 MiB */
    /* With 1, whatever is at a path already stays as it is, and the result is LS_ERROR_EXISTS. It holds for opening,
     * saving, rerecording and writing a flight; 0 */
    uint32_t never_overwrite;
} ls_recorder_def;

LS_API void ls_recorder_def_init(ls_recorder_def *def, uint32_t size);

static inline ls_recorder_def ls_recorder_default(void)
{
    ls_recorder_def def;
    ls_recorder_def_init(&def, sizeof def);
    return def;
}

/* `write` takes all the bytes and returns LS_OK, or stops the recording. It must not use the world or the recorder. */
typedef struct ls_sink {
    void *context;
    ls_result (*write)(void *context, const void *bytes, size_t size);
} ls_sink;

/* Each starts from the world as it is now, at any step, and uses the world's allocator. `def` may be NULL. On failure
 * *recorder is NULL, ls_world_error says why, and a file that was at `path` is as it was, unless writing over it
 * is what failed. */
LS_API ls_result ls_recorder_open_file(ls_world *world, const char *path, const ls_recorder_def *def,
                                       ls_recorder **recorder);
LS_API ls_result ls_recorder_open_memory(ls_world *world, const ls_recorder_def *def, ls_recorder **recorder);
LS_API ls_result ls_recorder_open_sink(ls_world *world, const ls_sink *sink, const ls_recorder_def *def,
                                       ls_recorder **recorder);

/* A flight recorder keeps the last `flight_seconds`, or as much as fits, and writes only when asked. Restores are
 * followed as in confirmed mode, with no need to confirm. `mode` is ignored, `trace` must be 0, and keyframes come at
 * least four times in that span. LS_ERROR_LIMIT if `flight_bytes` is under four times the size of the state. */
LS_API ls_result ls_recorder_open_flight(ls_world *world, const ls_recorder_def *def, ls_recorder **recorder);
/* Each writes what a flight recorder has as a complete replay, and leaves it running. The world may have failed or be
 * gone. If writing fails, a file that was at `path` is as it was. A recorder that has stopped writes what it had then,
 * and returns its error. They allocate, so they are not for a signal handler. */
LS_API ls_result ls_recorder_write_flight(const ls_recorder *recorder, const char *path, ls_error *error);
LS_API ls_result ls_recorder_send_flight(const ls_recorder *recorder, const ls_sink *sink, ls_error *error);

/* The game's raw input, and a line of UTF-8 text, for the coming step. `channel` is yours: a player's number, say.
 * LS_ERROR_LIMIT past LS_MAX_NOTE_BYTES, which leaves the recording running; else as ls_recorder_status. */
LS_API ls_result ls_recorder_input(ls_recorder *recorder, uint32_t channel, const void *bytes, size_t size);
LS_API ls_result ls_recorder_mark(ls_recorder *recorder, const char *text);

/* A hash of some part of the game's own state as it is now, stored with the coming step. Only ls_replay_diff and the
 * game can compare it. LS_ERROR_INVALID unless `name` has 1 to LS_MAX_NAME_BYTES bytes; else as ls_recorder_status. */
LS_API ls_result ls_recorder_game_hash(ls_recorder *recorder, const char *name, uint64_t hash);

/* The game's own debug lines, measured from `origin`, to be shown with the present state. Calls add up.
 * LS_ERROR_INVALID, with none recorded, if one is not finite; else as ls_recorder_status. */
LS_API ls_result ls_recorder_lines(ls_recorder *recorder, ls_position origin, const ls_line *lines, uint32_t count);

/* Writes the held steps numbered below `state`. Only confirmed mode has any. Returns as ls_recorder_status. */
LS_API ls_result ls_recorder_confirm(ls_recorder *recorder, uint64_t state);

/* LS_OK, or the error that stopped the recording. */
LS_API ls_result ls_recorder_status(const ls_recorder *recorder, ls_error *error);

/* Leaves the world, drops unconfirmed steps and completes the file. Returns as ls_recorder_status; may be repeated. */
LS_API ls_result ls_recorder_finish(ls_recorder *recorder, ls_error *error);
/* What a recorder to memory has written, else NULL. Valid until the recorder or its world is next used. */
LS_API const void *ls_recorder_bytes(const ls_recorder *recorder, size_t *size);
/* Finishes and frees the recorder, before or after its world is destroyed. NULL is ignored. */
LS_API ls_result ls_recorder_close(ls_recorder *recorder);

/* Saves the state, with its assets, as a replay with no steps. Fails as ls_recorder_open_file does, but even a
 * full disk leaves an earlier file as it was. */
LS_API ls_result ls_world_save_file(ls_world *world, const char *path, const ls_recorder_def *def);
