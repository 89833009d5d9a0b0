/* A game for the `bare` preset: it gives the library all its memory, and records to memory. */
#include <lockstep/lockstep.h>

#include <stdio.h>
#include <string.h>

typedef struct arena {
    _Alignas(64) unsigned char bytes[64 << 20];
    size_t used;
} arena;

static void *allocate(void *context, size_t size)
{
    arena *from = context;
    if (size > sizeof from->bytes - from->used) return NULL;
    from->used += size;
    return from->bytes + from->used - size;
}

static ls_result play(ls_world *world)
{
    for (int i = 0; i < 8; ++i) {
        ls_body body;
        ls_body_def def = ls_body_default();
        def.type = i ? LS_BODY_DYNAMIC : LS_BODY_STATIC;
        def.position = ls_position_from_doubles(0.1 * i, 1.5 * i, 0);
        const ls_shape_def shape = i ? ls_shape_box(0.5f, 0.5f, 0.5f) : ls_shape_plane();
        if (ls_body_create(world, &def, &body) || ls_shape_create(world, body, &shape, NULL)) return LS_ERROR_INVALID;
    }
    ls_result result = LS_OK;
    for (int step = 0; step < 120 && result == LS_OK; ++step) {
        result = ls_world_step_begin(world);
        if (result == LS_OK) result = ls_world_step_end(world, NULL, 0, NULL);
    }
    return result;
}

int main(void)
{
    static arena memory;
    ls_world_def def = ls_world_default();
    def.allocator = (ls_allocator){&memory, allocate, NULL};
    def.thread_count = 4;
    ls_world *world = NULL;
    ls_recorder *recorder = NULL;
    if (ls_world_create(&def, &world) != LS_OK) return 1;
    if (ls_recorder_open_file(world, "bare.lsr", NULL, &recorder) != LS_ERROR_IO) return 2;
    if (!strstr(ls_world_error(world), "has no files")) return 3;
    if (ls_recorder_open_memory(world, NULL, &recorder) || play(world) || ls_recorder_finish(recorder, NULL)) return 4;
    size_t size = 0;
    const void *replay = ls_recorder_bytes(recorder, &size);
    return fwrite(replay, 1, size, stdout) != size;
}
