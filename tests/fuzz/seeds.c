/* Writes inputs for the fuzzers to start from into the folders asset, packet, replay and snapshot, which must exist. */
#include "core/world/serialize.h"
#include "fuzz/harness.h"
#include "fuzz/inputs.h"
#include "replay/replay.h"
#include "support/tour.h"

#include <stdio.h>

static tour script;

/* Empties the writer. */
static void save(const char *folder, ls_writer *seed)
{
    static unsigned count;
    char path[64];
    (void)snprintf(path, sizeof path, "%s/%u", folder, count++);
    FILE *file = fopen(path, "wb");
    HOLDS(file && !seed->failed && fwrite(seed->bytes.items, seed->bytes.count, 1, file) == 1 && fclose(file) == 0);
    ls_writer_free(seed);
}

static void write_cooking_seed(uint32_t way)
{
    enum { POINTS = 12 };
    ls_random random = ls_random_from_seed(way);
    ls_writer seed = {0};
    ls_write_uint(&seed, way, 1);
    if (way % ASSET_WAYS == ASSET_COOK_MESH) ls_write_uint(&seed, POINTS, 1);
    if (way % ASSET_WAYS == ASSET_COOK_FIELD) {
        ls_write_uint(&seed, 6, 1);
        for (int i = 0; i < 2; ++i) ls_write_float(&seed, 0.5f);
    }
    for (int i = 0; i < 3 * POINTS; ++i) {
        const uint64_t number = ls_random_below(&random, 24);
        if (way & COOK_ON_GRID)
            ls_write_uint(&seed, 116 + number, 1);
        else
            ls_write_float(&seed, (float)number / 11 - 1);
    }
    for (int i = 0; way % ASSET_WAYS == ASSET_COOK_MESH && i < 6 * POINTS; ++i)
        ls_write_uint(&seed, ls_random_below(&random, POINTS), 1);
    save("asset", &seed);
}

static void write_loading_seed(const ls_asset *asset)
{
    ls_writer seed = {0};
    size_t size;
    const void *bytes = ls_asset_bytes(asset, &size);
    ls_write_uint(&seed, ASSET_LOAD, 1);
    ls_write_bytes(&seed, bytes, size);
    save("asset", &seed);
}

/* A tetrahedron that lacks a face. */
static void write_solid_seeds(void)
{
    static const ls_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2};
    const ls_mesh_def triangles = {sizeof(ls_mesh_def), 4, vertices, indices, NULL, 3};
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = LS_MIN_SOLID_MESH_RESOLUTION;
    ls_asset *solid = NULL;
    HOLDS(ls_solid_mesh_create(&triangles, &def, NULL, &solid, NULL) == LS_OK);
    write_loading_seed(solid);
    ls_asset_release(solid);
    write_cooking_seed(ASSET_COOK_MESH | COOK_AS_SOLID);
    write_cooking_seed(ASSET_COOK_MESH | COOK_AS_SOLID | COOK_ON_GRID);
}

