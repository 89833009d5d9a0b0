#include "replay/player.h"

#include "core/base/hash.h"
#include "core/world/definitions.h"
#include "core/world/observer.h"
#include "core/world/serialize.h"
#include "core/world/world.h"

#include <lockstep/stepping.h>

#include <inttypes.h>
#include <string.h>

ls_result ls_player_world_result(const ls_player *player, ls_result result, ls_error *error)
{
    return result == LS_OK ? LS_OK : LS_FAIL(error, result, "%s", ls_world_error(player->world));
}

static ls_result wrong_records(const ls_player *player, ls_error *error)
{
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: the records of state %" PRIu64 " do not give its number and hash",
                   player->timeline.now.state);
}

static ls_result read_image(ls_player *player, ls_span image, ls_error *error)
{
    LS_TRY(ls_shelf_stock(&player->shelf, image, error));
    const ls_result result = ls_world_read_image(player->world, image.bytes, image.size, player->shelf.needed.items,
                                                 player->shelf.needed.count);
    return ls_player_world_result(player, result, error);
}

ls_result ls_player_load(ls_player *player, ls_span image, bool approximate, ls_error *error)
{
    const ls_timeline *timeline = &player->timeline;
    LS_TRY(read_image(player, image, error));
    if (ls_world_step_number(player->world) != timeline->now.state ||
        (ls_replay_is_native(player->replay) && !approximate && ls_world_hash(player->world) != timeline->hash))
        return wrong_records(player, error);
    player->approximate = approximate;
    player->diverged = false;
    return LS_OK;
}

/* The timeline must know all the records. */
static ls_result load_records(ls_player *player, ls_error *error)
{
    return ls_player_load(player, ls_span_of(&player->timeline.records), false, error);
}

/* If the simulated world cannot hold them, as when it has them asleep among others, it stays as it is. */
static ls_result put_watched_bodies(ls_player *player, ls_error *error)
{
    ls_writer merged = {.allocator = &player->replay->allocator};
    LS_TRY(ls_state_of_world(player->world, &player->scratch, error));
    ls_state_overlay(ls_span_of(&player->scratch), ls_span_of(&player->timeline.records), "bodies", &merged);
    const ls_result result = merged.failed ? LS_ERROR_MEMORY : read_image(player, ls_span_of(&merged), NULL);
    ls_writer_free(&merged);
    return result == LS_ERROR_MEMORY ? LS_OUT_OF_MEMORY(error) : LS_OK;
}

static ls_result show_records(ls_player *player, ls_error *error)
{
    const ls_timeline *timeline = &player->timeline;
    if (timeline->knowledge >= LS_KNOWS_TRACED_RECORDS) return load_records(player, error);
    if (timeline->knowledge == LS_KNOWS_WATCHED_RECORDS && !ls_player_has_recorded_state(player))
        LS_TRY(put_watched_bodies(player, error));
    player->approximate = !ls_player_has_recorded_state(player);
    return LS_OK;
}

static uint64_t hash_of_records(const ls_header *header, ls_span state)
{
    uint64_t hash = 0;
    for (uint64_t number = 0; number < header->sections.count; ++number) {
        ls_portable_section section;
        ls_section_find(state, header->sections.items[number].layout.name, &section);
        for (ls_rows rows = ls_rows_of(&section); rows.left--; rows.at += rows.stride)
            hash += XXH3_64bits(rows.at, rows.stride) * (2 * number + 1);
    }
    return hash;
}

