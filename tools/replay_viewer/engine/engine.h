/* What the engine's files share. Nothing is ever freed: a page drops the whole module to open other files. */
#pragma once
#include "interface.h"
#include "replay/player.h"

struct recording {
    char name[ARGUMENT_SIZE];
    unsigned char *bytes;
    size_t size, capacity;
    ls_replay *replay;
    LS_ARRAY(uint64_t) starts; /* the position of each segment's keyframe */
    uint64_t length;           /* in positions that can be played */
    ls_input scan;             /* open once it has grown */
};

struct cursor {
    recording *source;
    ls_player *player;
    size_t world_bytes;
    ls_writer scratch;
};

/* Adds to the index what has come after `stream_end`. */
ls_result recording_grow(recording *self, ls_error *error);

/* Replies with the error, if there is one. */
bool failed(ls_result result, const ls_error *error);
void reply_no_memory(void);
void reply_written(const char *name, const ls_writer *writer);
void reply_hash(const char *name, uint64_t hash);
void reply_difference(const ls_difference *difference);
void reply_deformables(const ls_world *world);
