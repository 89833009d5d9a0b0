/* A confirmed state, packed for another peer and loaded from one: for a join, a reconnection or a resync. */
#include "net/game_state.h"
#include "net/match.h"
#include "net/recording.h"
#include "net/step.h"

static ls_result pack_world(ls_match *match, ls_world *world, ls_asset_list *assets, ls_writer *cargo)
{
    if (!ls_assets_add_those_of(assets, &match->allocator, world)) return LS_OUT_OF_MEMORY(&match->error);
    const size_t size = ls_world_serialized_size(world);
    ls_write_uint(cargo, size, 4);
    void *room = ls_write_space(cargo, size);
    if (!room) return LS_OUT_OF_MEMORY(&match->error);
    LS_TRY(ls_from_world(match, world, ls_world_serialize(world, room, size)));
    for (uint32_t i = 0; i < assets->count; ++i) {
        if (ls_asset_set_find(&match->assets, ls_asset_get_name(assets->items[i]))) continue;
        ls_span asset;
        asset.bytes = ls_asset_bytes(assets->items[i], &asset.size);
        ls_write_part(cargo, asset);
    }
    return cargo->failed ? LS_OUT_OF_MEMORY(&match->error) : LS_OK;
}

ls_result ls_state_pack(ls_match *match, ls_writer *cargo)
{
    const ls_saved_state *state = ls_saved(match, match->final);
    uint32_t chain = 0;
    ls_chain_of(match, match->final, &chain);
    ls_write_uint(cargo, match->final, 8);
    ls_write_uint(cargo, chain, 4);
    ls_write_uint(cargo, state->inputs.players, 2);
    LS_EACH_SEAT (seat, state->inputs.players) ls_write_bytes(cargo, state->inputs.words[seat], match->def.input_size);
    ls_write_part(cargo, ls_span_of(&state->game));

    ls_world *world = NULL;
    ls_asset_list assets = {0};
    ls_result result = ls_view_state(match, state, &world);
    if (result == LS_OK) result = pack_world(match, world, &assets, cargo);
    ls_assets_free(&assets, &match->allocator);
    ls_world_destroy(world);
    return result;
}

static ls_result gather_assets(ls_match *match, ls_reader *reader, ls_asset_list *assets)
{
    for (uint32_t i = 0; i < match->assets.count; ++i)
        if (!ls_assets_add(assets, &match->allocator, match->assets.items[i].asset))
            return LS_OUT_OF_MEMORY(&match->error);
    while (reader->left && !reader->failed) {
        const ls_span part = ls_read_part(reader);
        if (!part.size) return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "an asset in it is cut short");
        ls_asset *asset = NULL;
        LS_TRY(ls_asset_load(part.bytes, part.size, &match->allocator, &asset, &match->error));
        const bool added = ls_assets_add(assets, &match->allocator, asset);
        ls_asset_release(asset);
        if (!added) return LS_OUT_OF_MEMORY(&match->error);
    }
    return LS_OK;
}

/* A player keeps its place in the roster, so it must have the frames that lead on from the state. */
static bool can_go_on_from(const ls_match *match, uint64_t state)
{
    if (match->stage != LS_VOTING) return true;
    for (uint64_t step = state; step < match->confirmed; ++step) {
        const ls_frame *frame = ls_frame_find(&match->frames, step);
        if (!frame || !frame->sealed) return false;
    }
    return state <= later(ls_own_vote(match), match->confirmed);
}

static void go_on_from_loaded(ls_match *match)
{
    if (match->stage != LS_VOTING) {
        ls_frames_clear(&match->frames);
        match->stage = LS_FOLLOWING;
        match->confirmed = match->tick = match->final;
        const uint64_t mixed = (match->callers_now + match->final + match->ticket) * UINT64_C(0x9e3779b97f4a7c15);
        match->ticket = (uint32_t)(mixed >> 32) | 1;
    }
    match->confirmed = later(match->confirmed, match->final);
    match->tick = later(match->tick, match->final);
    match->needs_state = false;
    ++match->lineage;
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) {
        ls_comparison *comparison = &match->links[seat].comparison;
        const bool unproven = match->stage == LS_VOTING && seat != match->fetches[LS_CARGO_STATE].from;
        *comparison = (ls_comparison){.agreed = match->confirmed, .lineage = comparison->lineage, .unproven = unproven};
    }
    for (ls_cargo_kind kind = 0; kind < LS_CARGO_KINDS; ++kind) match->offers[kind].serial = 0;
}

/* Loading the state now would skip the events of the steps before it. */
static bool is_on_its_way_to(const ls_match *match, uint64_t state)
{
    return state > match->final && match_is_running(match) && !match->needs_state;
}

static void tell_of_skipped_steps(ls_match *match, uint32_t source)
{
    const uint64_t first = match->events.told_upto;
    if (!match->has_run || match->final <= first) return;
    ls_notify(match, LS_NOTICE_SKIPPED, source, (uint32_t)earlier(match->final - first, UINT32_MAX), first,
              "steps %" PRIu64 " to %" PRIu64 " were not run here", first, match->final - 1);
}