/* Records that do not give their own hash are damage. Only sound ones can show a divergence. */
static ls_result compare(ls_player *player, ls_error *error)
{
    const ls_timeline *timeline = &player->timeline;
    const ls_span recorded = ls_span_of(&timeline->records);
    const uint64_t hash = ls_world_hash(player->world);
    /* A GPU that fails gives 0, which is no divergence. */
    if (!hash) LS_TRY(ls_world_explain_unreadable_in(player->world, LS_FETCH_NOTHING, error));
    bool equal = hash == timeline->hash;
    if (timeline->knowledge >= LS_KNOWS_TRACED_RECORDS &&
        hash_of_records(&player->replay->header, recorded) != timeline->hash)
        return wrong_records(player, error);
    if (timeline->knowledge == LS_KNOWS_KEYFRAME) {
        LS_TRY(ls_shelf_stock(&player->shelf, recorded, error));
        LS_TRY(ls_state_of_world(player->world, &player->scratch, error));
        equal = equal && hash_of_records(&player->replay->header, ls_span_of(&player->scratch)) == hash;
    }
    player->approximate = player->diverged = !equal;
    if (equal) return LS_OK;
    if (hash == timeline->hash) return LS_FAIL(error, LS_ERROR_DIVERGED, "the state differs from the keyframe");
    return LS_FAIL(error, LS_ERROR_DIVERGED, "the state hash is %016" PRIx64 " here, %016" PRIx64 " in the file", hash,
                   timeline->hash);
}

static bool simulates(const ls_player *player)
{
    return ls_timeline_runs(&player->timeline) && !ls_player_skips_simulation(player);
}

/* All of a step that comes before the simulation. */
static ls_result prepare(ls_player *player, ls_error *error)
{
    if (player->diverged && !player->keeps_own_course && player->timeline.knowledge >= LS_KNOWS_TRACED_RECORDS)
        LS_TRY(load_records(player, error));
    player->diverged = player->answered_otherwise = false;
    if (!simulates(player)) return LS_OK;
    LS_TRY(ls_player_execute(player, error));
    if (!ls_replay_is_native(player->replay)) player->approximate = true;
    return LS_OK;
}

/* And all that comes after. */
static ls_result follow(ls_player *player, ls_error *error)
{
    ls_timeline *timeline = &player->timeline;
    const uint32_t kind = timeline->step.kind;
    if (kind == LS_STEP_RESTORE && ls_player_has_questions(player)) LS_TRY(ls_player_execute(player, error));
    LS_TRY(ls_timeline_advance(timeline, error));
    if (kind == LS_STEP_RESTORE) return load_records(player, error);
    if (kind != LS_STEP_HASHED) return LS_OK;
    if (ls_player_shows_records(player)) return show_records(player, error);
    return ls_replay_is_native(player->replay) ? compare(player, error) : LS_OK;
}

ls_world *ls_player_begin_step(ls_player *player, ls_result *so_far, ls_error *error)
{
    *so_far = prepare(player, error);
    if (*so_far != LS_OK || !simulates(player)) return NULL;
    if (!ls_world_is_mid_step(player->world)) return player->world;
    *so_far = ls_player_world_result(player, ls_world_solve(player->world), error);
    return NULL;
}

ls_result ls_player_end_step(ls_player *player, ls_result so_far, ls_error *error)
{
    const uint64_t step = player->timeline.now.state;
    const bool hashed = player->timeline.step.kind == LS_STEP_HASHED;
    ls_result result = so_far == LS_OK ? follow(player, error) : so_far;
    if (result == LS_OK) result = ls_player_check_answers(player, error);
    player->lost = result != LS_OK && result != LS_ERROR_DIVERGED;
    if (hashed && !player->lost) ls_player_offer_checkpoint(player);
    if (result != LS_OK) ls_error_prefix(error, "step %" PRIu64, step);
    return result;
}

ls_result ls_player_advance(ls_player *player, ls_error *error)
{
    ls_result so_far;
    if (ls_player_begin_step(player, &so_far, error))
        so_far = ls_player_world_result(player, ls_world_step(player->world), error);
    return ls_player_end_step(player, so_far, error);
}

