/* Input past a limit of docs/limits.md is refused by name, quickly, and within 1 GB. */
#define _POSIX_C_SOURCE 200809L
#include "core/world/serialize.h"
#include "support/test_heap.h"
#include "unit/replay/forge.h"

#include "scenes/scene.h"

#include <sys/resource.h>
#include <time.h>

/* A sanitizer reserves terabytes of addresses, so under one only the library's allocator is capped. */
enum { CAPS_PROCESS = !LS_SANITIZED, MOST_SECONDS = LS_SANITIZED ? 60 : 10 };
enum { GIGABYTE = 1000000000, MEBIBYTE = 1 << 20, OPTIONAL_KIND = LS_KIND_COMMAND - 1 };

static test_heap heap;
static ls_allocator capped;
static ls_error error;
static clock_t started;

/* Check gives each test a process of its own. */
static void impose_cap(void)
{
    heap = (test_heap){.cap = GIGABYTE};
    capped = allocator_of(&heap);
    if (CAPS_PROCESS) ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){GIGABYTE, GIGABYTE}), 0);
    started = clock();
}

static void expect_quick(void)
{
    ck_assert_int_lt((clock() - started) / CLOCKS_PER_SEC, MOST_SECONDS);
    ck_assert_uint_eq(heap.bytes, 0);
}

#define EXPECT_REFUSAL(call, code, part)                                    \
    do {                                                                    \
        const ls_result refusal = (call);                                   \
        ck_assert_msg(refusal == (code), "%d: %s", refusal, error.message); \
        EXPECT_TEXT(error.message, part);                                   \
    } while (0)

static ls_result open_and_verify(recording made)
{
    ls_replay *replay = NULL;
    ls_result result = ls_replay_open_memory(made.bytes, made.size, NULL, &capped, &replay, &error);
    if (result == LS_OK) result = ls_replay_verify(replay, NULL, NULL, NULL, &error);
    ls_replay_close(replay);
    free(made.bytes);
    return result;
}

static void write_zero_record(ls_output *output, size_t size)
{
    ls_write_varint(&output->records, OPTIONAL_KIND);
    ls_write_varint(&output->records, size);
    memset(ls_write_space(&output->records, size), 0, size);
    EXPECT(ls_output_flush(output, NULL) == LS_OK);
}

/* The largest flush that is allowed, and then more. The writer is told that the file is long, so it pads nothing. */
START_TEST(a_replay_that_unpacks_to_too_much_is_refused)
{
    const ls_recorder_def def = ls_recorder_default();
    ls_output output = {.end.file = UINT32_MAX};
    ls_writer header = {0};
    EXPECT_OK(ls_output_start(&output, NULL, NULL));
    ls_header_write(&header, &def);
    ls_write_varint(&output.records, LS_KIND_HEADER);
    ls_write_span(&output.records, header.bytes.items, header.bytes.count);
    EXPECT_OK(ls_output_flush(&output, NULL));
    write_zero_record(&output, LS_MAX_FLUSH_BYTES - 6);
    write_zero_record(&output, (size_t)64 * MEBIBYTE);
    EXPECT_OK(ls_output_end_frame(&output, NULL));
    ls_writer *file = &output.compressed;
    const recording bomb = copy_of(file->bytes.items, file->bytes.count);
    ls_writer_free(&header);
    ls_output_free(&output);
    ck_assert_uint_lt(bomb.size, 30000);
    EXPECT_REFUSAL(open_and_verify(bomb), LS_ERROR_LIMIT, "unpack to more than the limit of 1024 times their size");
}
END_TEST

START_TEST(a_recording_that_compresses_too_well_is_padded_and_not_stopped)
{
    static const unsigned char nothing[LS_MAX_NOTE_BYTES];
    enum { STEPS = 90, INPUTS = 64 };
    const ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    EXPECT_OK(ls_world_create(&def, &world));
    ls_recorder *recorder = start_recording(world, keyframes_every(40));
    for (int step = 0; step < STEPS; ++step) {
        for (int i = 0; i < INPUTS; ++i) EXPECT(ls_recorder_input(recorder, 0, nothing, sizeof nothing) == LS_OK);
        EXPECT(ls_world_step(world) == LS_OK);
    }
    ls_world_destroy(world);
    const recording made = finish_recording(recorder);
    ls_replay_info info = verified(made);
    ck_assert(info.steps == STEPS && info.input_bytes > LS_FREE_STREAM_BYTES && made.size < info.input_bytes / 1000);
    ls_replay *cut = open_recording((recording){made.bytes, made.size - LS_TRAILER_SIZE}, NULL);
    ck_assert_uint_eq(info_of(cut).steps, STEPS);
    ls_replay_close(cut);
    free(made.bytes);
}
END_TEST

START_TEST(a_replay_that_asks_for_a_vast_window_is_refused)
{
    /* A zstd frame's magic number, no flags, a window of 1 GiB, and a block that repeats one byte. */
    static const unsigned char frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0, 20 << 3, 0x02, 0x10, 0, 'x'};
    EXPECT_REFUSAL(open_and_verify(copy_of(frame, sizeof frame)), LS_ERROR_DAMAGED, "not a Lockstep replay");
    ck_assert_uint_lt(heap.peak, MEBIBYTE);
}
END_TEST