static ls_result load(ls_match *match, ls_fetch *fetch, ls_span cargo, ls_asset_list *assets)
{
    ls_reader reader = ls_reader_of(cargo.bytes, cargo.size);
    const uint64_t state = ls_take_step(&reader);
    const uint32_t chain = ls_take(&reader, 4);
    ls_inputs last = {.players = ls_take(&reader, 2)};
    LS_EACH_SEAT (seat, last.players) {
        const void *input = ls_read_bytes(&reader, match->def.input_size);
        if (input) memcpy(last.words[seat], input, match->def.input_size);
    }
    const ls_span game = ls_read_part(&reader), world = ls_read_part(&reader);
    if (reader.failed) return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "it is cut short");
    if (!can_go_on_from(match, state))
        return LS_FAIL(&match->error, LS_ERROR_LIMIT, "this peer lacks the inputs to go on from state %" PRIu64, state);
    if (is_on_its_way_to(match, state)) {
        fetch->held_until = state;
        return LS_OK;
    }
    LS_TRY(gather_assets(match, &reader, assets));

    /* From here a failure leaves the world and the game to be restored. */
    ls_recording_close(match);
    match->recording_due = true;
    ls_go_back(match, match->final);
    LS_TRY(ls_game_load(match, game));
    LS_TRY(ls_from_world(match, match->world,
                         ls_world_deserialize(match->world, world.bytes, world.size, assets->items, assets->count)));
    if (ls_world_step_number(match->world) != state)
        return LS_FAIL(&match->error, LS_ERROR_DAMAGED, "its world is not at the state that it names");
    LS_TRY(ls_simulation_restart(match, &last, chain));
    go_on_from_loaded(match);
    tell_of_skipped_steps(match, fetch->from);
    return LS_OK;
}

static ls_result unpack_and_load(ls_match *match, ls_fetch *fetch)
{
    ls_writer cargo = {.allocator = &match->allocator};
    ls_asset_list assets = {0};
    ls_result result = ls_cargo_unpack(match, (ls_span){fetch->packed.items, fetch->packed.count}, &cargo);
    if (result == LS_OK) result = load(match, fetch, ls_span_of(&cargo), &assets);
    ls_assets_free(&assets, &match->allocator);
    ls_writer_free(&cargo);
    return result;
}

void ls_join_again(ls_match *match)
{
    match->stage = LS_JOINING;
    match->served_at = match->now;
    match->roster = (ls_roster){0};
    match->source = LS_NO_SEAT;
    match->cut_off = match->needs_state = false;
    ls_go_back(match, match->final);
    ls_fetch_stop(match, LS_CARGO_STATE);
    for (uint32_t seat = 0; seat < LS_MAX_SEATS; ++seat) match->links[seat].greeting.answered_at = 0;
}

static void give_up_if_unserved(ls_match *match)
{
    if (match->stage == LS_GATHERING || match_is_ready(match)) match->served_at = match->now;
    const uint32_t limit = match->def.join_timeout_ms;
    if (match->stage >= LS_LEAVING || !limit || since(match, match->served_at) < limit * LS_MILLISECOND) return;
    ls_notify(match, LS_NOTICE_JOIN_FAILED, match->def.seat, 0, match->final,
              "no leader has sent a state or steps for %u ms, so the match ends here", limit);
    ls_start_leaving(match);
}

ls_result ls_join_tend(ls_match *match)
{
    give_up_if_unserved(match);
    ls_fetch *fetch = &match->fetches[LS_CARGO_STATE];
    const uint32_t leader = match_leader(match);
    if (match->stage >= LS_LEAVING) return LS_OK;
    if (match->stage == LS_JOINING) ls_recording_close(match);
    const bool needed = match->stage == LS_JOINING || match->needs_state;
    if (needed && leader != LS_NO_SEAT && (fetch->active ? fetch->from != leader : match->now >= match->retry_at))
        ls_fetch_start(match, LS_CARGO_STATE, leader, match->needs_state ? match->confirmed + 1 : 0);
    LS_TRY(ls_fetch_tend(match, LS_CARGO_STATE));

    /* An open inquiry needs the states that a load would throw away. */
    if (ls_fetch_is_whole(fetch) && !match->inquiry.open && !is_on_its_way_to(match, fetch->held_until)) {
        const ls_result result = unpack_and_load(match, fetch);
        if (result == LS_ERROR_MEMORY) return result;
        if (result != LS_OK) fetch->failure = match->error;
        if (result == LS_OK && !is_on_its_way_to(match, fetch->held_until)) {
            ls_notify(match, LS_NOTICE_STATE_LOADED, fetch->from, 0, match->final,
                      "state %" PRIu64 " has been loaded from seat %u", match->final, fetch->from);
            ls_fetch_stop(match, LS_CARGO_STATE);
        }
    }
    if (fetch->failure.code == LS_OK) return LS_OK;
    ls_notify(match, LS_NOTICE_STATE_FAILED, fetch->from, (uint32_t)fetch->failure.code, match->final,
              "the state of seat %u was not loaded: %s", fetch->from, fetch->failure.message);
    ls_fetch_stop(match, LS_CARGO_STATE);
    match->retry_at = match->now + LS_SECOND;
    return LS_OK;
}
