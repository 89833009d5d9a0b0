#include "replay/inspect/walk.h"

#include "core/base/float_mode.h"
#include "core/world/definitions.h"

#include <inttypes.h>

void ls_playback_init(ls_playback *playback, uint32_t size)
{
    const ls_playback defaults = {.backend = LS_BACKEND_BEST, .thread_count = 1, .to = UINT64_MAX};
    ls_start_definition(playback, size, &defaults, sizeof defaults);
}

static ls_result find_range(ls_walk *walk)
{
    const uint64_t from = walk->playback.from, to = walk->playback.to;
    const ls_index *index = &walk->replay->index;
    bool found = false;
    for (uint32_t i = 0; i < index->segments.count; ++i) {
        const ls_segment *segment = &index->segments.items[i];
        if (segment->last_state < from || segment->first_state > to) continue;
        const bool is_nearer = segment->reason == LS_KEYFRAME_PERIODIC && walk->first.segment + 1 == i &&
                               walk->first.state == segment->first_state;
        if (!found || is_nearer)
            walk->first = (ls_moment){i, from > segment->first_state ? from : segment->first_state};
        walk->last = (ls_moment){i, to < segment->last_state ? to : segment->last_state};
        found = true;
    }
    if (!found)
        return LS_FAIL(walk->error, LS_ERROR_NOT_FOUND,
                       "it has no state in that range; it starts at %" PRIu64 " and ends at %" PRIu64,
                       ls_replay_first_state(walk->replay), ls_replay_last_state(walk->replay));
    for (uint32_t i = walk->first.segment; i <= walk->last.segment; ++i)
        walk->total += (i == walk->last.segment ? walk->last.state : index->segments.items[i].last_state) -
                       (i == walk->first.segment ? walk->first.state : index->segments.items[i].first_state);
    return LS_OK;
}

ls_result ls_walk_plan(ls_walk *walk, ls_replay *replay, const ls_playback *playback, ls_error *error)
{
    if (!replay) return LS_FAIL(error, LS_ERROR_INVALID, "the replay is NULL");
    *walk = (ls_walk){.replay = replay,
                      .allocator = &replay->allocator,
                      .error = error,
                      .playback = ls_playback_default(),
                      .passes = 1};
    if (playback) LS_TRY(ls_read_definition(playback, &walk->playback, sizeof walk->playback, "ls_playback", error));
    if (walk->playback.from > walk->playback.to)
        return LS_FAIL(error, LS_ERROR_INVALID, "the range starts at state %" PRIu64 ", after its end at %" PRIu64,
                       walk->playback.from, walk->playback.to);
    return ls_replay_named(replay, find_range(walk), error);
}

static void visit(ls_walk *walk, ls_result (*hook)(ls_walk *))
{
    if (!hook || walk->result != LS_OK) return;
    const ls_float_mode mode = ls_float_mode_enter();
    walk->result = hook(walk);
    ls_float_mode_leave(mode);
}

/* The world is in the library's float mode for this and the next. */
static void on_command(ls_observer *observer, const ls_command *command)
{
    ls_walk *walk = (ls_walk *)observer;
    if (walk->visitor->command && walk->result == LS_OK) walk->result = walk->visitor->command(walk, command);
}

static void on_impact(ls_observer *observer, const ls_flight *pair)
{
    ls_walk *walk = (ls_walk *)observer;
    if (walk->visitor->impact && walk->result == LS_OK) walk->result = walk->visitor->impact(walk, pair);
}

static void on_influence(ls_observer *observer, uint32_t source, uint32_t dependant)
{
    ls_walk *walk = (ls_walk *)observer;
    if (walk->visitor->influence && walk->result == LS_OK)
        walk->result = walk->visitor->influence(walk, source, dependant);
}

static void before_step(ls_observer *observer)
{
    ls_walk *walk = (ls_walk *)observer;
    visit(walk, walk->visitor->before_step);
}

static void after_step(ls_observer *observer, ls_result result)
{
    ls_walk *walk = (ls_walk *)observer;
    if (result == LS_OK) visit(walk, walk->visitor->after_step);
}

static void on_restored(ls_observer *observer)
{
    ((ls_walk *)observer)->replaced = true;
}