static void claim_in_index(void *context, uint32_t kind, ls_writer *encoded)
{
    if (kind != LS_KIND_INDEX) return;
    ls_index index = {0};
    ls_writer payload = {0};
    index.tallies[*(const uint32_t *)context].count = UINT64_MAX;
    ls_index_write(&index, &payload);
    ls_writer_empty(encoded);
    ls_write_varint(encoded, LS_KIND_INDEX);
    ls_write_span(encoded, payload.bytes.items, payload.bytes.count);
    ls_writer_free(&payload);
}

static void flood_with_inputs(void *context, uint32_t kind, ls_writer *encoded)
{
    (void)context;
    if (kind != LS_KIND_INPUT) return;
    const size_t count = LS_MAX_STEP_BYTES / LS_ITEM_OVERHEAD + 1;
    unsigned char *at = ls_write_space(encoded, 3 * count);
    for (size_t i = 0; i < count; ++i) memcpy(at + 3 * i, (unsigned char[]){LS_KIND_INPUT, 1, 0}, 3);
}

static void trace_twice(void *context, uint32_t kind, ls_writer *encoded)
{
    (void)context;
    if (kind == LS_KIND_TRACE) ls_write_bytes(encoded, (unsigned char[]){LS_KIND_TRACE, 0}, 2);
}

START_TEST(a_small_replay_with_a_vast_count_is_refused)
{
    ls_recorder_def def = keyframes_every(0);
    def.trace = true;
    const recording sound = record_game(def, 0, 1);
    EXPECT_REFUSAL(open_and_verify(forge(sound, claim_in_index, &(uint32_t){LS_KIND_KEYFRAME})), LS_ERROR_LIMIT,
                   "more than 4194304 keyframes");
    EXPECT_REFUSAL(open_and_verify(forge(sound, claim_in_index, &(uint32_t){LS_KIND_ASSET})), LS_ERROR_LIMIT,
                   "more than 131072 assets");
    EXPECT_REFUSAL(open_and_verify(forge(sound, trace_twice, NULL)), LS_ERROR_DAMAGED, "out of order");
    ck_assert_uint_lt(heap.peak, (size_t)8 * MEBIBYTE);
    EXPECT_REFUSAL(open_and_verify(forge(sound, flood_with_inputs, NULL)), LS_ERROR_DAMAGED,
                   "past the format's limits");
    free(sound.bytes);
}
END_TEST

/* Wherever a count may lie, memory is not taken on its word. */
START_TEST(a_snapshot_or_an_asset_with_a_vast_count_takes_no_memory)
{
    ls_world *world = game_create_with(capped);
    ls_asset *assets[3] = {NULL};
    ls_writer image = {0};
    const ls_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}};
    const float heights[4] = {0};
    ls_world_assets(world, assets, 1);
    ls_asset_retain(assets[0]);
    EXPECT_OK(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 3, corners, (uint32_t[]){0, 1, 2}, NULL, 1}, NULL,
                             &assets[1], NULL));
    EXPECT_OK(ls_height_field_create(&(ls_height_field_def){sizeof(ls_height_field_def), 2, 2, 1, 1, heights, NULL},
                                     NULL, &assets[2], NULL));
    EXPECT_OK(ls_state_of_world(world, &image, NULL));
    ls_portable_section section;
    for (ls_portable_reader all = ls_sections_of(ls_span_of(&image)); ls_sections_next(&all, &section);) {
        unsigned char *high_byte = (unsigned char *)section.records - 1;
        *high_byte = 3;
        ck_assert_int_eq(ls_world_read_image(world, image.bytes.items, image.bytes.count, assets, 1), LS_ERROR_DAMAGED);
        EXPECT_TEXT(ls_world_error(world), "ends within its");
        *high_byte = 0;
    }
    for (int i = 0; i < 3; ++i) {
        size_t size;
        const void *bytes = ls_asset_bytes(assets[i], &size);
        const recording copy = copy_of(bytes, size);
        ls_asset *loaded = NULL;
        copy.bytes[assets[i] == assets[1] ? 10 : 9] = 0x1f; /* in the first count, and within its limit if it can be */
        ck_assert_int_eq(ls_asset_load(copy.bytes, size, &capped, &loaded, NULL), LS_ERROR_DAMAGED);
        free(copy.bytes);
        ls_asset_release(assets[i]);
    }
    ck_assert_uint_lt(heap.peak, MEBIBYTE);
    ls_writer_free(&image);
    ls_world_destroy(world);
}
END_TEST

