/* Moving through a recording. */
#include "engine.h"

#include <stdlib.h>

/* Up to this far ahead, stepping is never much slower than a jump. */
enum { NEAR = 32 };

static void *allocate(void *counter, size_t size)
{
    void *memory = ls_allocate(NULL, size, 1);
    if (memory) *(size_t *)counter += size;
    return memory;
}

static void release(void *counter, void *memory, size_t size)
{
    *(size_t *)counter -= size;
    ls_release(NULL, memory, size, 1);
}

/* A player's own world shares an allocator with the file's buffers, so its memory could not be told from theirs. */
static ls_result give_counted_world(cursor *self, ls_error *error)
{
    ls_world_def def = ls_world_default();
    def.allocator = (ls_allocator){&self->world_bytes, allocate, release};
    def.error = error;
    ls_world_destroy(self->player->world);
    LS_TRY(ls_world_create(&def, &self->player->world));
    return ls_player_go_to(self->player, self->player->timeline.now, error);
}

cursor *cursor_new(recording *source, uint32_t checks)
{
    cursor *self = calloc(1, sizeof *self);
    if (!self) {
        reply_no_memory();
        return NULL;
    }
    self->source = source;
    ls_player_def def = ls_player_default();
    def.as_recorded = !checks;
    ls_error error;
    ls_result result = ls_player_create(source->replay, &def, &self->player, &error);
    if (result == LS_OK && checks) result = give_counted_world(self, &error);
    if (!failed(result, &error)) return self;
    ls_player_destroy(self->player);
    free(self);
    return NULL;
}

static uint64_t position_of(const cursor *self)
{
    const ls_moment now = self->player->timeline.now;
    const ls_segment *segment = &self->source->replay->index.segments.items[now.segment];
    return self->source->starts.items[now.segment] + now.state - segment->first_state;
}

static ls_moment moment_at(const recording *source, uint64_t position)
{
    uint32_t segment = source->starts.count - 1;
    while (source->starts.items[segment] > position) --segment;
    const uint64_t first = source->replay->index.segments.items[segment].first_state;
    return (ls_moment){segment, first + position - source->starts.items[segment]};
}

static ls_result move(cursor *self, uint64_t position, ls_error *error)
{
    ls_result result = LS_OK;
    if (self->player->lost || position - position_of(self) > NEAR) {
        result = ls_player_jump_to(self->player, moment_at(self->source, position), error);
        ls_replay_named(self->source->replay, result, error);
    }
    while ((result == LS_OK || result == LS_ERROR_DIVERGED) && position_of(self) < position) {
        const bool compares =
            self->player->timeline.step.kind == LS_STEP_HASHED && !ls_player_shows_records(self->player);
        result = ls_player_step(self->player, error);
        if (compares && result == LS_OK) reply_number("agreed", 1);
    }
    return result;
}

void cursor_seek(cursor *self, double position)
{
    if (!(position >= 0 && position < (double)self->source->length)) {
        reply_text("error", "the recording has no such position");
        return;
    }
    ls_error error;
    const ls_result result = move(self, (uint64_t)position, &error);
    if (result == LS_ERROR_DIVERGED)
        reply_number("diverged", 1);
    else
        failed(result, &error);
}

void cursor_explain(cursor *self)
{
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    if (!failed(ls_player_explain(self->player, &difference, &error), &error)) reply_difference(&difference);
}
