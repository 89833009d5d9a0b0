#include "replay/copy.h"

#include "core/world/definitions.h"

#include <inttypes.h>

void ls_copy_def_init(ls_copy_def *def, uint32_t size)
{
    const ls_copy_def defaults = {.backend = LS_BACKEND_BEST, .thread_count = 1, .to = UINT64_MAX};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

/* The first segment with a step in the range, or else the last with a state in it. */
static bool find_start(ls_copy *copy, const ls_index *index)
{
    const ls_copy_def *def = &copy->def;
    bool found = false;
    for (uint32_t i = 0; i < index->segments.count; ++i) {
        const ls_segment *segment = &index->segments.items[i];
        if (segment->last_state < def->from || segment->first_state >= def->to) continue;
        found = true;
        copy->start = (ls_moment){i, segment->first_state < def->from ? def->from : segment->first_state};
        if (copy->start.state < segment->last_state || (i == 0 && copy->start.state == segment->first_state)) break;
    }
    return found;
}

static ls_result find_range(ls_copy *copy, const ls_replay *replay, ls_error *error)
{
    const ls_copy_def *def = &copy->def;
    if (def->from >= def->to)
        return LS_FAIL(error, LS_ERROR_INVALID, "from is %" PRIu64 " and to is %" PRIu64 "; from must be the lower",
                       def->from, def->to);
    if (!find_start(copy, &replay->index))
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "%s: it has nothing in that range; it starts at state %" PRIu64 " and ends at %" PRIu64,
                       replay->name, ls_replay_first_state(replay), ls_replay_last_state(replay));
    copy->last_segment = copy->start.segment;
    for (uint32_t i = copy->start.segment; i < replay->index.segments.count; ++i) {
        const ls_segment *segment = &replay->index.segments.items[i];
        if (segment->first_state < def->to && segment->last_state >= def->from) copy->last_segment = i;
    }
    return LS_OK;
}

static ls_result check_destination(const ls_copy_def *def, const ls_allocator *allocator, ls_error *error)
{
    if (!def->path == !def->sink.write) return LS_FAIL(error, LS_ERROR_INVALID, "set either the path or the sink");
    if (!def->path) return LS_OK;
    ls_replay *there = NULL;
    const ls_result result = ls_replay_open_file(def->path, allocator, &there, NULL);
    if (result == LS_ERROR_MEMORY) return LS_OUT_OF_MEMORY(error);
    if (result != LS_OK) return LS_OK;
    ls_error_write(error, LS_ERROR_EXISTS, "%s is a replay already, and is not written over", there->name);
    ls_replay_close(there);
    return LS_ERROR_EXISTS;
}

ls_result ls_copy_begin(ls_copy *copy, ls_replay *replay, const ls_copy_def *def, ls_copy_outcome *outcome,
                        ls_error *error)
{
    *copy = (ls_copy){.def = ls_copy_default()};
    if (outcome && ls_write_definition(outcome, &copy->outcome, sizeof copy->outcome) != LS_OK)
        return LS_FAIL(error, LS_ERROR_INVALID, "the size of the ls_copy_outcome must be set to its sizeof");
    if (!replay) return LS_FAIL(error, LS_ERROR_INVALID, "the replay is NULL");
    LS_TRY(ls_read_definition(def, &copy->def, sizeof copy->def, "ls_copy_def", error));
    LS_TRY(find_range(copy, replay, error));
    /* What is whole of a damaged file would come out as a sound one, with no sign that more was lost. */
    LS_TRY(ls_replay_check_whole(replay, error));
    LS_TRY(check_destination(&copy->def, &replay->allocator, error));
    const ls_player_def playing = {sizeof playing, copy->def.backend, copy->def.thread_count, copy->def.jobs,
                                   .as_recorded = 1};
    return ls_player_create(replay, &playing, &copy->player, error);
}

ls_result ls_copy_end(ls_copy *copy, ls_result result, ls_copy_outcome *outcome)
{
    ls_player_destroy(copy->player);
    if (outcome) ls_write_definition(outcome, &copy->outcome, sizeof copy->outcome);
    return result;
}

void ls_copy_open_here(ls_copy *copy)
{
    const ls_moment now = copy->player->timeline.now;
    copy->outcome.first_step = copy->outcome.last_step = now.state;
    for (uint32_t i = now.segment; i <= copy->last_segment; ++i) {
        const ls_segment *segment = &copy->player->replay->index.segments.items[i];
        const bool cut = i == copy->last_segment && copy->def.to < segment->last_state;
        copy->steps_to_copy +=
            (cut ? copy->def.to : segment->last_state) - (i == now.segment ? now.state : segment->first_state);
    }
}

bool ls_copy_wants_step(const ls_copy *copy)
{
    const ls_timeline *timeline = &copy->player->timeline;
    if (timeline->now.segment != copy->last_segment) return timeline->now.segment < copy->last_segment;
    return timeline->now.state < copy->def.to && timeline->step.kind != LS_STEP_RESTORE;
}

void ls_copy_count_step(ls_copy *copy, bool ran)
{
    const ls_progress *progress = &copy->def.progress;
    copy->outcome.last_step = copy->player->timeline.now.state;
    copy->outcome.steps += ran;
    if (ran && progress->report) progress->report(progress->context, copy->outcome.steps, copy->steps_to_copy);
}
