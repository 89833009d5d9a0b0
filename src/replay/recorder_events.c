#include "replay/recorder.h"

#include "core/world/world.h"
#include "replay/recorded_query.h"

static bool running(const ls_recorder *recorder)
{
    return recorder->error.code == LS_OK;
}

static void run_out_of_memory(ls_recorder *recorder)
{
    ls_error_write(&recorder->error, LS_ERROR_MEMORY, "out of memory");
}

void ls_recorder_deliver(ls_recorder *recorder)
{
    if (running(recorder))
        ls_destination_take(&recorder->destination, &recorder->encoder.output.compressed, &recorder->error);
}

void ls_recorder_release(ls_recorder *recorder, uint32_t count)
{
    for (uint32_t i = 0; i < count && running(recorder); ++i) {
        const ls_recorder_event event = ls_held_get(&recorder->held, i);
        if (event.kind != LS_KIND_STAMP) ls_encoder_add(&recorder->encoder, &event, &recorder->error);
    }
    ls_held_drop_first(&recorder->held, count);
    ls_recorder_deliver(recorder);
}

static void add(ls_recorder *recorder, ls_recorder_event event)
{
    if (!running(recorder)) return;
    if (recorder->flight.steps) {
        ls_flight_push(&recorder->flight, &recorder->held, &event, ls_world_stamp(recorder->world), &recorder->error);
    } else if (recorder->holds) {
        if (!ls_held_push(&recorder->held, &event, ls_world_stamp(recorder->world))) run_out_of_memory(recorder);
    } else if (event.kind != LS_KIND_STAMP) {
        ls_encoder_add(&recorder->encoder, &event, &recorder->error);
        ls_recorder_deliver(recorder);
    }
}

void ls_recorder_add_to_step(ls_recorder *recorder, ls_recorder_event event)
{
    event.state = ls_world_step_number(recorder->world) + 1;
    add(recorder, event);
}

static bool serialize(ls_recorder *recorder)
{
    return running(recorder) && ls_state_of_world(recorder->world, &recorder->state, &recorder->error) == LS_OK;
}

static void add_keyframe(ls_recorder *recorder, uint32_t reason)
{
    ls_world *world = recorder->world;
    if (!serialize(recorder)) return;
    const uint64_t state = ls_world_step_number(world);
    const uint32_t count = ls_world_assets(world, NULL, 0);
    /* NOLINTBEGIN(bugprone-sizeof-expression): the array holds pointers */
    LS_ARRAY(ls_asset *) assets = {0};
    if (LS_RESIZE(&recorder->allocator, assets, count))
        ls_world_assets(world, assets.items, count);
    else
        run_out_of_memory(recorder);
    for (uint32_t i = 0; i < assets.count; ++i)
        add(recorder, (ls_recorder_event){.kind = LS_KIND_ASSET, .state = state, .asset = assets.items[i]});
    LS_FREE(&recorder->allocator, assets);
    /* NOLINTEND(bugprone-sizeof-expression) */
    add(recorder,
        (ls_recorder_event){LS_KIND_KEYFRAME, reason, state, ls_world_hash(world), NULL, ls_span_of(&recorder->state)});
}

static ls_recorder *recorder_of(ls_observer *observer)
{
    return (ls_recorder *)(void *)((unsigned char *)observer - offsetof(ls_recorder, observer));
}

static void on_command(ls_observer *observer, const ls_command *command)
{
    ls_recorder *recorder = recorder_of(observer);
    const ls_layout *layout = ls_command_layout(command->type);
    uint64_t portable[LS_COUNT_OF(command->fields)];
    ls_record_swap(layout, command->fields, portable);
    if (command->asset)
        ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_ASSET, .asset = command->asset});
    const ls_span bytes = {(const unsigned char *)portable, layout->size};
    ls_recorder_add_to_step(recorder,
                            (ls_recorder_event){.kind = LS_KIND_COMMAND, .detail = command->type, .bytes = bytes});
}

static void on_query(ls_observer *observer, const ls_query *query, const ls_answer *answer)
{
    ls_recorder *recorder = recorder_of(observer);
    if (!running(recorder)) return;
    ls_asset *assets[LS_MAX_QUERY_SHAPES];
    ls_query_write(&recorder->state, query, answer, assets);
    if (recorder->state.failed) run_out_of_memory(recorder);
    for (uint32_t i = 0; i < query->shape_count; ++i)
        if (assets[i])
            ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_ASSET, .asset = assets[i]});
    ls_recorder_add_to_step(recorder,
                            (ls_recorder_event){.kind = LS_KIND_QUERY, .bytes = ls_span_of(&recorder->state)});
}

static void add_stamp(ls_recorder *recorder)
{
    ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_STAMP});
}

void ls_recorders_restamp(ls_world *world)
{
    world_new_stamp(world);
    for (ls_observer *observer = world->observers; observer; observer = observer->next)
        if (observer->command == on_command) add_stamp(recorder_of(observer));
}

static void before_step(ls_observer *observer)
{
    ls_recorder *recorder = recorder_of(observer);
    /* The hash lets a later load of this state be known for a rollback. */
    const uint64_t hash = recorder->holds && running(recorder) ? ls_world_hash(recorder->world) : 0;
    ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_STEP, .hash = hash});
}

static void after_step(ls_observer *observer, ls_result result)
{
    ls_recorder *recorder = recorder_of(observer);
    if (!running(recorder)) return;
    if (result != LS_OK) {
        ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_FAILED, .detail = (uint32_t)result});
        return;
    }
    const uint64_t state = ls_world_step_number(recorder->world);
    if (recorder->traces && serialize(recorder))
        add(recorder,
            (ls_recorder_event){.kind = LS_KIND_TRACE, .state = state, .bytes = ls_span_of(&recorder->state)});
    add(recorder, (ls_recorder_event){.kind = LS_KIND_HASH, .state = state, .hash = ls_world_hash(recorder->world)});
    if ((recorder->keyframe_interval && state % recorder->keyframe_interval == 0) ||
        (recorder->flight.steps && ls_flight_wants_keyframe(&recorder->flight, &recorder->held)))
        add_keyframe(recorder, LS_KEYFRAME_PERIODIC);
}

static void on_restored(ls_observer *observer)
{
    ls_recorder *recorder = recorder_of(observer);
    ls_world *world = recorder->world;
    if (!running(recorder)) return;
    if (recorder->holds &&
        ls_held_rewind(&recorder->held, ls_world_stamp(world), ls_world_step_number(world), ls_world_hash(world)))
        add_stamp(recorder); /* it is a new one if the state was known only by its hash */
    else
        add_keyframe(recorder, LS_KEYFRAME_RESTORE);
}

static void on_destroyed(ls_observer *observer)
{
    recorder_of(observer)->world = NULL;
}

void ls_recorder_follow(ls_recorder *recorder, ls_world *world)
{
    if (!running(recorder)) return;
    recorder->world = world;
    recorder->observer = (ls_observer){.command = on_command,
                                       .query = on_query,
                                       .before_step = before_step,
                                       .after_step = after_step,
                                       .restored = on_restored,
                                       .destroyed = on_destroyed};
    ls_world_add_observer(world, &recorder->observer);
    add_keyframe(recorder, LS_KEYFRAME_OPENING);
}
