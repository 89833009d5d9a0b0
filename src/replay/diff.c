#include "replay/diff.h"

#include "replay/align.h"
#include "replay/evidence.h"
#include "replay/request.h"
#include "replay/result_diff.h"
#include "replay/step_diff.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct comparison {
    ls_replay *replays[2];
    const ls_player_def *def;
    bool spans_matter;
    ls_timeline sides[2];
    ls_evidence evidence[2];
    ls_pairing pairing;
    char labels[2][LS_PATH_TEXT_SIZE + 16];
    ls_report report;
    ls_report inputs, commands; /* the first of each that differed and left the states equal */
} comparison;

static void conclude(ls_report *report, uint32_t kind, uint64_t step)
{
    report->difference.kind = kind;
    report->difference.step = step;
}

static ls_result gather_both(comparison *c, const ls_moment moments[2], ls_error *error)
{
    LS_TRY(ls_evidence_gather(c->replays[0], c->def, moments[0], &c->evidence[0], error));
    return ls_evidence_gather(c->replays[1], c->def, moments[1], &c->evidence[1], error);
}

static bool has_all_records(const ls_evidence *evidence)
{
    return evidence->records.bytes.count && !evidence->watch.count;
}

/* Where a side that this machine cannot reproduce next has all its records, if both get there. */
static bool find_later_state(const comparison *c, ls_moment moments[2])
{
    const int lacking = has_all_records(&c->evidence[0]) ? 1 : 0, other = 1 - lacking;
    if (!ls_next_keyframe(c->replays[lacking], c->sides[lacking].now, &moments[lacking])) return false;
    const uint64_t state = moments[lacking].state;
    ls_moment reached = c->sides[other].now;
    while (c->replays[other]->index.segments.items[reached.segment].last_state < state)
        if (!ls_next_keyframe(c->replays[other], reached, &reached)) return false;
    moments[other] = (ls_moment){reached.segment, state};
    return true;
}

static void add_platform(comparison *c, int side, const char *ending)
{
    const ls_header *header = &c->replays[side]->header;
    ls_text_add(&c->report.text, "%s was recorded by Lockstep %.40s on %.100s%s\n", c->replays[side]->name,
                header->library_version, header->platform, ending);
}

/* The two timelines are at states of one number whose hashes differ. */
static ls_result describe_states(comparison *c, const char *unit, uint64_t number, ls_error *error)
{
    ls_report *report = &c->report;
    ls_moment moments[2] = {c->sides[0].now, c->sides[1].now};
    LS_TRY(gather_both(c, moments, error));
    for (int side = 0; side < 2 && report->difference.kind == LS_DIFFERENCE_DIVERGENCE; ++side)
        add_platform(c, side,
                     c->evidence[side].reproduced ? "; this machine reproduces it"
                                                  : "; this machine does not reproduce it");
    LS_TRY(ls_evidence_compare(report, c->evidence, moments[0].state, unit, number, error));
    const bool lacking[2] = {!has_all_records(&c->evidence[0]), !has_all_records(&c->evidence[1])};
    if (report->difference.objects || !(lacking[0] || lacking[1])) return LS_OK;
    ls_request_step(report, c->replays, lacking, 2, moments[0].state - 1);
    if (!find_later_state(c, moments)) return LS_OK;
    LS_TRY(gather_both(c, moments, error));
    return ls_evidence_compare(report, c->evidence, moments[0].state, "state", moments[0].state, error);
}

static void describe_lengths(comparison *c)
{
    for (int side = 0; side < 2; ++side) {
        const ls_replay *replay = c->replays[side];
        ls_text_add(&c->report.text, "  %s runs from state %" PRIu64 " to state %" PRIu64 "%s\n", replay->name,
                    ls_replay_first_state(replay), ls_replay_last_state(replay),
                    replay->complete ? "" : ", and is cut short");
    }
}

/* Of an upcoming step that leaves the states equal. */
static void note_actions(comparison *c)
{
    const uint64_t step = c->sides[0].now.state;
    if (!c->inputs.difference.kind && ls_inputs_differ(c->sides, &c->inputs))
        conclude(&c->inputs, LS_DIFFERENCE_INPUTS, step);
    if (!c->commands.difference.kind && ls_commands_differ(c->sides, &c->commands))
        conclude(&c->commands, LS_DIFFERENCE_COMMANDS, step);
}

/* What the game does in the upcoming step is its own doing only if it has had the same inputs. */
static void blame_game_or_inputs(comparison *c, uint32_t kind)
{
    const bool other_inputs = ls_inputs_differ(c->sides, &c->report) || c->inputs.difference.kind;
    conclude(&c->report, other_inputs ? LS_DIFFERENCE_INPUTS : kind, c->sides[0].now.state);
}

