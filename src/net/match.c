/* Making and freeing a match. */
#include "net/match.h"

#include "core/world/definitions.h"
#include "core/world/world.h"
#include "net/recording.h"

enum { KIB = 1 << 10, MIB = 1 << 20, MOST_DELAY = 64, SPARE_STATES = 8, MOST_KEPT = 256 };

void ls_match_def_init(ls_match_def *def, uint32_t size)
{
    const ls_match_def defaults = {.founders = 1,
                                   .input_size = 8,
                                   .input_delay = 2,
                                   .rollback_window = 8,
                                   .max_steps = 8,
                                   .timeout_ms = 3000,
                                   .kept_states = 96,
                                   .history_steps = 4096,
                                   .transfer_rate = 512 * KIB,
                                   .max_state_size = 64 * MIB,
                                   .event_types = ~(UINT32_C(1) << LS_EVENT_MOVE),
                                   .event_drift = 4,
                                   .join_timeout_ms = 30000};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static ls_result check_range(const char *name, uint32_t value, uint32_t least, uint32_t most, ls_error *error)
{
    if (value >= least && value <= most) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is %u, and must be from %u to %u", name, value, least, most);
}

static ls_result check_numbers(const ls_match_def *def, ls_error *error)
{
#define CHECK(field, least, most) LS_TRY(check_range(#field, def->field, least, most, error))
    CHECK(seat, 0, LS_MAX_SEATS - 1);
    CHECK(founders, 0, LS_ALL_PLAYERS);
    CHECK(input_size, 1, LS_MAX_INPUT_BYTES);
    CHECK(state_count, 0, LS_MAX_GAME_STATES);
    CHECK(input_delay, 0, MOST_DELAY);
    CHECK(rollback_window, 0, MOST_DELAY);
    CHECK(self_test_steps, 0, MOST_DELAY);
    CHECK(max_steps, 1, 256);
    CHECK(timeout_ms, 100, 600000);
    CHECK(kept_states, def->input_delay + def->rollback_window + def->self_test_steps + SPARE_STATES, MOST_KEPT);
    CHECK(history_steps, 1024, 16384);
    CHECK(transfer_rate, 16 * KIB, 2 * MIB);
    CHECK(max_state_size, KIB, 1024 * MIB);
    CHECK(event_drift, 0, MOST_DELAY);
    if (def->join_timeout_ms) CHECK(join_timeout_ms, 100, 3600000);
#undef CHECK
    return LS_OK;
}

static ls_result check_state(const ls_match_def *def, uint32_t index, ls_error *error)
{
    const ls_game_state *state = &def->states[index];
    if (!state->name || !*state->name || strlen(state->name) > LS_MAX_NAME_BYTES)
        return LS_FAIL(error, LS_ERROR_INVALID, "states[%u] needs a name of 1 to %d bytes", index, LS_MAX_NAME_BYTES);
    LS_CHECK_RESERVED(state->reserved, "ls_game_state", error);
    if (!state->save != !state->load || (!state->save && !state->memory))
        return LS_FAIL(error, LS_ERROR_INVALID, "states[%u] needs memory, or else both save and load", index);
    if (!state->size || state->size > def->max_state_size)
        return LS_FAIL(error, LS_ERROR_INVALID, "states[%u] needs a size from 1 to max_state_size", index);
    for (uint32_t i = 0; i < index; ++i)
        if (strcmp(def->states[i].name, state->name) == 0)
            return LS_FAIL(error, LS_ERROR_INVALID, "states[%u] has the name of states[%u]", index, i);
    return LS_OK;
}

static ls_result check_def(const ls_match_def *def, ls_error *error)
{
    LS_TRY(check_numbers(def, error));
    if (!def->step) return LS_FAIL(error, LS_ERROR_INVALID, "the step function is NULL");
    if (!def->read_input && def->seat < LS_MAX_PLAYERS)
        return LS_FAIL(error, LS_ERROR_INVALID, "a player needs a read_input function");
    if (def->state_count && !def->states) return LS_FAIL(error, LS_ERROR_INVALID, "states is NULL");
    for (uint32_t i = 0; i < def->state_count; ++i) LS_TRY(check_state(def, i, error));
    for (uint32_t i = 0; i < def->asset_count; ++i)
        if (!def->assets || !def->assets[i]) return LS_FAIL(error, LS_ERROR_INVALID, "assets[%u] is NULL", i);
    return LS_OK;
}

static ls_result set_up(ls_match *match)
{
    ls_match_def *def = &match->def;
    for (uint32_t i = 0; i < def->state_count; ++i) {
        match->states[i] = def->states[i];
        match->states[i].name = memcpy(match->state_names[i], def->states[i].name, strlen(def->states[i].name) + 1);
    }
    const bool has_memory = ls_shared_assets_gather(match, def->assets, def->asset_count);
    def->states = NULL;
    def->assets = NULL;
    if (!has_memory || !ls_frames_reserve(&match->frames, &match->allocator, def->history_steps, def->input_size))
        return LS_OUT_OF_MEMORY(&match->error);
    LS_TRY(ls_simulation_start(match));
    ls_fingerprint_take(match);

    match->rate = read_settings(&match->world->state)->tuning.rate;
    match->stage = has_seat(def->founders, def->seat) ? LS_GATHERING : LS_JOINING;
    match->tick = match->confirmed = match->final;
    match->stop_at = LS_LAST_STEP;
    match->open_seats = UINT32_MAX;
    match->source = LS_NO_SEAT;
    /* So that a time of 0 is long ago. */
    match->now = match->served_at = 10000 * LS_SECOND;
    return LS_OK;
}

ls_result ls_match_create(ls_world *world, const ls_match_def *def, ls_match **match, ls_error *error)
{
    if (match) *match = NULL;
    if (!world || !match) return LS_FAIL(error, LS_ERROR_INVALID, "the world or the place for the match is NULL");
    ls_match_def whole = ls_match_default();
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_match_def", error));
    LS_TRY(check_def(&whole, error));
    const ls_result usable = ls_world_check_usable(world);
    if (usable != LS_OK) return LS_FAIL(error, usable, "%s", ls_world_error(world));
    ls_match *made = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof *made);
    if (!made) return LS_OUT_OF_MEMORY(error);
    made->def = whole;
    made->world = world;
    made->allocator = ls_allocator_or_default(ls_world_allocator(world));
    const ls_result result = set_up(made);
    if (result == LS_OK) {
        *match = made;
        return LS_OK;
    }
    ls_error_write(error, result, "%s", made->error.message);
    ls_match_destroy(made);
    return result;
}

void ls_match_destroy(ls_match *match)
{
    if (!match) return;
    const ls_allocator allocator = match->allocator;
    ls_recording_close(match);
    ls_simulation_free(match);
    ls_events_free(match);
    ls_frames_free(&match->frames, &allocator);
    ls_shared_assets_free(match);
    for (ls_cargo_kind kind = 0; kind < LS_CARGO_KINDS; ++kind) {
        ls_fetch_stop(match, kind);
        ls_writer_free(&match->offers[kind].packed);
    }
    ls_writer_free(&match->inquiry.own.packed);
    ls_writer_free(&match->inquiry.report);
    ls_release(&allocator, match, 1, sizeof *match);
}

ls_result ls_match_set_input_delay(ls_match *match, uint32_t steps)
{
    LS_TRY(ls_match_check_idle(match));
    ls_match_def changed = match->def;
    changed.input_delay = steps;
    LS_TRY(check_numbers(&changed, &match->error));
    match->def.input_delay = steps;
    return LS_OK;
}
