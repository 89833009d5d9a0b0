/* Stored replays still give their bits. They show that builds agree, never that they are right.
 *
 * They change only with the physics revision, through scripts/record-golden, which sets LOCKSTEP_RECORD_GOLDEN. */
#include "support/coverage.h"
#include "support/subjects.h"
#include "support/worlds.h"

#include "core/base/file.h"
#include "core/base/hash.h"
#include "puppets/puppets.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define MANIFEST GOLDEN_FOLDER "/manifest.txt"
#define GOLDEN(name) name ".lsr", GOLDEN_FOLDER "/" name ".lsr"

enum { LARGEST_FILE = 100000, TEXT_SIZE = 2000, SEEDS_TO_TRY = 240 };

/* Emulators verify these too, hundreds of times more slowly, so keep them short. */
static const struct {
    const char *name, *path;
    uint32_t steps, keys;
    const char *subject; /* or else random commands, from whichever seed covers most */
    bool violent, peopled, motorised, linked, deformed, immediate;
} goldens[] = {
    {GOLDEN("heap"), 50, .subject = "heap"},
    {GOLDEN("plough"), 80, .subject = "plough"},
    {GOLDEN("hinges"), 30, .subject = "hinges"},
    {GOLDEN("tangle"), 12, .subject = "tangle"},
    {GOLDEN("range"), 40, .subject = "range"},
    {GOLDEN("characters"), 120, .subject = "characters"},
    {GOLDEN("violence"), 50, .keys = 6, .violent = true},
    {GOLDEN("people"), 70, .keys = 10, .peopled = true},
    {GOLDEN("chaos"), 80, .keys = 12},
    {GOLDEN("few"), 130, .keys = 5},
    {GOLDEN("dampers"), 16, .subject = "dampers"},
    {GOLDEN("vehicles"), 100, .subject = "vehicles"},
    {GOLDEN("traffic"), 60, .keys = 6, .motorised = true},
    {GOLDEN("turns"), 24, .keys = 4, .peopled = true},
    {GOLDEN("ragdolls"), 44, .subject = "ragdolls"},
    {GOLDEN("articulations"), 70, .subject = "articulations"},
    {GOLDEN("linkages"), 50, .keys = 6, .linked = true},
    {GOLDEN("breakables"), 32, .subject = "breakables"},
    {GOLDEN("crockery"), 36, .subject = "crockery"},
    {GOLDEN("puddles"), 16, .subject = "puddles"},
    {GOLDEN("laundry"), 24, .subject = "laundry"},
    {GOLDEN("oddments"), 60, .keys = 5, .deformed = true},
    {GOLDEN("trifle"), 24, .subject = "trifle"},
    {GOLDEN("immediate"), 30, .subject = "immediate", .immediate = true},
};
enum { GOLDENS = LS_COUNT_OF(goldens) };

static ls_recorder *start_recording(ls_world *world, int index)
{
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = goldens[index].steps / 2 + 1;
    ls_recorder *recorder = NULL;
    must(ls_recorder_open_memory(world, &def, &recorder));
    return recorder;
}

#define LINE_ORIGIN ((ls_position){1, -(INT64_C(2) << 32), INT64_C(3) << 50})
static const ls_line golden_line = {{0.5f, -1, 2}, {3, 0.1f, -5e9f}, 0x123456};

static void add_notes(ls_recorder *recorder)
{
    must(ls_recorder_input(recorder, 300, "up", 2));
    must(ls_recorder_mark(recorder, "goal"));
    must(ls_recorder_game_hash(recorder, "score", UINT64_C(0x0123456789abcdef)));
    must(ls_recorder_lines(recorder, LINE_ORIGIN, &golden_line, 1));
}

static ls_recorder *record_immediate(int index)
{
    ls_scene *scene = NULL;
    puppeteer *arrays = NULL;
    ls_error error;
    ls_world *world = new_world();
    must(ls_scene_build(goldens[index].subject, 1, 1, &scene, NULL));
    must(ls_scene_populate(scene, world));
    must(puppeteer_create(world, &arrays, &error));
    ls_recorder *recorder = start_recording(world, index);
    for (uint32_t step = 0; step < goldens[index].steps; ++step) must(puppeteer_step(arrays, world, recorder, &error));
    puppeteer_destroy(arrays);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    return recorder;
}

