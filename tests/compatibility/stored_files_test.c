/* The files that each release wrote still open. Unlike the golden replays they are never recorded again.
 * scripts/freeze-release adds a release's folder, with LOCKSTEP_STORE_FILES_IN set. */
#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#include "support/models.h"
#include "support/tour.h"
#include "support/worlds.h"

#include "core/base/file.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096, SAVED_STEP = 3, MOST_ASSETS = 64, FIRST_RELEASES_KINDS = LS_ASSET_SOFT_MESH };

#define MARKER ((ls_body){987654})
#define MARKER_POSITION ((ls_position){INT64_C(123456789012345), -7, INT64_C(1) << 50})

typedef struct path {
    char text[PATH_SIZE];
} path;

static path path_in(const char *folder, const char *name)
{
    path whole;
    ck_assert_int_lt(snprintf(whole.text, sizeof whole.text, "%s/%s", folder, name), PATH_SIZE);
    return whole;
}

/* An asset's file is called by its name, which a snapshot refers to it by. */
static path asset_path(const char *folder, const ls_asset *asset)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%016llx.asset", (unsigned long long)ls_asset_get_name(asset).high);
    return path_in(folder, name);
}

static void store_asset(const char *folder, const ls_asset *asset)
{
    size_t size;
    const void *bytes = ls_asset_bytes(asset, &size);
    must(ls_file_replace(asset_path(folder, asset).text, bytes, size, NULL));
}

static void store_state(const char *folder, ls_world *world)
{
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    must(ls_file_replace(path_in(folder, "state.snapshot").text, bytes, size, NULL));
    free(bytes);
    must(ls_world_save_file(world, path_in(folder, "state.lsr").text, NULL));
}

/* The tour's replay has what the golden ones lack: a trace, metadata and a restore. */
START_TEST(store_this_releases_files)
{
    const char *folder = getenv("LOCKSTEP_STORE_FILES_IN");
    tour t = {0};
    must(tour_open(&t, NULL));
    for (int i = 0; i < TOUR_ASSETS; ++i) store_asset(folder, t.assets[i]);
    ls_asset *ring = new_solid_ring(1, 0.3f, 6, 4);
    store_asset(folder, ring);

    ls_world *world = new_world();
    ls_body_def marker = body_at(LS_BODY_STATIC, 0, 0, 0);
    marker.key = MARKER.key;
    marker.position = MARKER_POSITION;
    add_solid(world, marker, ls_shape_solid_mesh(ring));
    ls_recorder_def def = ls_recorder_default();
    def.trace = def.metadata_count = 1;
    def.metadata = &(ls_metadata){"level", "tour"};
    ls_recorder *recorder = NULL;
    ls_snapshot *saved = NULL;
    must(ls_recorder_open_file(world, path_in(folder, "tour.lsr").text, &def, &recorder));
    for (uint64_t step = 0; step < TOUR_STEPS; ++step) {
        if (step == SAVED_STEP) must(ls_world_save(world, &saved));
        tour_command(&t, world, step);
        must(tour_step(&t, world));
    }
    must(ls_world_restore(world, saved));
    must(ls_recorder_close(recorder));
    store_state(folder, world);
    ls_snapshot_destroy(saved);
    ls_world_destroy(world);
    ls_asset_release(ring);
    tour_close(&t);
}
END_TEST

static glob_t find(const char *folder, const char *pattern)
{
    glob_t found;
    ck_assert_msg(glob(path_in(folder, pattern).text, 0, NULL, &found) == 0, "%s has no %s", folder, pattern);
    return found;
}

/* The caller frees them. */
static void *read_whole(const char *name, size_t *size)
{
    ls_file *file = NULL;
    uint64_t length = 0;
    ck_assert_msg(ls_file_open(name, &file, &length, NULL) == LS_OK, "%s is missing", name);
    void *bytes = malloc(*size = (size_t)length);
    must(ls_file_read(file, 0, bytes, *size, NULL));
    must(ls_file_close(file, NULL));
    return bytes;
}