static void report_outcomes(comparison *c)
{
    static const char *const outcomes[] = {"runs", "runs", "fails", "is replaced by a restore"};
    ls_report *report = &c->report;
    conclude(report, LS_DIFFERENCE_COMMANDS, c->sides[0].now.state);
    ls_report_line(report, "step", c->sides[0].now.state);
    if (c->sides[0].step.kind == c->sides[1].step.kind)
        ls_text_add(&report->text, "the two are restored to different states\n");
    else
        ls_text_add(&report->text, "it %s %s, and %s %s\n", outcomes[c->sides[0].step.kind], report->sides[0],
                    outcomes[c->sides[1].step.kind], report->sides[1]);
}

/* The upcoming step gives each side another hash. */
static ls_result report_parting(comparison *c, ls_error *error)
{
    ls_report *report = &c->report;
    const uint64_t step = c->sides[0].now.state;
    if (ls_commands_differ(c->sides, NULL)) {
        blame_game_or_inputs(c, LS_DIFFERENCE_COMMANDS);
        ls_commands_differ(c->sides, report);
    } else {
        conclude(report, LS_DIFFERENCE_DIVERGENCE, step);
        ls_report_line(report, "step", step);
        ls_text_add(&report->text,
                    "diverged: the same state and commands gave the hash %016" PRIx64 " %s, %016" PRIx64 " %s\n",
                    c->sides[0].step.hash, report->sides[0], c->sides[1].step.hash, report->sides[1]);
    }
    LS_TRY(ls_advance_both(c->sides, error));
    return describe_states(c, "step", step, error);
}

static ls_result report_game(comparison *c, const uint32_t places[2], ls_error *error)
{
    ls_report *report = &c->report;
    blame_game_or_inputs(c, LS_DIFFERENCE_GAME);
    if (report->difference.kind == LS_DIFFERENCE_GAME) {
        ls_report_line(report, "step", report->difference.step);
        ls_text_add(&report->text,
                    "a desync in the game's logic: the inputs and physics states are equal up to here\n");
    }
    ls_report_game_hashes(report, c->sides, places);
    const ls_recorded_step *a = &c->sides[0].step, *b = &c->sides[1].step;
    while (a->kind == b->kind && a->kind != LS_STEP_END && a->hash == b->hash) LS_TRY(ls_advance_both(c->sides, error));
    const bool part = a->kind == LS_STEP_HASHED && b->kind == LS_STEP_HASHED;
    ls_text_add(&report->text, "the physics states %s %" PRIu64 "\n",
                part ? "part in step" : "are still equal at state", c->sides[0].now.state);
    return LS_OK;
}

/* An answer comes first, as the game may have hashed it or acted on it. */
static ls_result compare_results(comparison *c, ls_error *error)
{
    ls_differing_results found;
    LS_TRY(ls_compare_results(c->sides, &c->pairing, &found, error));
    if (!found.answer) return found.game_hash ? report_game(c, found.game_hashes, error) : LS_OK;
    ls_report_answer_pair(&c->report, c->sides, found.answers);
    for (int side = 0; side < 2; ++side) add_platform(c, side, "");
    return LS_OK;
}

/* Stops at the first step that parts the two, or that one side lacks. */
static ls_result walk(comparison *c, ls_error *error)
{
    const ls_recorded_step *a = &c->sides[0].step, *b = &c->sides[1].step;
    for (;;) {
        LS_TRY(compare_results(c, error));
        if (c->report.difference.kind) return LS_OK;
        if (a->kind == LS_STEP_END || b->kind == LS_STEP_END) break;
        const bool both_run = ls_timeline_runs(&c->sides[0]) && ls_timeline_runs(&c->sides[1]);
        if (a->kind == LS_STEP_HASHED && b->kind == LS_STEP_HASHED && a->hash != b->hash)
            return report_parting(c, error);
        if (!both_run && (a->kind != b->kind || a->hash != b->hash)) {
            report_outcomes(c);
            return LS_OK;
        }
        note_actions(c);
        LS_TRY(ls_advance_both(c->sides, error));
    }
    /* The last commands of a file cut short may be only some of them. */
    if (a->kind == b->kind && c->spans_matter && c->replays[0]->complete && c->replays[1]->complete) note_actions(c);
    return LS_OK;
}