static ls_recorder *record_subject(int index)
{
    if (goldens[index].immediate) return record_immediate(index);
    subject s = subject_named(goldens[index].subject);
    chaos asker = chaos_create(0);
    ls_world *world = subject_start(&s, NULL);
    ls_recorder *recorder = start_recording(world, index);
    if (index == 0) add_notes(recorder);
    for (uint32_t step = 0; step < goldens[index].steps; ++step) {
        chaos_ask(&asker, world, 0);
        subject_step(&s, world);
    }
    ls_world_destroy(world);
    chaos_destroy(&asker);
    subject_close(&s);
    return recorder;
}

static ls_recorder *record_chaos(int index, uint64_t seed)
{
    chaos source = chaos_create(seed);
    source.keys = goldens[index].keys;
    source.violent = goldens[index].violent;
    source.peopled = goldens[index].peopled;
    source.deformed = goldens[index].deformed;
    source.linked = goldens[index].linked;
    source.motorised = goldens[index].motorised;
    ls_world_def def = ls_world_default();
    if (source.violent) must(ls_settings_scale_lengths(&def.settings, 2));
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    ls_recorder *recorder = start_recording(world, index);
    for (uint32_t step = 0; step < goldens[index].steps; ++step) {
        chaos_apply(&source, world);
        for (uint32_t round = 0; round < 3; ++round) chaos_ask(&source, world, round);
        chaos_step(&source, world);
    }
    ls_world_destroy(world);
    chaos_destroy(&source);
    return recorder;
}

/* Returns how many gaps are left. */
static uint32_t add_recording(coverage *seen, ls_recorder *recorder)
{
    char text[TEXT_SIZE];
    size_t size;
    ls_replay *replay = NULL;
    must(ls_recorder_finish(recorder, NULL));
    const void *bytes = ls_recorder_bytes(recorder, &size);
    must(ls_replay_open_memory(bytes, size, NULL, NULL, &replay, NULL));
    coverage_add(seen, replay);
    ls_replay_close(replay);
    return coverage_gaps(seen, text, sizeof text);
}

/* Searching makes the coverage outlast a change in the simulated bits, or in the generator. */
static uint64_t best_seed(int index, const coverage *seen)
{
    static coverage trial;
    uint64_t best = 0;
    uint32_t fewest = UINT32_MAX;
    for (uint64_t seed = 1; seed <= SEEDS_TO_TRY && fewest > 0; ++seed) {
        ls_recorder *recorder = record_chaos(index, seed);
        trial = *seen;
        const uint32_t gaps = add_recording(&trial, recorder);
        if (gaps < fewest) best = seed;
        fewest = u32_min(fewest, gaps);
        must(ls_recorder_close(recorder));
    }
    return best;
}

static size_t read_file(const char *path, char *bytes, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "%s is missing", path);
    const size_t size = fread(bytes, 1, capacity, file);
    ck_assert_msg(fclose(file) == 0 && size < capacity, "%s has %zu bytes or more", path, capacity);
    bytes[size] = 0;
    return size;
}

static void describe_files(char manifest[TEXT_SIZE])
{
    static char bytes[LARGEST_FILE];
    ls_text text = ls_text_in(manifest, TEXT_SIZE);
    ls_text_add(&text, "physics revision %u\n", ls_physics_revision());
    for (int i = 0; i < GOLDENS; ++i) {
        const size_t size = read_file(goldens[i].path, bytes, sizeof bytes);
        ls_text_add(&text, "%016" PRIx64 " %s\n", (uint64_t)XXH3_64bits(bytes, size), goldens[i].name);
    }
}

/* False if it has no file. */
static bool add_stored(coverage *seen, int index)
{
    ls_replay *replay = NULL;
    if (ls_replay_open_file(goldens[index].path, NULL, &replay, NULL) == LS_ERROR_IO) return false;
    coverage_add(seen, replay);
    ls_replay_close(replay);
    return true;
}