static uint32_t load_assets(const char *folder, ls_asset *assets[MOST_ASSETS])
{
    glob_t files = find(folder, "*.asset");
    const uint32_t count = (uint32_t)files.gl_pathc;
    uint32_t kinds = 0;
    ck_assert_uint_le(count, MOST_ASSETS);
    for (uint32_t i = 0; i < count; ++i) {
        size_t size;
        ls_error error;
        void *bytes = read_whole(files.gl_pathv[i], &size);
        if (ls_asset_load(bytes, size, NULL, &assets[i], &error) != LS_OK)
            ck_abort_msg("%s: %s", files.gl_pathv[i], error.message);
        free(bytes);
        ck_assert_msg(strcmp(asset_path(folder, assets[i]).text, files.gl_pathv[i]) == 0, "%s has another name now",
                      files.gl_pathv[i]);
        ls_asset_info info = {.size = sizeof info};
        must(ls_asset_get_info(assets[i], &info));
        kinds |= 1U << info.kind;
    }
    for (uint32_t kind = LS_ASSET_HULL; kind <= FIRST_RELEASES_KINDS; ++kind)
        ck_assert_msg(kinds >> kind & 1, "%s has no asset of kind %u", folder, kind);
    globfree(&files);
    return count;
}

static void expect_one_state(const char *folder)
{
    ls_asset *assets[MOST_ASSETS];
    const uint32_t count = load_assets(folder, assets);
    size_t size;
    void *bytes = read_whole(path_in(folder, "state.snapshot").text, &size);
    ls_world *sent = new_world(), *saved = new_world();
    if (ls_world_deserialize(sent, bytes, size, assets, count) != LS_OK)
        ck_abort_msg("%s/state.snapshot: %s", folder, ls_world_error(sent));
    if (ls_world_load_file(saved, path_in(folder, "state.lsr").text) != LS_OK)
        ck_abort_msg("%s", ls_world_error(saved));
    const ls_position at = state_of(sent, MARKER).position;
    ck_assert(ls_world_step_number(sent) == SAVED_STEP && memcmp(&at, &MARKER_POSITION, sizeof at) == 0);
    run_steps(sent, 2);
    run_steps(saved, 2);
    ck_assert_uint_eq(ls_world_hash(sent), ls_world_hash(saved));
    ls_world_destroy(sent);
    ls_world_destroy(saved);
    free(bytes);
    for (uint32_t i = 0; i < count; ++i) ls_asset_release(assets[i]);
}

START_TEST(each_releases_assets_snapshot_and_saved_state_load_and_step_alike)
{
    glob_t releases = find(RELEASES_FOLDER, "[0-9]*");
    for (size_t i = 0; i < releases.gl_pathc; ++i) expect_one_state(releases.gl_pathv[i]);
    globfree(&releases);
}
END_TEST

/* Under the physics revision that recorded it, the player also compares every hash and answer. */
static void play_through(const char *name)
{
    ls_replay *replay = NULL;
    ls_player *player = NULL;
    ls_error error;
    ls_result result = ls_replay_open_file(name, NULL, &replay, &error);
    ls_replay_set_seek_memory(replay, 0);
    if (result == LS_OK) result = ls_player_create(replay, NULL, &player, &error);
    while (result == LS_OK && !ls_player_done(player)) result = ls_player_step(player, &error);
    ck_assert_msg(result == LS_OK, "%s", error.message);
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_get_info(replay, &info));
    ck_assert_msg(info.complete && ls_world_step_number(ls_player_world(player)) == info.last_step, "%s stops short",
                  name);
    ls_player_destroy(player);
    ls_replay_close(replay);
}

START_TEST(each_releases_replays_play_to_their_end)
{
    glob_t replays = find(RELEASES_FOLDER, "[0-9]*/*.lsr");
    for (size_t i = 0; i < replays.gl_pathc; ++i) play_through(replays.gl_pathv[i]);
    globfree(&replays);
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("LOCKSTEP_STORE_FILES_IN")) {
        tcase_add_test(tests, store_this_releases_files);
        return;
    }
    tcase_add_test(tests, each_releases_assets_snapshot_and_saved_state_load_and_step_alike);
    tcase_add_test(tests, each_releases_replays_play_to_their_end);
}