static void on_destroyed(ls_observer *observer)
{
    ((ls_walk *)observer)->world = NULL;
}

static ls_result visit_state(ls_walk *walk)
{
    walk->step = walk->player->timeline.now.state;
    visit(walk, walk->visitor->state);
    walk->replaced = false;
    return walk->result;
}

static ls_result advance(ls_walk *walk)
{
    const ls_timeline *timeline = &walk->player->timeline;
    const bool runs = ls_timeline_runs(timeline);
    walk->restored = timeline->step.kind == LS_STEP_RESTORE;
    if (timeline->step.kind == LS_STEP_END) return LS_FAIL(walk->error, LS_ERROR_DAMAGED, "damaged: it ends early");
    /* A trace of another revision would be shown in place of the step that the visitor wants to see. */
    walk->player->keeps_own_course |= walk->visitor->after_step && ls_player_skips_simulation(walk->player);
    ls_error error;
    const ls_result result = ls_player_advance(walk->player, &error);
    LS_TRY(walk->result);
    if (result != LS_OK) return LS_FAIL(walk->error, result, "%s", error.message);
    if (!runs && !walk->restored) return LS_OK;
    ++walk->tick;
    const ls_progress *progress = &walk->playback.progress;
    if (runs && progress->report) progress->report(progress->context, ++walk->done, walk->passes * walk->total);
    return visit_state(walk);
}

static ls_result play(ls_walk *walk)
{
    LS_TRY(ls_player_go_to(walk->player, walk->first, walk->error));
    /* Visitors read the records in place. From here on, an observer of impacts has them all fetched in each step. */
    LS_TRY(ls_world_explain_unreadable(walk->player->world, walk->error));
    walk->observer = (ls_observer){.command = on_command,
                                   .before_step = before_step,
                                   .after_step = after_step,
                                   .restored = on_restored,
                                   .destroyed = on_destroyed,
                                   .impact = on_impact,
                                   .influence = on_influence};
    ls_world_add_observer(walk->player->world, &walk->observer);
    walk->world = walk->player->world;
    walk->state = &walk->world->state;
    walk->tick = 0;
    walk->replaced = true;
    walk->restored = false;
    LS_TRY(visit_state(walk));
    while (!ls_walk_is_over(walk)) LS_TRY(advance(walk));
    return LS_OK;
}

ls_result ls_walk_run(ls_walk *walk, const ls_visitor *visitor, void *context)
{
    ls_player_def def = ls_player_default();
    def.backend = walk->playback.backend;
    def.thread_count = walk->playback.thread_count;
    def.jobs = walk->playback.jobs;
    walk->visitor = visitor;
    walk->context = context;
    walk->callers_mode = ls_float_mode_enter();
    ls_float_mode_leave(walk->callers_mode);
    LS_TRY(ls_player_create(walk->replay, &def, &walk->player, walk->error));
    const ls_result result = play(walk);
    ls_player_destroy(walk->player);
    walk->player = NULL;
    return ls_replay_named(walk->replay, result, walk->error);
}

ls_result ls_check_sink(const ls_sink *sink, ls_error *error)
{
    return sink && sink->write ? LS_OK : LS_FAIL(error, LS_ERROR_INVALID, "the sink or its function is NULL");
}

ls_result ls_sink_write(const ls_sink *sink, const void *bytes, size_t size, ls_error *error)
{
    const ls_result result = size ? sink->write(sink->context, bytes, size) : LS_OK;
    return result == LS_OK ? LS_OK : LS_FAIL(error, result, "the sink failed: %s", ls_result_text(result));
}

ls_result ls_walk_write(ls_walk *walk, const ls_sink *sink, const void *bytes, size_t size)
{
    ls_float_mode_leave(walk->callers_mode);
    const ls_result result = ls_sink_write(sink, bytes, size, walk->error);
    ls_float_mode_enter();
    return result;
}

ls_result ls_walk_miss(const ls_walk *walk, const char *kind, uint64_t key)
{
    return LS_FAIL(walk->error, LS_ERROR_NOT_FOUND,
                   "%s: %s %" PRIu64 " does not exist from state %" PRIu64 " to %" PRIu64, walk->replay->name, kind,
                   key, walk->first.state, walk->last.state);
}
