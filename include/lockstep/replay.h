/* Reading and playing replays. The bytes are untrusted, and all text from them is made safe to print.
 *
 * Threads: a replay and its players are for one thread at a time. Messages begin with the replay's name. */
#pragma once
#include "replay_recorder.h"

typedef struct ls_replay ls_replay;

/* LS_ERROR_DAMAGED for what is no replay, or is a finished one that has changed; LS_ERROR_UNSUPPORTED for a later
 * format; LS_ERROR_IO. A replay cut short opens as far as it is whole, and so does one of another physics revision. */
LS_API ls_result ls_replay_open_file(const char *path, const ls_allocator *allocator, ls_replay **replay,
                                     ls_error *error);
/* The bytes must outlive the replay. `name`, for messages, may be NULL. */
LS_API ls_result ls_replay_open_memory(const void *bytes, size_t size, const char *name, const ls_allocator *allocator,
                                       ls_replay **replay, ls_error *error);
/* Destroy its players first. NULL is ignored. */
LS_API void ls_replay_close(ls_replay *replay);

/* The pointers are valid while the replay is open. */
typedef struct ls_replay_info {
    uint32_t size;
    uint32_t format_version, physics_revision;
    uint32_t complete;          /* 0 if cut short */
    uint32_t damaged;           /* 1 if it has no trailer and its whole part is followed by bytes that are wrong */
    uint32_t keyframe_interval; /* steps; 0 for none */
    uint32_t trace, watched_count;
    uint32_t keyframes, restores, assets, metadata_count;
    uint64_t first_step; /* the number of the opening state */
    uint64_t last_step;  /* the number of the final state */
    uint64_t steps;      /* how many were begun, failed ones and those run again after a restore included */
    uint64_t commands, inputs, marks;
    uint64_t file_bytes;
    /* Before compression. */
    uint64_t header_bytes, keyframe_bytes, asset_bytes, command_bytes, input_bytes, mark_bytes, hash_bytes, trace_bytes;
    const char *library_version, *platform;
    const ls_metadata *metadata;
    const ls_body *watched;
    uint64_t queries, query_bytes;
    uint64_t game_hashes, game_hash_bytes, line_bytes;
} ls_replay_info;

/* `info->size` must be set to sizeof *info. */
LS_API ls_result ls_replay_get_info(const ls_replay *replay, ls_replay_info *info);

#define LS_DEFAULT_SEEK_MEMORY (UINT64_C(64) << 20)

/* Players and verification leave copies of states in the replay as they pass, from which later seeks start. This frees
 * them, and sets the most bytes that they may take from now on: 0 for a replay that is only played through. */
LS_API void ls_replay_set_seek_memory(ls_replay *replay, uint64_t bytes);

/* Turns control characters, and bytes that are not UTF-8, into '?'. For text from elsewhere, such as ls_body_name. */
LS_API void ls_text_make_printable(char *text);

/* Re-simulates a replay in a world of its own. */
typedef struct ls_player ls_player;

typedef struct ls_player_def {
    uint32_t size;
    /* As in ls_world_def. */
    ls_backend backend;
    uint32_t thread_count;
    ls_job_system jobs;
    /* 1 shows what the recording machine computed, as is always done under another physics revision: keyframes and full
     * traces are loaded, and other steps simulated, with watched bodies put as traced. No query is asked again, and a
     * state with another hash is approximate and no error. 0 */
    uint32_t as_recorded;
    uint32_t gpu, gpu_block_size; /* as in ls_world_def */
} ls_player_def;

LS_API void ls_player_def_init(ls_player_def *def, uint32_t size);

static inline ls_player_def ls_player_default(void)
{
    ls_player_def def;
    ls_player_def_init(&def, sizeof def);
    return def;
}

/* Starts at the opening state. `def` may be NULL. */
LS_API ls_result ls_player_create(ls_replay *replay, const ls_player_def *def, ls_player **player, ls_error *error);
/* NULL is ignored. */
LS_API void ls_player_destroy(ls_player *player);

/* The same world throughout. Read it, hash it, save it or record it; if you change it, seek before playing on. */
LS_API ls_world *ls_player_world(ls_player *player);
/* Whether the world may differ from the recorded state: under another revision, or after a divergence, until the next
 * keyframe. */
LS_API bool ls_player_approximate(const ls_player *player);
LS_API bool ls_player_done(const ls_player *player);

/* Plays what ls_player_upcoming describes, and compares the state with the recorded hash and any keyframe there.
 * It also asks the step's recorded queries again, as a seek does not, and compares their answers.
 * After LS_ERROR_DIVERGED, ls_player_explain says more, and play may go on. With `as_recorded`, or under another
 * physics revision, there is no such result. LS_ERROR_INVALID when done. After any other error only a seek can go on.
 */
LS_API ls_result ls_player_step(ls_player *player, ls_error *error);

/* Goes to a state, which excludes the commands of the step with that number, by playing from the keyframe or the kept
 * state before it. If restores made the recording pass it more than once, goes to the last. LS_ERROR_NOT_FOUND, with no
 * move, if it is not there. LS_ERROR_DIVERGED stops after the step that diverged. */
LS_API ls_result ls_player_seek(ls_player *player, uint64_t state, ls_error *error);

enum {
    LS_STEP_HASHED = 0,   /* run and compared */
    LS_STEP_UNHASHED = 1, /* the recording ends during the step: run, not compared */
    LS_STEP_FAILED = 2,   /* the recorded world ran out of memory, or abandoned a split step: not run */
    LS_STEP_RESTORE = 3,  /* the recorded world was restored before the step could run: playing it makes that jump */
    LS_STEP_END = 4       /* the recording ends before the step, though perhaps after some of its commands */
};

typedef struct ls_step_info {
    uint32_t size;
    uint32_t kind;
    uint64_t number;
    uint64_t hash; /* of the recorded state after it; 0 unless LS_STEP_HASHED or LS_STEP_RESTORE */
    uint32_t command_count, input_count, mark_count, query_count, game_hash_count, line_count;
} ls_step_info;

/* The step that starts from the player's state. `step->size` must be set to sizeof *step. */
LS_API ls_result ls_player_upcoming(const ls_player *player, ls_step_info *step);

/* That step's contents, valid until the player moves; NULL past the last. A command reads as
 * "body_apply_impulse body=17 impulse=(64, 0, 0)", and is valid only until the next is asked for. */
LS_API const char *ls_player_command(ls_player *player, uint32_t index);
LS_API const void *ls_player_input(const ls_player *player, uint32_t index, uint32_t *channel, size_t *size);
LS_API const char *ls_player_mark(const ls_player *player, uint32_t index);
/* Returns its name. */
LS_API const char *ls_player_game_hash(const ls_player *player, uint32_t index, uint64_t *hash);
/* Returns how many debug lines the game recorded in the player's state, and gives the first `capacity`, measured from
 * `origin` as those of ls_world_draw are. */
LS_API uint32_t ls_player_lines(const ls_player *player, ls_position origin, ls_line *lines, uint32_t capacity);

/* Replaces a world's state with the final state of a replay, such as ls_world_save_file writes. Fails as opening and
 * seeking do, with the message in ls_world_error and the world as it was. */
LS_API ls_result ls_world_load_file(ls_world *world, const char *path);