static void write_soft_seeds(void)
{
    static const ls_vec3 vertices[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const uint32_t indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const ls_mesh_def mesh = {sizeof(ls_mesh_def), 4, vertices, indices, NULL, 4};
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = 2;
    ls_asset *soft = NULL;
    HOLDS(ls_soft_mesh_create(&mesh, &def, NULL, &soft, NULL) == LS_OK);
    write_loading_seed(soft);
    ls_asset_release(soft);
    write_cooking_seed(ASSET_COOK_MESH | COOK_AS_SOFT);
    write_cooking_seed(ASSET_COOK_MESH | COOK_AS_SOFT | COOK_ON_GRID);
}

static void write_asset_seeds(void)
{
    for (int i = 0; i < TOUR_ASSETS; ++i) write_loading_seed(script.assets[i]);
    write_solid_seeds();
    write_cooking_seed(ASSET_COOK_MESH | COOK_AS_CLOTH | COOK_ON_GRID);
    write_soft_seeds();
    for (uint32_t way = ASSET_COOK_HULL; way < ASSET_WAYS; ++way) {
        write_cooking_seed(way);
        write_cooking_seed(way | COOK_ON_GRID);
    }
}

static void write_snapshot_seed(ls_world *world)
{
    ls_writer seed = {0};
    HOLDS(ls_state_of_world(world, &seed, NULL) == LS_OK);
    save("snapshot", &seed);
}

/* The whole tour, and parts of it in which a mutation more often meets the record that matters. */
static void write_snapshot_seeds(void)
{
    ls_world *world = new_fuzz_world(ls_world_default().settings);
    ls_snapshot *whole = NULL;
    for (uint64_t step = 0; step < TOUR_STEPS; ++step) {
        tour_command(&script, world, step);
        write_snapshot_seed(world);
        HOLDS(ls_world_save(world, &whole) == LS_OK);
        for (uint64_t kept = 2; step == 2 && kept < 13; ++kept) {
            for (uint64_t key = 2; key < 13; ++key)
                if (key != kept && key != kept + 1) ls_body_destroy(world, (ls_body){key});
            write_snapshot_seed(world);
            HOLDS(ls_world_restore(world, whole) == LS_OK);
        }
        HOLDS(tour_step(&script, world) == LS_OK);
    }
    ls_snapshot_destroy(whole);
    ls_world_destroy(world);
}

static void write_records(ls_writer *seed, ls_span file, bool with_header)
{
    ls_replay *replay = NULL;
    ls_input input;
    unsigned char start[LS_STREAM_MAGIC_SIZE + 4];
    HOLDS(ls_replay_open_memory(file.bytes, file.size, NULL, NULL, &replay, NULL) == LS_OK);
    HOLDS(ls_input_open(&input, &replay->source, NULL, NULL) == LS_OK);
    HOLDS(ls_input_read(&input, start, sizeof start, NULL) == LS_OK);
    for (ls_record record;;) {
        HOLDS(ls_input_next(&input, &replay->header, &record, NULL) == LS_OK);
        if (record.kind == LS_KIND_INDEX) break;
        if (with_header || record.kind != LS_KIND_HEADER)
            ls_write_bytes(seed, input.records.at - record.encoded_size, record.encoded_size);
    }
    static const unsigned char no_flips[120];
    ls_write_varint(seed, LS_KIND_INDEX);
    ls_write_span(seed, no_flips, sizeof no_flips);
    ls_input_close(&input);
    ls_replay_close(replay);
}

static void write_replay_variants(ls_span file, uint8_t flags)
{
    const replay_input variants[] = {{REPLAY_FINISHED, 1, 0, {0, 0}},
                                     {0, 0, 0, {0, 0}},
                                     {REPLAY_FOREIGN | REPLAY_FINISHED, 2, 0, {0, 0}},
                                     {REPLAY_FINISHED, 0, 1, {200, 20}},
                                     {REPLAY_FINISHED, 129, 0, {0, 0}},
                                     {REPLAY_FINISHED, 193, 0, {0, 0}},
                                     {REPLAY_FINISHED, 66, 0, {0, 0}},
                                     {REPLAY_INSPECTED | REPLAY_FOREIGN, INSPECT_CHECK, 0, {0, 0}},
                                     {REPLAY_INSPECTED | REPLAY_FOREIGN, INSPECT_LOG, 0, {0, 0}},
                                     {REPLAY_INSPECTED | REPLAY_FOREIGN, INSPECT_CSV, 0, {0, 0}},
                                     {REPLAY_INSPECTED | REPLAY_FOREIGN, INSPECT_GLTF, 0, {0, 0}},
                                     {REPLAY_INSPECTED, INSPECT_EXTRACT, 0, {0, 0}},
                                     {REPLAY_WHOLE_FILE, 0, 0, {0, 0}}};
    for (size_t i = 0; i < LS_COUNT_OF(variants); ++i) {
        replay_input input = variants[i];
        input.flags |= flags;
        ls_writer seed = {0};
        ls_write_bytes(&seed, &input, sizeof input);
        if (input.flags & REPLAY_WHOLE_FILE)
            ls_write_bytes(&seed, file.bytes, file.size - LS_TRAILER_SIZE);
        else
            write_records(&seed, file, i == 1);
        save("replay", &seed);
    }
}

static void add_notes(ls_world *world, ls_recorder *recorder)
{
    const ls_shape_def probe = ls_shape_hull(script.assets[TOUR_HULL]);
    ls_query queries[TOUR_QUERIES];
    tour_queries(ls_position_from_doubles(0, 1, 0), &probe, queries);
    ls_query *query = &queries[ls_world_step_number(world) % TOUR_QUERIES];
    query->filter.ignored = &(ls_body){2};
    query->filter.ignored_count = 1;
    ls_hit hit;
    uint32_t count;
    HOLDS(ls_world_query_recorded(world, query, &hit, 1, &count) == LS_OK);
    HOLDS(ls_recorder_input(recorder, 1, "up", 2) == LS_OK && ls_recorder_mark(recorder, "goal") == LS_OK);
    HOLDS(ls_recorder_game_hash(recorder, "score", count) == LS_OK);
    HOLDS(ls_recorder_lines(recorder, query->position, &(ls_line){.to = query->travel, .color = count}, 1) == LS_OK);
}

/* Steps `first` to `last` of the tour. With `bare`, the world stays empty, and is restored on the way. */
static void write_replay_seeds(uint64_t first, uint64_t last, bool bare, uint8_t flags)
{
    ls_world *world = new_fuzz_world(ls_world_default().settings);
    ls_recorder *recorder = NULL;
    ls_snapshot *start = NULL;
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = bare ? 2 : 0;
    def.trace = (flags & REPLAY_TRACED) != 0;
    def.watched_count = (flags & REPLAY_WATCHED) != 0;
    def.watched = &(ls_body){REPLAY_WATCHED_BODY};
    def.metadata_count = 1;
    def.metadata = &(ls_metadata){"map", "harbour"};
    HOLDS(ls_world_save(world, &start) == LS_OK);
    for (uint64_t step = 0; step <= last; ++step) {
        if (step == first) HOLDS(ls_recorder_open_memory(world, &def, &recorder) == LS_OK);
        if (!bare) tour_command(&script, world, step);
        if (bare) HOLDS(ls_body_create(world, (ls_body_def[]){ls_body_default()}, NULL) == LS_OK);
        if (recorder) add_notes(world, recorder);
        HOLDS((bare ? ls_world_step(world) : tour_step(&script, world)) == LS_OK);
        if (bare && step == 2) HOLDS(ls_world_collide(world) == LS_OK && ls_world_restore(world, start) == LS_OK);
    }
    ls_span file;
    HOLDS(ls_recorder_finish(recorder, NULL) == LS_OK);
    file.bytes = ls_recorder_bytes(recorder, &file.size);
    write_replay_variants(file, flags);
    ls_recorder_close(recorder);
    ls_snapshot_destroy(start);
    ls_world_destroy(world);
}

/* Each changes a few bytes in packets of one type: see packet.c. */
static void write_packet_seeds(void)
{
    ls_random random = ls_random_from_seed(0);
    for (uint32_t type = 0; type < 8; ++type) {
        ls_writer seed = {0};
        for (int change = 0; change < 4; ++change)
            ls_write_uint(&seed, (ls_random_bits(&random) & 0xffff03ff00) | 4 << 3 | type, 5);
        save("packet", &seed);
    }
}

int main(void)
{
    write_packet_seeds();
    HOLDS(tour_open(&script, NULL) == LS_OK);
    write_asset_seeds();
    write_snapshot_seeds();
    write_replay_seeds(0, TOUR_STEPS - 2, false, 0);
    write_replay_seeds(1, 2, false, REPLAY_TRACED | REPLAY_WATCHED);
    write_replay_seeds(2, 2, false, 0);
    write_replay_seeds(0, 4, true, 0);
    write_replay_seeds(0, 4, true, REPLAY_TRACED);
    tour_close(&script);
    return 0;
}
