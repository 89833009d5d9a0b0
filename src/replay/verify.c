#include "replay/verify.h"

#include "core/world/definitions.h"
#include "replay/artifacts.h"
#include "replay/report.h"

#include <inttypes.h>

void ls_verify_def_init(ls_verify_def *def, uint32_t size)
{
    const ls_verify_def defaults = {.backend = LS_BACKEND_BEST, .thread_count = 1, .to = UINT64_MAX};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static uint64_t end_within(const ls_verify_def *def, const ls_segment *segment)
{
    return segment->last_state < def->to ? segment->last_state : def->to;
}

static bool has_steps_within(const ls_verify_def *def, const ls_segment *segment)
{
    return segment->first_state < end_within(def, segment) && def->from < end_within(def, segment);
}

/* What ends a segment (a restore, or the file's last queries) is checked with the step before it. A segment with no
 * step is checked by each range that touches its state. */
static bool is_wanted(const ls_verify_def *def, const ls_segment *segment)
{
    const uint64_t first = segment->first_state;
    return has_steps_within(def, segment) || (first == segment->last_state && def->from <= first && first <= def->to);
}

static void keep_artifacts(ls_verifier *v)
{
    if (v->def.artifacts) ls_keep_artifacts(v->player, v->before, v->def.artifacts, &v->outcome);
}

static void count_steps(ls_verifier *v)
{
    const ls_segment *segments = v->replay->index.segments.items;
    for (uint32_t i = 0; i < v->replay->index.segments.count; ++i) {
        if (!has_steps_within(&v->def, &segments[i])) continue;
        v->to_simulate += end_within(&v->def, &segments[i]) - segments[i].first_state;
        v->last_stepped = i;
    }
}

static bool goes_on_in_segment(const ls_verifier *v)
{
    const ls_timeline *timeline = &v->player->timeline;
    return !v->met_end && timeline->now.segment == v->segment &&
           !(ls_timeline_runs(timeline) && timeline->now.state >= v->def.to);
}

/* Brings the player to the next step that is to be played. False if there is none. */
static bool find_step(ls_verifier *v)
{
    for (; v->segment < v->replay->index.segments.count; ++v->segment, v->in_segment = v->met_end = false) {
        const ls_segment *segment = &v->replay->index.segments.items[v->segment];
        if (!is_wanted(&v->def, segment)) continue;
        /* A segment that was played into is not loaded, so a whole file is one unbroken simulation. */
        if (!v->in_segment && v->player->timeline.now.segment != v->segment) {
            const ls_moment keyframe = {v->segment, segment->first_state};
            v->result = ls_replay_named(v->replay, ls_player_go_to(v->player, keyframe, v->error), v->error);
            if (v->result != LS_OK) return false;
        }
        v->in_segment = true;
        if (goes_on_in_segment(v)) return true;
    }
    return false;
}

static void note_agreement(ls_verifier *v)
{
    const ls_timeline *timeline = &v->player->timeline;
    v->simulated += v->runs;
    if (v->runs && v->def.progress.report)
        v->def.progress.report(v->def.progress.context, v->simulated, v->to_simulate);
    if (v->before.state < v->def.from) return;
    v->outcome.queries += v->queries;
    v->outcome.steps += v->kind == LS_STEP_HASHED;
    v->outcome.keyframes += v->runs && timeline->knowledge == LS_KNOWS_KEYFRAME;
    if (v->def.artifacts_always && v->runs && v->before.segment == v->last_stepped &&
        timeline->now.state == end_within(&v->def, &v->replay->index.segments.items[v->last_stepped]))
        keep_artifacts(v);
}

static void end_step(ls_verifier *v, ls_result so_far)
{
    v->result =
        ls_replay_named(v->replay, v->met_end ? so_far : ls_player_end_step(v->player, so_far, v->error), v->error);
    v->player->asks = false;
    if (v->result == LS_OK) note_agreement(v);
}

ls_world *ls_verifier_next_world(ls_verifier *v)
{
    while (v->result == LS_OK && find_step(v)) {
        const ls_timeline *timeline = &v->player->timeline;
        v->kind = timeline->step.kind;
        v->queries = v->kind == LS_STEP_FAILED ? 0 : timeline->step.queries.count;
        v->runs = ls_timeline_runs(timeline);
        v->before = timeline->now;
        if (v->before.state >= v->def.from) v->outcome.unchecked_game_hashes += timeline->step.game_hashes.count;
        v->met_end = v->kind == LS_STEP_END;
        v->player->asks = !v->met_end;
        ls_result so_far;
        if (v->met_end)
            so_far = ls_player_ask_only(v->player, v->error);
        else if (ls_player_begin_step(v->player, &so_far, v->error))
            return v->player->world;
        end_step(v, so_far);
    }
    return NULL;
}

void ls_verifier_stepped(ls_verifier *v, ls_result result)
{
    end_step(v, ls_player_world_result(v->player, result, v->error));
}

static ls_result check_file(const ls_verifier *v, ls_report *report, ls_error *error)
{
    const ls_replay *replay = v->replay;
    LS_TRY(ls_replay_check_whole(replay, error));
    if (v->def.strict && !replay->complete)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "%s: cut short at state %" PRIu64 ", which a strict check refuses",
                       replay->name, ls_replay_last_state(replay));
    if (ls_replay_is_native(replay)) return LS_OK;
    report->difference.kind = LS_DIFFERENCE_REVISION;
    ls_text_add(&report->text,
                "%s: recorded under physics revision %u (Lockstep %.40s), and this is revision %u: it can be played "
                "approximately, but not verified",
                replay->name, replay->header.physics_revision, replay->header.library_version, ls_physics_revision());
    return LS_FAIL(error, LS_ERROR_REVISION, "%s", report->text.chars);
}

