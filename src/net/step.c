#include "net/step.h"

#include "core/world/world.h"
#include "net/game_state.h"
#include "net/match.h"
#include "net/recording.h"

#include <lockstep/stepping.h>

ls_result ls_from_world(ls_match *match, const ls_world *world, ls_result result)
{
    return result == LS_OK ? LS_OK : LS_FAIL(&match->error, result, "%s", ls_world_error(world));
}

static void note(ls_observer *observer, ls_recorder_event event)
{
    ls_simulation *simulation = (void *)((unsigned char *)observer - offsetof(ls_simulation, observer));
    if (simulation->stepping && !ls_held_push(&simulation->spare.commands, &event, 0))
        simulation->lost_a_command = true;
}

static void on_command(ls_observer *observer, const ls_command *command)
{
    const ls_layout *layout = ls_command_layout(command->type);
    uint64_t portable[LS_COUNT_OF(command->fields)];
    ls_record_swap(layout, command->fields, portable);
    if (command->asset) note(observer, (ls_recorder_event){.kind = LS_KIND_ASSET, .asset = command->asset});
    const ls_span bytes = {(const unsigned char *)portable, layout->size};
    note(observer, (ls_recorder_event){.kind = LS_KIND_COMMAND, .detail = command->type, .bytes = bytes});
}

static void before_step(ls_observer *observer)
{
    note(observer, (ls_recorder_event){.kind = LS_KIND_STEP});
}

static void after_step(ls_observer *observer, ls_result result)
{
    (void)observer;
    (void)result;
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

void ls_step_observe(ls_match *match)
{
    match->simulation.observer = (ls_observer){.command = on_command,
                                               .before_step = before_step,
                                               .after_step = after_step,
                                               .restored = ignore,
                                               .destroyed = ignore};
    ls_world_add_observer(match->world, &match->simulation.observer);
}

ls_result ls_save_world_into_spare(ls_match *match)
{
    ls_saved_state *spare = &match->simulation.spare;
    spare->number = ls_world_step_number(match->world);
    spare->world_hash = ls_world_hash(match->world);
    return ls_from_world(match, match->world, ls_world_save(match->world, &spare->world));
}

static ls_result from_game(ls_match *match, const char *name, ls_world_phase phase, ls_result result)
{
    if (result != LS_OK)
        return LS_FAIL(&match->error, result, "the game's %s function failed: %s", name, ls_result_text(result));
    if (match->world->phase == phase && ls_world_step_number(match->world) == match->present) return LS_OK;
    return LS_FAIL(&match->error, LS_ERROR_INVALID, "the game's %s function must leave stepping to the match", name);
}

static ls_result run(ls_match *match, const ls_match_step *step)
{
    const ls_match_def *def = &match->def;
    ls_saved_state *spare = &match->simulation.spare;
    ls_world *world = match->world;
    LS_TRY(from_game(match, "step", LS_BETWEEN_STEPS, def->step(def->context, world, step)));
    LS_TRY(ls_game_save(match, &spare->game, spare->game_hashes));
    ls_recording_add_notes(match, spare);
    if (!def->edit_contacts) return ls_from_world(match, world, ls_world_step(world));
    LS_TRY(ls_from_world(match, world, ls_world_collide(world)));
    LS_TRY(from_game(match, "edit_contacts", LS_COLLIDED, def->edit_contacts(def->context, world, step)));
    return ls_from_world(match, world, ls_world_solve(world));
}

ls_result ls_step_into_spare(ls_match *match)
{
    ls_simulation *simulation = &match->simulation;
    const ls_inputs *inputs = &simulation->spare.inputs;
    const uint32_t before = ls_saved(match, match->present)->inputs.players;
    ls_match_step step = {.match = match,
                          .number = match->present,
                          .players = inputs->players,
                          .joined = inputs->players & ~before,
                          .left = before & ~inputs->players,
                          .input_size = match->def.input_size};
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) step.inputs[seat] = inputs->words[seat];

    ls_held_empty(&simulation->spare.commands);
    simulation->lost_a_command = match->events.lost_one = false;
    simulation->stepping = true;
    const ls_result result = run(match, &step);
    simulation->stepping = false;
    LS_TRY(result);
    ls_events_collect(match);
    if (simulation->lost_a_command || match->events.lost_one) return LS_OUT_OF_MEMORY(&match->error);
    return ls_save_world_into_spare(match);
}