/* The arrays are not as long as is claimed, so they must not be read. */
START_TEST(a_call_with_a_vast_count_is_refused_before_its_arrays_are_read)
{
    const ls_vec3 point = {0};
    const ls_mesh_def mesh = {sizeof mesh, 3, &point, (uint32_t[1]){0}, NULL, LS_MAX_MESH_TRIANGLES + 1};
    const ls_height_field_def field = {sizeof field, LS_MAX_HEIGHT_FIELD_SAMPLES + 1, 2, 1, 1, &point.x, NULL};
    ls_asset *asset = NULL;
    EXPECT_REFUSAL(ls_hull_create(&point, LS_MAX_HULL_POINTS + 1, &capped, &asset, &error), LS_ERROR_LIMIT, "1000000");
    EXPECT_REFUSAL(ls_mesh_create(&mesh, &capped, &asset, &error), LS_ERROR_LIMIT, "8000000");
    EXPECT_REFUSAL(ls_height_field_create(&field, &capped, &asset, &error), LS_ERROR_LIMIT, "8193");
    ls_world *world = game_create_with(capped);
    ck_assert_int_eq(ls_world_reserve(world, &(ls_capacity){sizeof(ls_capacity), (1 << 26) + 1, 0, 0, 0, 0}),
                     LS_ERROR_LIMIT);
    EXPECT_TEXT(ls_world_error(world), "at most 67108864 bodies");
    ck_assert_int_eq(ls_world_reserve(world, &(ls_capacity){sizeof(ls_capacity), 1 << 26, 0, 0, 0, 0}),
                     LS_ERROR_MEMORY);
    EXPECT_OK(ls_world_step(world));
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_value_out_of_range_is_named_as_its_definition_names_it)
{
    ls_world *world = game_create();
    ls_body_def def = ls_body_default();
    def.substeps = 65;
    ck_assert_int_eq(ls_body_create(world, &def, NULL), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), ": substeps is 65; it must be from 1 to 64");
    ck_assert_int_eq(ls_shape_set_material(world, (ls_shape){{BOX}, 1}, 1, 2), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), ": restitution is 2; it must be from 0 to 1");
    ls_world_destroy(world);
}
END_TEST

static ls_result parse_repeated(const char *start, const char *item, size_t count, const char *end)
{
    ls_writer text = {0};
    const size_t size = strlen(item);
    ls_write_bytes(&text, start, strlen(start));
    unsigned char *items = ls_write_space(&text, size * count);
    for (size_t i = 0; i < size * count; ++i) items[i] = (unsigned char)item[i % size];
    ls_write_bytes(&text, end, strlen(end));
    ls_scene *scene = NULL;
    const ls_result result = ls_scene_parse("s.json", (const char *)text.bytes.items, text.bytes.count, &scene, &error);
    ls_scene_destroy(scene);
    ls_writer_free(&text);
    return result;
}

START_TEST(a_scene_that_is_too_deep_or_too_large_is_refused)
{
    EXPECT_REFUSAL(parse_repeated("", "[", 1000000, ""), LS_ERROR_LIMIT,
                   "s.json: arrays and objects are nested more than 32 deep");
    EXPECT_REFUSAL(parse_repeated("", "{\"a\":", 33, ""), LS_ERROR_LIMIT, "nested");
    EXPECT_OK(parse_repeated("{\"bodies\": [{\"name\": \"", "[\\\"", 40, "\"}]}"));
    EXPECT_REFUSAL(parse_repeated("{\"origin\": [", "0,", 16000000, "0]}"), LS_ERROR_LIMIT, "more than 8000000 values");
    EXPECT_REFUSAL(parse_repeated("{\"bodies\": [", "{},", 1000000, "{}]}"), LS_ERROR_LIMIT,
                   "bodies: more than 1000000 items");
    ls_scene *scene = NULL;
    EXPECT_REFUSAL(ls_scene_load("/dev/zero", &scene, &error), LS_ERROR_LIMIT, "under 256 MiB");
}
END_TEST

START_TEST(a_scene_within_the_limits_that_does_not_fit_says_so)
{
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){GIGABYTE / 10, GIGABYTE}), 0);
    EXPECT_REFUSAL(parse_repeated("{\"origin\": [", "0,", 4000000, "0]}"), LS_ERROR_MEMORY, "s.json: out of memory");
    ck_assert_int_ne(parse_repeated("{\"bodies\": [", "{},", 300000, "{}]}"), LS_OK);
    EXPECT_TEXT(error.message, "out of memory");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, impose_cap, expect_quick);
    tcase_add_test(tests, a_replay_that_unpacks_to_too_much_is_refused);
    tcase_add_test(tests, a_recording_that_compresses_too_well_is_padded_and_not_stopped);
    tcase_add_test(tests, a_replay_that_asks_for_a_vast_window_is_refused);
    tcase_add_test(tests, a_small_replay_with_a_vast_count_is_refused);
    tcase_add_test(tests, a_snapshot_or_an_asset_with_a_vast_count_takes_no_memory);
    tcase_add_test(tests, a_call_with_a_vast_count_is_refused_before_its_arrays_are_read);
    tcase_add_test(tests, a_value_out_of_range_is_named_as_its_definition_names_it);
    tcase_add_test(tests, a_scene_that_is_too_deep_or_too_large_is_refused);
    if (CAPS_PROCESS) tcase_add_test(tests, a_scene_within_the_limits_that_does_not_fit_says_so);
}