static void sum_up(comparison *c)
{
    ls_report *report = &c->report;
    const uint64_t firsts[2] = {ls_replay_first_state(c->replays[0]), ls_replay_first_state(c->replays[1])};
    const bool same_span =
        !c->spans_matter || (firsts[0] == firsts[1] && c->sides[0].step.kind == c->sides[1].step.kind);
    const ls_difference *inputs = &c->inputs.difference, *commands = &c->commands.difference;
    const bool inputs_first = inputs->kind && (!commands->kind || inputs->step <= commands->step);
    const ls_difference *first = inputs_first ? inputs : commands, *second = inputs_first ? commands : inputs;
    if (report->difference.kind) {
        if (first->kind)
            ls_text_add(&report->text, "earlier, with the states still equal:\n%s%s", first->text, second->text);
    } else if (first->kind) {
        ls_report_take(report, first);
        ls_text_add(&report->text, "%severy state hash that both have is equal all the same\n", second->text);
        if (!same_span) describe_lengths(c);
    } else if (!same_span) {
        conclude(report, LS_DIFFERENCE_LENGTH,
                 firsts[0] == firsts[1] ? c->sides[0].now.state : firsts[firsts[1] < firsts[0]]);
        ls_text_add(&report->text, "the lengths differ; the steps that both have are equal\n");
        describe_lengths(c);
    } else {
        ls_text_add(&report->text, "no difference from state %" PRIu64 " to state %" PRIu64 "\n",
                    firsts[firsts[1] > firsts[0]], c->sides[0].now.state);
    }
}

static ls_result compare(comparison *c, ls_error *error)
{
    ls_report *report = &c->report;
    const uint32_t revisions[2] = {c->replays[0]->header.physics_revision, c->replays[1]->header.physics_revision};
    if (revisions[0] != revisions[1]) {
        conclude(report, LS_DIFFERENCE_REVISION, 0);
        ls_text_add(&report->text, "the physics revision is %u %s, %u %s, so their states cannot be compared\n",
                    revisions[0], report->sides[0], revisions[1], report->sides[1]);
        return LS_OK;
    }
    bool overlap = false;
    LS_TRY(ls_align(c->replays, c->sides, &overlap, error));
    if (!overlap) {
        conclude(report, LS_DIFFERENCE_START, 0);
        ls_text_add(&report->text, "the starting states differ: the two have no state in common\n");
        describe_lengths(c);
        return LS_OK;
    }
    if (c->sides[0].hash != c->sides[1].hash) {
        const uint64_t state = c->sides[0].now.state;
        conclude(report, LS_DIFFERENCE_START, state);
        ls_report_line(report, "state", state);
        ls_text_add(&report->text, "the starting states differ\n");
        return describe_states(c, "state", state, error);
    }
    LS_TRY(walk(c, error));
    sum_up(c);
    return LS_OK;
}

static ls_result diff(ls_replay *a, ls_replay *b, const ls_player_def *def, bool spans_matter,
                      ls_difference *difference, ls_error *error)
{
    if (!a || !b) return LS_FAIL(error, LS_ERROR_INVALID, "a replay is NULL");
    LS_TRY(ls_report_check_size(difference, error));
    LS_TRY(ls_replay_check_whole(a, error));
    LS_TRY(ls_replay_check_whole(b, error));
    comparison c = {.replays = {a, b}, .def = def, .spans_matter = spans_matter, .pairing.allocator = &a->allocator};
    const bool named_apart = strcmp(a->name, b->name) != 0;
    (void)snprintf(c.labels[0], sizeof c.labels[0], "in %s", named_apart ? a->name : "the first");
    (void)snprintf(c.labels[1], sizeof c.labels[1], "in %s", named_apart ? b->name : "the second");
    ls_report_start(&c.report, NULL, c.labels[0], c.labels[1]);
    ls_report_start(&c.inputs, NULL, c.labels[0], c.labels[1]);
    ls_report_start(&c.commands, NULL, c.labels[0], c.labels[1]);
    const ls_result result = compare(&c, error);
    ls_report_deliver(&c.report, difference);
    for (int side = 0; side < 2; ++side) {
        ls_timeline_close(&c.sides[side]);
        ls_writer_free(&c.evidence[side].records);
    }
    LS_FREE(&a->allocator, c.pairing.order);
    return result;
}

ls_result ls_replay_diff(ls_replay *a, ls_replay *b, const ls_player_def *def, ls_difference *difference,
                         ls_error *error)
{
    return diff(a, b, def, true, difference, error);
}

ls_result ls_diff_common_steps(ls_replay *a, ls_replay *b, const ls_player_def *def, ls_difference *difference,
                               ls_error *error)
{
    return diff(a, b, def, false, difference, error);
}
