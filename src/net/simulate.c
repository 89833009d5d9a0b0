#include "core/base/hash.h"
#include "net/game_state.h"
#include "net/match.h"
#include "net/recording.h"
#include "net/step.h"

static ls_saved_state *slot_of(const ls_match *match, uint64_t state)
{
    return &match->simulation.ring.items[state % match->simulation.ring.count];
}

const ls_saved_state *ls_saved(const ls_match *match, uint64_t state)
{
    const ls_saved_state *slot = slot_of(match, state);
    return state >= match->simulation.origin && state <= match->present && slot->number == state ? slot : NULL;
}

bool ls_chain_of(const ls_match *match, uint64_t state, uint32_t *chain)
{
    const ls_u32_array *chains = &match->simulation.chains;
    if (state < match->simulation.origin || state > match->final || match->final - state >= chains->count) return false;
    *chain = chains->items[state % chains->count];
    return true;
}

static uint64_t digest(const ls_match *match, const ls_saved_state *state, uint64_t seed)
{
    unsigned char bytes[8 * (1 + LS_MAX_GAME_STATES)];
    const uint32_t size = 8 * (1 + match->def.state_count);
    for (uint32_t i = 0; i < size; ++i)
        bytes[i] = (unsigned char)((i < 8 ? state->world_hash : state->game_hashes[i / 8 - 1]) >> i % 8 * 8);
    return XXH3_64bits_withSeed(bytes, size, seed);
}

static void keep_spare(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    match->present = simulation->spare.number;
    ls_saved_state *slot = slot_of(match, match->present);
    const ls_saved_state old = *slot;
    *slot = simulation->spare;
    simulation->spare = old;
    simulation->reached = later(simulation->reached, match->present);
    simulation->stale = false;
}

ls_result ls_simulation_restart(ls_match *match, const ls_inputs *last, uint32_t chain)
{
    ls_simulation *simulation = &match->simulation;
    LS_TRY(ls_game_save(match, &simulation->spare.game, simulation->spare.game_hashes));
    LS_TRY(ls_save_world_into_spare(match));
    ls_held_empty(&simulation->spare.commands);
    simulation->spare.inputs = *last;
    keep_spare(match);
    match->final = simulation->origin = simulation->reached = match->present;
    simulation->testing_upto = 0;
    simulation->chains.items[match->final % simulation->chains.count] = chain;
    return LS_OK;
}

ls_result ls_simulation_start(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    simulation->spare = (ls_saved_state){
        .number = UINT64_MAX, .game.allocator = &match->allocator, .commands.bytes.allocator = &match->allocator};
    if (!LS_RESIZE(&match->allocator, simulation->chains, match->def.history_steps) ||
        !LS_RESIZE(&match->allocator, simulation->ring, match->def.kept_states))
        return LS_OUT_OF_MEMORY(&match->error);
    for (uint32_t i = 0; i < simulation->ring.count; ++i) simulation->ring.items[i] = simulation->spare;
    ls_step_observe(match);
    return ls_simulation_restart(match, &(ls_inputs){0}, 0);
}

static void free_state(ls_saved_state *state)
{
    ls_snapshot_destroy(state->world);
    ls_writer_free(&state->game);
    ls_held_free(&state->commands);
}

void ls_simulation_free(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    if (simulation->observer.command) ls_world_remove_observer(match->world, &simulation->observer);
    for (uint32_t i = 0; i < simulation->ring.count; ++i) free_state(&simulation->ring.items[i]);
    free_state(&simulation->spare);
    LS_FREE(&match->allocator, simulation->ring);
    LS_FREE(&match->allocator, simulation->chains);
}

void ls_go_back(ls_match *match, uint64_t state)
{
    match->present = state;
    match->simulation.stale = true;
    ls_events_undo(match, state);
}

/* A player whose input has not come is taken to repeat the last. */
static void guess(const ls_match *match, uint64_t step, ls_inputs *inputs)
{
    const ls_frame *frame = ls_frame_find(&match->frames, step);
    const ls_inputs *last = &slot_of(match, step)->inputs;
    memset(inputs, 0, sizeof *inputs);
    inputs->players = frame && frame->sealed ? frame->players : ls_roster_players_in(&match->roster, step);
    LS_EACH_SEAT (seat, inputs->players) {
        const bool known = frame && has_seat(frame->known, seat);
        memcpy(inputs->words[seat],
               known ? ls_frame_input(&match->frames, step, seat) : (const void *)last->words[seat],
               match->def.input_size);
    }
}

static void undo_wrong_guesses(ls_match *match)
{
    for (uint64_t step = match->final; step < match->present; ++step) {
        ls_inputs better;
        guess(match, step, &better);
        const ls_inputs *used = &slot_of(match, step + 1)->inputs;
        if (better.players == used->players && memcmp(better.words, used->words, sizeof better.words) == 0) continue;
        const uint64_t depth = match->present - step;
        ++match->counts.rollbacks;
        match->counts.steps_run_again += depth;
        match->counts.deepest_rollback = (uint32_t)later(match->counts.deepest_rollback, depth);
        ls_go_back(match, step);
    }
}

