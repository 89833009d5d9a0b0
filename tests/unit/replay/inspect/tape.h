/* Recording a world to memory, and catching what the library writes about it. */
#pragma once
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

/* Always followed by a NUL. */
typedef struct caught {
    char *bytes;
    size_t size;
} caught;

static inline ls_result catch_bytes(void *context, const void *bytes, size_t size)
{
    caught *c = context;
    char *grown = realloc(c->bytes, c->size + size + 1);
    if (!grown) return LS_ERROR_MEMORY;
    memcpy(grown + c->size, bytes, size);
    c->bytes = grown;
    c->bytes[c->size += size] = '\0';
    return LS_OK;
}

/* Empties it. */
static inline ls_sink sink_into(caught *c)
{
    free(c->bytes);
    *c = (caught){NULL, 0};
    return (ls_sink){c, catch_bytes};
}

static inline ls_replay *replay_of(const caught *c)
{
    ls_replay *replay = NULL;
    ls_error error;
    ck_assert_msg(ls_replay_open_memory(c->bytes, c->size, "tape", NULL, &replay, &error) == LS_OK, "%s",
                  error.message);
    return replay;
}

typedef struct tape {
    ls_world *world;
    ls_recorder *recorder;
    caught file;
    ls_replay *replay;
} tape;

static inline void tape_start(tape *t, ls_world *world)
{
    *t = (tape){.world = world};
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = 50;
    const ls_sink sink = sink_into(&t->file);
    must(ls_recorder_open_sink(world, &sink, &def, &t->recorder));
}

static inline ls_replay *tape_stop(tape *t)
{
    must(ls_recorder_close(t->recorder));
    return t->replay = replay_of(&t->file);
}

static inline void tape_free(tape *t)
{
    ls_replay_close(t->replay);
    ls_world_destroy(t->world);
    free(t->file.bytes);
}

static inline ls_body add_named(ls_world *world, uint64_t key, const char *name, ls_body_def def, ls_shape_def shape)
{
    def.key = key;
    def.name = name;
    return add_solid(world, def, shape);
}

static inline ls_playback range_of(uint64_t from, uint64_t to)
{
    ls_playback playback = ls_playback_default();
    playback.from = from;
    playback.to = to;
    return playback;
}

static inline void teleport(ls_world *world, ls_body body, double x, double y, double z)
{
    must(ls_body_set_pose(world, body, ls_position_from_doubles(x, y, z), (ls_quat){0, 0, 0, 1}));
}