void ls_player_def_init(ls_player_def *def, uint32_t size)
{
    const ls_player_def defaults = {.backend = LS_BACKEND_BEST, .thread_count = 1};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static ls_result start(ls_player *player, ls_error *error)
{
    const ls_replay *replay = player->replay;
    ls_world_def def = ls_world_default();
    def.backend = player->def.backend;
    def.thread_count = player->def.thread_count;
    def.jobs = player->def.jobs;
    def.gpu = player->def.gpu;
    def.gpu_block_size = player->def.gpu_block_size;
    def.allocator = replay->allocator;
    def.error = error;
    LS_TRY(ls_world_create(&def, &player->world));
    if (!LS_RESIZE(&replay->allocator, player->types, replay->header.commands.count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < player->types.count; ++i) player->types.items[i].mapping.layout = NULL;
    LS_TRY(ls_timeline_open(&player->timeline, replay, error));
    return ls_player_go_to(player, (ls_moment){0, ls_replay_first_state(replay)}, error);
}

ls_result ls_player_create(ls_replay *replay, const ls_player_def *def, ls_player **created, ls_error *error)
{
    if (created) *created = NULL;
    if (!replay || !created) return LS_FAIL(error, LS_ERROR_INVALID, "the replay or the place for the player is NULL");
    ls_player_def whole = ls_player_default();
    if (def) LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_player_def", error));
    if (whole.as_recorded > 1) return LS_FAIL(error, LS_ERROR_INVALID, "as_recorded must be 0 or 1");
    ls_player *player = ls_allocate_zeroed(&replay->allocator, 1, sizeof *player);
    if (!player) return ls_replay_named(replay, LS_OUT_OF_MEMORY(error), error);
    player->replay = replay;
    player->def = whole;
    player->shelf.replay = replay;
    player->scratch.allocator = &replay->allocator;
    const ls_result result = start(player, error);
    if (result == LS_OK)
        *created = player;
    else
        ls_player_destroy(player);
    return ls_replay_named(replay, result, error);
}

void ls_player_destroy(ls_player *player)
{
    if (!player) return;
    const ls_allocator *allocator = &player->replay->allocator;
    ls_world_destroy(player->world);
    ls_timeline_close(&player->timeline);
    ls_player_free_queries(player);
    ls_shelf_free(&player->shelf);
    LS_FREE(allocator, player->types);
    ls_writer_free(&player->scratch);
    ls_release(allocator, player, 1, sizeof *player);
}

ls_world *ls_player_world(ls_player *player)
{
    return player->world;
}

bool ls_player_approximate(const ls_player *player)
{
    return player->approximate || player->lost;
}

bool ls_player_done(const ls_player *player)
{
    return player->lost || player->timeline.step.kind == LS_STEP_END;
}

ls_result ls_player_step(ls_player *player, ls_error *error)
{
    if (ls_player_done(player))
        return LS_FAIL(error, LS_ERROR_INVALID, "%s: %s", player->replay->name,
                       player->lost ? "the player must seek after an error" : "there are no more steps");
    player->asks = true;
    const ls_result result = ls_player_advance(player, error);
    player->asks = false;
    return ls_replay_named(player->replay, result, error);
}

static ls_result load_final_state(ls_world *world, ls_player *player, ls_error *error)
{
    LS_TRY(ls_player_seek(player, ls_replay_last_state(player->replay), error));
    if (player->approximate)
        return LS_FAIL(error, LS_ERROR_REVISION, "%s: its steps were recorded under another physics revision",
                       player->replay->name);
    LS_TRY(ls_state_of_world(player->world, &player->scratch, error));
    const ls_span state = ls_span_of(&player->scratch);
    LS_TRY(ls_shelf_stock(&player->shelf, state, error));
    return ls_world_read_image(world, state.bytes, state.size, player->shelf.needed.items, player->shelf.needed.count);
}

ls_result ls_world_load_file(ls_world *world, const char *path)
{
    if (!world) return LS_ERROR_INVALID;
    ls_error *error = ls_world_error_slot(world);
    ls_replay *replay = NULL;
    ls_player *player = NULL;
    ls_result result = ls_replay_open_file(path, ls_world_allocator(world), &replay, error);
    if (result == LS_OK) result = ls_replay_check_whole(replay, error);
    if (result == LS_OK) result = ls_player_create(replay, NULL, &player, error);
    if (player) result = load_final_state(world, player, error);
    ls_player_destroy(player);
    ls_replay_close(replay);
    return result;
}
