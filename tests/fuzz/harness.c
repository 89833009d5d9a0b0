#include "fuzz/harness.h"

#include "support/tour.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 2, MOST_LISTED = 64, LARGE = 1 << 16, TOO_LARGE_TO_KEEP = 1 << 22 };

void fuzz_fail(const char *condition, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void check_printable(const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = memcpy(malloc(size), text, size);
    ls_text_make_printable(copy);
    for (size_t i = 0; i < size; ++i) HOLDS(copy[i] == text[i] || text[i] == '\n');
    free(copy);
}

ls_result checked(ls_result result, const ls_error *error)
{
    HOLDS(result == LS_OK || (error->code == result && error->message[0]));
    return result;
}

static struct {
    void *memory;
    size_t size;
} spares[32];

static void *allocate(void *context, size_t size)
{
    (void)context;
    for (size_t i = 0; size >= LARGE && i < sizeof spares / sizeof *spares; ++i) {
        if (spares[i].size != size) continue;
        spares[i].size = 0;
        ASAN_UNPOISON_MEMORY_REGION(spares[i].memory, size);
        return spares[i].memory;
    }
    return aligned_alloc(64, size);
}

static void release(void *context, void *memory, size_t size)
{
    static size_t turn;
    (void)context;
    if (size < LARGE || size > TOO_LARGE_TO_KEEP) {
        free(memory);
        return;
    }
    turn = (turn + 1) % (sizeof spares / sizeof *spares);
    if (spares[turn].size) free(spares[turn].memory);
    spares[turn].memory = memory;
    spares[turn].size = size;
    ASAN_POISON_MEMORY_REGION(memory, size);
}

const ls_allocator recycler = {NULL, allocate, release};

ls_world *new_fuzz_world(ls_settings settings)
{
    ls_world_def def = ls_world_default();
    def.backend = LS_BACKEND_SCALAR;
    def.settings = settings;
    ls_world *world = NULL;
    HOLDS(ls_world_create(&def, &world) == LS_OK);
    return world;
}

static void copy_through_snapshot(ls_world *from, ls_world *to)
{
    const size_t size = ls_world_serialized_size(from);
    const uint32_t asset_count = ls_world_assets(from, NULL, 0);
    void *bytes = malloc(size);
    ls_asset **assets = calloc(asset_count + 1, sizeof(ls_asset *));
    ls_world_assets(from, assets, asset_count);
    HOLDS(ls_world_serialize(from, bytes, size) == LS_OK);
    if (ls_world_deserialize(to, bytes, size, assets, asset_count) != LS_OK)
        fuzz_fail(ls_world_error(to), __FILE__, __LINE__);
    HOLDS(ls_world_hash(from) == ls_world_hash(to));
    free(assets);
    free(bytes);
}

static void read_objects(const ls_world *world)
{
    ls_body bodies[MOST_LISTED];
    ls_joint joints[MOST_LISTED];
    const uint32_t body_count = ls_world_bodies(world, bodies, MOST_LISTED);
    const uint32_t joint_count = ls_world_joints(world, joints, MOST_LISTED);
    for (uint32_t i = 0; body_count <= MOST_LISTED && i < body_count; ++i) {
        ls_body_state state;
        ls_render_pose pose;
        HOLDS(ls_body_get_state(world, bodies[i], &state) == LS_OK);
        HOLDS(ls_world_render_poses(world, 0.5f, &bodies[i], 1, &pose) == LS_OK);
    }
    for (uint32_t i = 0; joint_count <= MOST_LISTED && i < joint_count; ++i) {
        ls_joint_def def = {.size = sizeof def};
        HOLDS(ls_joint_get(world, joints[i], &def) == LS_OK);
    }
    ls_draw_def drawing = ls_draw_default();
    drawing.parts = LS_DRAW_ALL;
    ls_line line;
    HOLDS(ls_world_draw(world, &drawing, &line, 1, NULL, NULL) == LS_OK);
}

static void compare_answers(ls_world *const worlds[2])
{
    const ls_shape_def probe = ls_shape_box(0.3f, 0.6f, 0.4f);
    ls_query queries[TOUR_QUERIES];
    tour_queries(ls_position_from_doubles(0.1, 0.9, 0), &probe, queries);
    for (int kind = 0; kind < TOUR_QUERIES; ++kind) {
        ls_hit hits[2][4] = {0};
        uint32_t counts[2];
        for (int side = 0; side < 2; ++side)
            HOLDS(ls_world_query(worlds[side], &queries[kind], hits[side], 4, &counts[side], NULL) == LS_OK);
        HOLDS(counts[0] == counts[1]);
        for (int i = 0; i < 4; ++i)
            HOLDS(hits[0][i].shape.body.key == hits[1][i].shape.body.key && hits[0][i].distance == hits[1][i].distance);
    }
}

void exercise(ls_world *world)
{
    ls_settings settings = {.size = sizeof settings};
    HOLDS(ls_world_get_settings(world, &settings) == LS_OK);
    ls_world *const worlds[2] = {world, new_fuzz_world(settings)};
    ls_snapshot *start = NULL;
    HOLDS(ls_world_set_backend(worlds[1], LS_BACKEND_BEST) == LS_OK);
    HOLDS(ls_world_set_broad_phase(worlds[1], LS_BROAD_PHASE_SWEEP_AND_PRUNE, NULL, 0) == LS_OK);
    copy_through_snapshot(world, worlds[1]);
    compare_answers(worlds);
    const uint64_t hash = ls_world_hash(world);
    HOLDS(ls_world_save(world, &start) == LS_OK);
    for (int step = 0; step < STEPS; ++step) {
        HOLDS(ls_world_step(world) == LS_OK && ls_world_step(worlds[1]) == LS_OK);
        HOLDS(ls_world_hash(world) == ls_world_hash(worlds[1]));
    }
    read_objects(world);
    copy_through_snapshot(world, worlds[1]);
    HOLDS(ls_world_restore(world, start) == LS_OK && ls_world_hash(world) == hash);
    ls_snapshot_destroy(start);
    ls_world_destroy(worlds[1]);
}