START_TEST(record_them_again)
{
    static coverage seen;
    char manifest[TEXT_SIZE];
    read_file(MANIFEST, manifest, sizeof manifest);
    const unsigned long recorded = strtoul(manifest + strcspn(manifest, "0123456789"), NULL, 10);
    const char *mode = getenv("LOCKSTEP_RECORD_GOLDEN");
    const bool only_new = mode && strcmp(mode, "new") == 0;
    ck_assert_msg(
        only_new ? ls_physics_revision() == recorded
                 : ls_physics_revision() > recorded || (mode && strcmp(mode, "unreleased") == 0),
        "the golden replays are of physics revision %lu already. Raise PHYSICS_REVISION or, if no release has "
        "had this one, run scripts/record-golden --unreleased",
        recorded);
    for (int i = 0; i < GOLDENS; ++i) {
        if (only_new && add_stored(&seen, i)) continue;
        ls_recorder *recorder = goldens[i].subject ? record_subject(i) : record_chaos(i, best_seed(i, &seen));
        size_t size;
        add_recording(&seen, recorder);
        const void *bytes = ls_recorder_bytes(recorder, &size);
        must(ls_file_replace(goldens[i].path, bytes, size, NULL));
        must(ls_recorder_close(recorder));
    }
    describe_files(manifest);
    must(ls_file_replace(MANIFEST, manifest, strlen(manifest), NULL));
}
END_TEST

START_TEST(the_files_are_those_recorded_for_this_physics_revision)
{
    char manifest[TEXT_SIZE], found[TEXT_SIZE];
    read_file(MANIFEST, manifest, sizeof manifest);
    describe_files(found);
    ck_assert_msg(strcmp(manifest, found) == 0,
                  "only scripts/record-golden may change them. " MANIFEST " does not say\n%s", found);
}
END_TEST

static ls_replay *open_golden(int index)
{
    ls_replay *replay = NULL;
    ls_error error;
    ck_assert_msg(ls_replay_open_file(goldens[index].path, NULL, &replay, &error) == LS_OK, "%s", error.message);
    return replay;
}

START_TEST(a_golden_replay_verifies_on_every_back_end)
{
    ls_replay *replay = open_golden(_i);
    ls_error error;
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_get_info(replay, &info));
    ck_assert(info.complete && info.steps == goldens[_i].steps && info.keyframes == 2);
    ls_verify_def def = ls_verify_default();
    for (def.backend = LS_BACKEND_SCALAR; ls_backend_name(def.backend); ++def.backend) {
        if (!ls_backend_available(def.backend)) continue;
        ls_verification done = {.size = sizeof done};
        ls_difference difference = {.size = sizeof difference};
        ck_assert_msg(ls_replay_verify(replay, &def, &done, NULL, &error) == LS_OK &&
                          puppets_verify(replay, goldens[_i].name, &def, &done, &difference, &error) == LS_OK,
                      "%s: %s", ls_backend_name(def.backend), error.message);
        if (goldens[_i].immediate) ck_assert_uint_eq(done.unchecked_game_hashes, 0);
    }
    ls_replay_close(replay);
}
END_TEST

START_TEST(between_them_they_use_every_command_field_event_and_query)
{
    static coverage seen;
    char text[TEXT_SIZE];
    for (int i = 0; i < GOLDENS; ++i) ck_assert(add_stored(&seen, i));
    const uint32_t gaps = coverage_gaps(&seen, text, sizeof text);
    ck_assert_msg(gaps == 0, "give tests/support/chaos.c a way to make these %u, and record again:%s", gaps, text);
}
END_TEST

START_TEST(the_first_has_each_kind_of_note)
{
    ls_replay *replay = open_golden(0);
    ls_player *player = NULL;
    must(ls_player_create(replay, NULL, &player, NULL));
    uint32_t channel = 0;
    uint64_t hash = 0;
    ls_line line;
    ck_assert_mem_eq(ls_player_input(player, 0, &channel, NULL), "up", 2);
    ck_assert_str_eq(ls_player_mark(player, 0), "goal");
    ck_assert_str_eq(ls_player_game_hash(player, 0, &hash), "score");
    ck_assert(channel == 300 && hash == UINT64_C(0x0123456789abcdef));
    ck_assert_uint_eq(ls_player_lines(player, LINE_ORIGIN, &line, 1), 1);
    ck_assert_mem_eq(&line, &golden_line, sizeof line);
    ls_player_destroy(player);
    ls_replay_close(replay);
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("LOCKSTEP_RECORD_GOLDEN")) tcase_add_test(tests, record_them_again);
    tcase_add_test(tests, the_files_are_those_recorded_for_this_physics_revision);
    tcase_add_loop_test(tests, a_golden_replay_verifies_on_every_back_end, 0, GOLDENS);
    tcase_add_test(tests, between_them_they_use_every_command_field_event_and_query);
    tcase_add_test(tests, the_first_has_each_kind_of_note);
}