static void announce_changes(ls_match *match, uint64_t step, uint32_t before, uint32_t after)
{
    LS_EACH_SEAT (seat, before & ~after)
        ls_notify(match, LS_NOTICE_LEFT, seat, 0, step, "step %" PRIu64 ": seat %u has left", step, seat);
    LS_EACH_SEAT (seat, after & ~before)
        ls_notify(match, LS_NOTICE_JOINED, seat, 0, step, "step %" PRIu64 ": seat %u has joined", step, seat);
}

/* The self-test needs the last few states to stay open to a rollback. */
static void finalize(ls_match *match, uint64_t left_open)
{
    ls_u32_array *chains = &match->simulation.chains;
    while (match->final < match->confirmed && match->final + left_open < match->present) {
        const uint64_t step = match->final++;
        const ls_saved_state *state = slot_of(match, match->final);
        const uint32_t chain = (uint32_t)digest(match, state, chains->items[step % chains->count]);
        chains->items[match->final % chains->count] = chain;
        if (step >= match->events.told_upto)
            announce_changes(match, step, slot_of(match, step)->inputs.players, state->inputs.players);
        const ls_frame *frame = ls_frame_find(&match->frames, step);
        if (frame && frame->has_chain) ls_compare_claim(match, match_leader(match), match->final, frame->chain);
    }
}

static ls_result restore(ls_match *match)
{
    if (!match->simulation.stale) return LS_OK;
    const ls_saved_state *state = slot_of(match, match->present);
    LS_TRY(ls_from_world(match, match->world, ls_world_restore(match->world, state->world)));
    LS_TRY(ls_game_load(match, ls_span_of(&state->game)));
    match->simulation.stale = false;
    return LS_OK;
}

static ls_result check_against_first_run(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    const ls_saved_state *before = slot_of(match, match->present), *first = slot_of(match, match->present + 1);
    if (match->present >= simulation->testing_upto || digest(match, first, 0) == digest(match, &simulation->spare, 0))
        return LS_OK;
    simulation->testing_upto = 0;
    ls_writer runs[2] = {{.allocator = &match->allocator}, {.allocator = &match->allocator}};
    ls_result result = ls_evidence_pack(match, before, first, &runs[0]);
    if (result == LS_OK) result = ls_evidence_pack(match, before, &simulation->spare, &runs[1]);
    const ls_span cargo[2] = {ls_span_of(&runs[0]), ls_span_of(&runs[1])};
    if (result == LS_OK) result = ls_report_desync(match, match->def.seat, match->present, cargo, "");
    simulation->self_test_failed = result == LS_OK;
    for (int i = 0; i < 2; ++i) ls_writer_free(&runs[i]);
    return result;
}

static ls_result run_until(ls_match *match, uint64_t goal)
{
    LS_TRY(restore(match));
    finalize(match, match->def.self_test_steps);
    while (match->present < goal && match->present + 1 - match->final < match->def.kept_states) {
        guess(match, match->present, &match->simulation.spare.inputs);
        ls_result result = ls_step_into_spare(match);
        if (result == LS_OK) result = check_against_first_run(match);
        if (result != LS_OK) {
            ls_error_prefix(&match->error, "step %" PRIu64, match->present);
            ls_go_back(match, match->present);
            return result;
        }
        keep_spare(match);
        finalize(match, match->def.self_test_steps);
    }
    return LS_OK;
}

static ls_result test_self(ls_match *match)
{
    const uint64_t present = match->present;
    match->simulation.testing_upto = present;
    ls_go_back(match, present - earlier(present - match->final, match->def.self_test_steps));
    const ls_result result = run_until(match, present);
    match->simulation.testing_upto = 0;
    return result;
}

ls_result ls_simulate(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    if (!match_is_running(match)) return restore(match);
    match->has_run = true;
    if (match->recording_due) {
        LS_TRY(restore(match));
        ls_recording_open(match);
        match->recording_due = false;
    }
    if (match->present > match->stop_at) ls_go_back(match, later(match->stop_at, match->final));
    undo_wrong_guesses(match);
    const uint64_t goal = earlier(earlier(match->tick, match->stop_at), simulation->reached + match->def.max_steps);
    for (uint64_t next = simulation->reached + 1; match->def.self_test_steps && next <= goal; ++next) {
        LS_TRY(run_until(match, next));
        if (!simulation->self_test_failed) LS_TRY(test_self(match));
    }
    LS_TRY(run_until(match, goal));
    /* Those whom this peer waits for may be waiting for a state that the self-test holds open. */
    if (match->present >= match->stop_at || match->counts.waiting_for) finalize(match, 0);
    ls_recording_confirm(match);
    return LS_OK;
}
