/* A replay file, whole or still arriving. */
#include "engine.h"

#include <stdlib.h>
#include <string.h>

/* A player reads its next step ahead, to the record after its hash, and cannot take that reading up again. */
enum { STATES_HELD_BACK = 2 };

#define MOST_POSITIONS (UINT64_C(1) << 52)

recording *recording_new(void)
{
    recording *self = calloc(1, sizeof *self);
    if (self)
        memcpy(self->name, engine_argument(), ARGUMENT_SIZE);
    else
        reply_no_memory();
    return self;
}

void *recording_space(recording *self, uint32_t size)
{
    if (size > self->capacity - self->size) {
        const uint64_t capacity = (uint64_t)self->size + self->size / 2 + size;
        unsigned char *bytes = capacity < SIZE_MAX ? realloc(self->bytes, (size_t)capacity) : NULL;
        if (!bytes) {
            reply_no_memory();
            return NULL;
        }
        self->bytes = bytes;
        self->capacity = (size_t)capacity;
        if (self->replay) self->replay->source.bytes = bytes;
    }
    self->size += size;
    return self->bytes + self->size - size;
}

/* A periodic keyframe repeats the state before it, and any other starts a run of rising step numbers. */
static ls_result place_segments(recording *self, bool ended, ls_error *error)
{
    const ls_index *index = &self->replay->index;
    if (!LS_RESIZE(NULL, self->starts, index->segments.count)) return LS_OUT_OF_MEMORY(error);
    uint64_t end = 0;
    for (uint32_t i = 0; i < index->segments.count; ++i) {
        const ls_segment *segment = &index->segments.items[i];
        const uint64_t start = segment->reason == LS_KEYFRAME_PERIODIC ? end - 1 : end;
        if (segment->last_state >= MOST_POSITIONS || start >= MOST_POSITIONS)
            return LS_FAIL(error, LS_ERROR_LIMIT, "%s: the viewer counts steps up to 2^52", self->replay->name);
        if (segment->reason != LS_KEYFRAME_PERIODIC) {
            reply_number("run_position", (double)start);
            reply_number("run_step", (double)segment->first_state);
        }
        self->starts.items[i] = start;
        end = start + segment->last_state - segment->first_state + 1;
    }
    const uint64_t held_back = ended || self->replay->complete ? 0 : STATES_HELD_BACK;
    if (end > self->length + held_back) self->length = end - held_back;
    return LS_OK;
}

static void describe(const recording *self)
{
    ls_replay_info info = {.size = sizeof info};
    ls_replay_get_info(self->replay, &info);
    reply_number("length", (double)self->length);
    reply_number("physics_revision", info.physics_revision);
    reply_text("version", info.library_version);
    reply_text("platform", info.platform);
    reply_number("complete", info.complete);
    reply_number("trace", info.trace);
    reply_number("watched", info.watched_count);
    if (info.damaged) reply_text("damage", self->replay->damage.message);
    for (uint32_t i = 0; i < info.metadata_count; ++i) {
        reply_text("metadata_name", info.metadata[i].name);
        reply_text("metadata_value", info.metadata[i].value);
    }
}

void recording_read(recording *self, uint32_t ended)
{
    ls_error error;
    if (self->replay) {
        if (failed(ls_replay_named(self->replay, recording_grow(self, &error), &error), &error)) return;
    } else {
        ls_replay *opened = NULL;
        const ls_result result = ls_replay_open_memory(self->bytes, self->size, self->name, NULL, &opened, &error);
        /* Its opening state may be on its way. */
        if ((result == LS_ERROR_DAMAGED && !ended) || failed(result, &error)) return;
        self->replay = opened;
    }
    if (!failed(place_segments(self, ended, &error), &error)) describe(self);
}

void recording_diff(recording *a, recording *b)
{
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    if (!failed(ls_replay_diff(a->replay, b->replay, NULL, &difference, &error), &error)) reply_difference(&difference);
}
