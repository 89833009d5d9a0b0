#include "core/world/definitions.h"
#include "replay/artifacts.h"
#include "replay/report.h"

#include <inttypes.h>

typedef struct verifier {
    ls_replay *replay;
    ls_verify_def def;
    ls_verification outcome;
    ls_player *player;
    ls_moment before; /* the step last played */
    uint64_t simulated, to_simulate;
    uint32_t last_stepped; /* the last segment with a step in the range */
} verifier;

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

static void keep_artifacts(verifier *v)
{
    if (v->def.artifacts) ls_keep_artifacts(v->player, v->before, v->def.artifacts, &v->outcome);
}

static ls_result play_step(verifier *v, ls_error *error)
{
    const ls_timeline *timeline = &v->player->timeline;
    const uint32_t kind = timeline->step.kind, queries = kind == LS_STEP_FAILED ? 0 : timeline->step.queries.count;
    const bool runs = ls_timeline_runs(timeline);
    v->before = timeline->now;
    if (v->before.state >= v->def.from) v->outcome.unchecked_game_hashes += timeline->step.game_hashes.count;
    LS_TRY(kind == LS_STEP_END ? ls_replay_named(v->replay, ls_player_ask_only(v->player, error), error)
                               : ls_player_step(v->player, error));
    if (runs && v->def.progress.report) v->def.progress.report(v->def.progress.context, ++v->simulated, v->to_simulate);
    if (v->before.state < v->def.from) return LS_OK;
    v->outcome.queries += queries;
    v->outcome.steps += kind == LS_STEP_HASHED;
    v->outcome.keyframes += runs && timeline->knowledge == LS_KNOWS_KEYFRAME;
    if (v->def.artifacts_always && runs && v->before.segment == v->last_stepped &&
        timeline->now.state == end_within(&v->def, &v->replay->index.segments.items[v->last_stepped]))
        keep_artifacts(v);
    return LS_OK;
}

static ls_result play_segment(verifier *v, uint32_t segment, ls_error *error)
{
    const ls_timeline *timeline = &v->player->timeline;
    /* A segment that was played into is not loaded, so a whole file is one unbroken simulation. */
    if (timeline->now.segment != segment) {
        const ls_moment keyframe = {segment, v->replay->index.segments.items[segment].first_state};
        LS_TRY(ls_replay_named(v->replay, ls_player_go_to(v->player, keyframe, error), error));
    }
    for (bool ended = false; !ended && timeline->now.segment == segment;) {
        if (ls_timeline_runs(timeline) && timeline->now.state >= v->def.to) break;
        ended = timeline->step.kind == LS_STEP_END;
        LS_TRY(play_step(v, error));
    }
    return LS_OK;
}

static ls_result play_range(verifier *v, ls_error *error)
{
    const ls_segment *segments = v->replay->index.segments.items;
    const uint32_t count = v->replay->index.segments.count;
    for (uint32_t i = 0; i < count; ++i) {
        if (!has_steps_within(&v->def, &segments[i])) continue;
        v->to_simulate += end_within(&v->def, &segments[i]) - segments[i].first_state;
        v->last_stepped = i;
    }
    for (uint32_t i = 0; i < count; ++i)
        if (is_wanted(&v->def, &segments[i])) LS_TRY(play_segment(v, i, error));
    if (!v->def.strict || v->outcome.steps || v->outcome.queries) return LS_OK;
    return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                   "%s: there is no step to compare, which a strict check refuses; it runs from state %" PRIu64
                   " to state %" PRIu64,
                   v->replay->name, ls_replay_first_state(v->replay), ls_replay_last_state(v->replay));
}

static ls_result check_file(const verifier *v, ls_report *report, ls_error *error)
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

static ls_result verify(verifier *v, ls_difference *difference, ls_error *error)
{
    ls_report report;
    ls_report_start(&report, NULL, NULL, NULL);
    const ls_result checked = check_file(v, &report, error);
    ls_report_deliver(&report, difference);
    LS_TRY(checked);

    const ls_player_def def = {sizeof def, v->def.backend, v->def.thread_count, v->def.jobs, 0};
    LS_TRY(ls_player_create(v->replay, &def, &v->player, error));
    v->outcome.backend = ls_world_backend(v->player->world);
    const ls_result result = play_range(v, error);
    if (result != LS_ERROR_DIVERGED) return result;
    keep_artifacts(v);
    ls_error cause;
    if (!difference || ls_player_explain(v->player, difference, &cause) == LS_OK) return result;
    return LS_FAIL(error, cause.code, "%s", cause.message);
}

ls_result ls_replay_verify(ls_replay *replay, const ls_verify_def *def, ls_verification *verification,
                           ls_difference *difference, ls_error *error)
{
    verifier v = {.replay = replay, .def = ls_verify_default()};
    if (verification && ls_write_definition(verification, &v.outcome, sizeof v.outcome) != LS_OK)
        return LS_FAIL(error, LS_ERROR_INVALID, "the size of the ls_verification must be set to its sizeof");
    if (difference) LS_TRY(ls_report_check_size(difference, error));
    if (!replay) return LS_FAIL(error, LS_ERROR_INVALID, "the replay is NULL");
    if (def) LS_TRY(ls_read_definition(def, &v.def, sizeof v.def, "ls_verify_def", error));
    if (v.def.from >= v.def.to)
        return LS_FAIL(error, LS_ERROR_INVALID, "from is %" PRIu64 " and to is %" PRIu64 "; from must be the lower",
                       v.def.from, v.def.to);
    if (v.def.artifacts && !*v.def.artifacts)
        return LS_FAIL(error, LS_ERROR_INVALID, "artifacts must name a folder, or be NULL");
    const ls_result result = verify(&v, difference, error);
    ls_player_destroy(v.player);
    if (verification) ls_write_definition(verification, &v.outcome, sizeof v.outcome);
    return result;
}