ls_result ls_read_verify_def(const ls_verify_def *def, ls_verify_def *whole, ls_error *error)
{
    *whole = ls_verify_default();
    if (def) LS_TRY(ls_read_definition(def, whole, sizeof *whole, "ls_verify_def", error));
    if (whole->from >= whole->to)
        return LS_FAIL(error, LS_ERROR_INVALID, "from is %" PRIu64 " and to is %" PRIu64 "; from must be the lower",
                       whole->from, whole->to);
    if (whole->artifacts && !*whole->artifacts)
        return LS_FAIL(error, LS_ERROR_INVALID, "artifacts must name a folder, or be NULL");
    return LS_OK;
}

static ls_result start(ls_verifier *v, const ls_verify_def *def, ls_error *error)
{
    if (v->verification && ls_write_definition(v->verification, &v->outcome, sizeof v->outcome) != LS_OK)
        return LS_FAIL(error, LS_ERROR_INVALID, "the size of the ls_verification must be set to its sizeof");
    if (v->difference) LS_TRY(ls_report_check_size(v->difference, error));
    if (!v->replay) return LS_FAIL(error, LS_ERROR_INVALID, "the replay is NULL");
    LS_TRY(ls_read_verify_def(def, &v->def, error));

    ls_report report;
    ls_report_start(&report, NULL, NULL, NULL);
    const ls_result checked = check_file(v, &report, error);
    ls_report_deliver(&report, v->difference);
    LS_TRY(checked);

    const ls_player_def playing = {sizeof playing, v->def.backend,    v->def.thread_count,
                                   v->def.jobs,    .gpu = v->def.gpu, .gpu_block_size = v->def.gpu_block_size};
    LS_TRY(ls_player_create(v->replay, &playing, &v->player, error));
    v->outcome.backend = ls_world_backend(v->player->world);
    count_steps(v);
    return LS_OK;
}

void ls_verifier_start(ls_verifier *v, const ls_verify_def *def)
{
    v->result = start(v, def, v->error);
}

static ls_result conclude(ls_verifier *v, ls_error *error)
{
    if (v->result == LS_OK && v->def.strict && !v->outcome.steps && !v->outcome.queries)
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "%s: there is no step to compare, which a strict check refuses; it runs from state %" PRIu64
                       " to state %" PRIu64,
                       v->replay->name, ls_replay_first_state(v->replay), ls_replay_last_state(v->replay));
    if (v->result != LS_ERROR_DIVERGED || !v->player) return v->result;
    keep_artifacts(v);
    ls_error cause;
    if (!v->difference || ls_player_explain(v->player, v->difference, &cause) == LS_OK) return v->result;
    return LS_FAIL(error, cause.code, "%s", cause.message);
}

ls_result ls_verifier_finish(ls_verifier *v)
{
    const ls_result result = conclude(v, v->error);
    if (v->verification && v->player) ls_write_definition(v->verification, &v->outcome, sizeof v->outcome);
    ls_player_destroy(v->player);
    return result;
}

ls_result ls_replay_verify(ls_replay *replay, const ls_verify_def *def, ls_verification *verification,
                           ls_difference *difference, ls_error *error)
{
    ls_verifier v = {.replay = replay, .verification = verification, .difference = difference, .error = error};
    ls_verifier_start(&v, def);
    for (ls_world *world; (world = ls_verifier_next_world(&v));) ls_verifier_stepped(&v, ls_world_step(world));
    return ls_verifier_finish(&v);
}
