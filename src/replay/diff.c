#include "replay/artifacts.h"
#include "replay/evidence.h"
#include "replay/step_diff.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Over one state, that are weighed in aligning two replays. Each costs a keyframe of both. */
enum { MOST_PASSES = 256 };

typedef struct comparison {
    ls_replay *replays[2];
    const ls_player_def *def;
    ls_timeline sides[2];
    ls_evidence evidence[2];
    char labels[2][LS_PATH_TEXT_SIZE + 16];
    ls_report report;
    ls_report harmless; /* the first commands or inputs that differed and left the states equal */
} comparison;

static ls_result advance(comparison *c, int side, ls_error *error)
{
    return ls_replay_named(c->replays[side], ls_timeline_advance(&c->sides[side], error), error);
}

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

/* The two timelines are at states of one number whose hashes differ. */
static ls_result describe_states(comparison *c, const char *unit, uint64_t number, ls_error *error)
{
    ls_report *report = &c->report;
    ls_moment moments[2] = {c->sides[0].now, c->sides[1].now};
    LS_TRY(gather_both(c, moments, error));
    for (int side = 0; side < 2 && report->difference.kind == LS_DIFFERENCE_DIVERGENCE; ++side) {
        const ls_header *header = &c->replays[side]->header;
        ls_text_add(&report->text, "%s was recorded by Lockstep %.40s on %.100s; this machine %s it\n",
                    c->replays[side]->name, header->library_version, header->platform,
                    c->evidence[side].reproduced ? "reproduces" : "does not reproduce");
    }
    LS_TRY(ls_evidence_compare(report, c->evidence, moments[0].state, unit, number, error));
    if (report->difference.objects || (has_all_records(&c->evidence[0]) && has_all_records(&c->evidence[1])))
        return LS_OK;
    for (int side = 0; side < 2; ++side)
        if (!has_all_records(&c->evidence[side]))
            ls_text_add(&report->text, "to see the fields at %s %" PRIu64 ", record %s again with a full trace\n", unit,
                        number, c->replays[side]->name);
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

/* Brings one side to the later opening state, in the given segment, and the other to its opening. */
static ls_result meet(comparison *c, int earlier, uint32_t segment, bool *met, ls_error *error)
{
    const uint64_t start = ls_replay_first_state(c->replays[1 - earlier]);
    for (int side = 0; side < 2; ++side)
        LS_TRY(ls_replay_named(c->replays[side],
                               ls_timeline_seek(&c->sides[side], side == earlier ? segment : 0, error), error));
    const ls_timeline *behind = &c->sides[earlier];
    while (behind->now.state != start && behind->step.kind == LS_STEP_HASHED) LS_TRY(advance(c, earlier, error));
    *met = behind->now.state == start;
    return LS_OK;
}

/* 0 if the states differ; else 1, and 1 for each step that both then run with the same commands. */
static ls_result measure_likeness(comparison *c, uint64_t *likeness, ls_error *error)
{
    *likeness = c->sides[0].hash == c->sides[1].hash;
    while (*likeness && ls_timeline_runs(&c->sides[0]) && ls_timeline_runs(&c->sides[1]) &&
           !ls_commands_differ(c->sides, NULL)) {
        LS_TRY(advance(c, 0, error));
        LS_TRY(advance(c, 1, error));
        ++*likeness;
    }
    return LS_OK;
}

/* Restores can bring a replay past the other's opening state several times. Chooses the pass most like the other
 * replay, and the last among equals. `*chosen` comes in as the last of all. */
static ls_result choose_pass(comparison *c, int earlier, uint32_t *chosen, ls_error *error)
{
    const ls_segment *segments = c->replays[earlier]->index.segments.items;
    const uint64_t start = ls_replay_first_state(c->replays[1 - earlier]);
    const uint32_t last = *chosen;
    uint64_t best = 0;
    for (uint32_t i = 0, passes = 0; i <= last && passes < MOST_PASSES; ++i) {
        if (start < segments[i].first_state || start > segments[i].last_state || (i == last && !passes)) continue;
        ++passes;
        bool met = false;
        uint64_t likeness = 0;
        LS_TRY(meet(c, earlier, i, &met, error));
        if (met) LS_TRY(measure_likeness(c, &likeness, error));
        if (!likeness || likeness < best) continue;
        best = likeness;
        *chosen = i;
    }
    return LS_OK;
}

static bool is_artifact(const ls_replay *replay)
{
    for (uint32_t i = 0; i < replay->header.metadata.count; ++i)
        if (strcmp(replay->header.metadata.items[i].name, LS_ARTIFACT_METADATA) == 0) return true;
    return false;
}

/* Brings both to the later of their opening states. Two that open alike are compared from there, unless one is an
 * artifact, which may come from after a restore to that state. */
static ls_result align(comparison *c, bool *overlap, ls_error *error)
{
    const uint64_t firsts[2] = {ls_replay_first_state(c->replays[0]), ls_replay_first_state(c->replays[1])};
    const bool artifacts[2] = {is_artifact(c->replays[0]), is_artifact(c->replays[1])};
    const int earlier = firsts[0] == firsts[1] ? artifacts[0] : firsts[1] < firsts[0];
    uint32_t segment = 0;
    *overlap = (firsts[0] == firsts[1] && artifacts[0] == artifacts[1]) ||
               ls_index_find_state(&c->replays[earlier]->index, firsts[1 - earlier], &segment);
    if (!*overlap) return LS_OK;
    for (int side = 0; side < 2; ++side)
        LS_TRY(ls_replay_named(c->replays[side], ls_timeline_open(&c->sides[side], c->replays[side], error), error));
    LS_TRY(choose_pass(c, earlier, &segment, error));
    return meet(c, earlier, segment, overlap, error);
}

/* Reports other commands, or else other inputs, in the upcoming step. */
static bool report_actions(const comparison *c, ls_report *report)
{
    const uint64_t step = c->sides[0].now.state;
    if (ls_commands_differ(c->sides, report))
        conclude(report, LS_DIFFERENCE_COMMANDS, step);
    else if (ls_inputs_differ(c->sides, report))
        conclude(report, LS_DIFFERENCE_INPUTS, step);
    return report->difference.kind != LS_DIFFERENCE_NONE;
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
        ls_inputs_differ(c->sides, report);
        report_actions(c, report);
    } else {
        conclude(report, LS_DIFFERENCE_DIVERGENCE, step);
        ls_report_line(report, "step", step);
        ls_text_add(&report->text,
                    "diverged: the same state and commands gave the hash %016" PRIx64 " %s, %016" PRIx64 " %s\n",
                    c->sides[0].step.hash, report->sides[0], c->sides[1].step.hash, report->sides[1]);
    }
    LS_TRY(advance(c, 0, error));
    LS_TRY(advance(c, 1, error));
    return describe_states(c, "step", step, error);
}

/* Stops at the first step that parts the states, or that one side lacks. */
static ls_result walk(comparison *c, ls_error *error)
{
    const ls_recorded_step *a = &c->sides[0].step, *b = &c->sides[1].step;
    while (a->kind != LS_STEP_END && b->kind != LS_STEP_END) {
        const bool both_run = ls_timeline_runs(&c->sides[0]) && ls_timeline_runs(&c->sides[1]);
        if (a->kind == LS_STEP_HASHED && b->kind == LS_STEP_HASHED && a->hash != b->hash)
            return report_parting(c, error);
        if (!both_run && (a->kind != b->kind || a->hash != b->hash)) {
            report_outcomes(c);
            return LS_OK;
        }
        if (!c->harmless.difference.kind) report_actions(c, &c->harmless);
        LS_TRY(advance(c, 0, error));
        LS_TRY(advance(c, 1, error));
    }
    /* The last commands of a file cut short may be only some of them. */
    if (a->kind == b->kind && c->replays[0]->complete && c->replays[1]->complete && !c->harmless.difference.kind)
        report_actions(c, &c->harmless);
    return LS_OK;
}

static void sum_up(comparison *c)
{
    ls_report *report = &c->report;
    const uint64_t firsts[2] = {ls_replay_first_state(c->replays[0]), ls_replay_first_state(c->replays[1])};
    const bool same_span = firsts[0] == firsts[1] && c->sides[0].step.kind == c->sides[1].step.kind;
    if (report->difference.kind) {
        if (c->harmless.difference.kind)
            ls_text_add(&report->text, "earlier, with the states still equal:\n%s", c->harmless.text.chars);
    } else if (c->harmless.difference.kind) {
        report->difference = c->harmless.difference;
        report->text.length = c->harmless.text.length;
        ls_text_add(&report->text, "every state hash that both have is equal all the same\n");
        if (!same_span) describe_lengths(c);
    } else if (!same_span) {
        conclude(report, LS_DIFFERENCE_LENGTH,
                 firsts[0] == firsts[1] ? c->sides[0].now.state : firsts[firsts[1] < firsts[0]]);
        ls_text_add(&report->text, "the lengths differ; the steps that both have are equal\n");
        describe_lengths(c);
    } else {
        ls_text_add(&report->text, "no difference from state %" PRIu64 " to state %" PRIu64 "\n", firsts[0],
                    c->sides[0].now.state);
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
    LS_TRY(align(c, &overlap, error));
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

ls_result ls_replay_diff(ls_replay *a, ls_replay *b, const ls_player_def *def, ls_difference *difference,
                         ls_error *error)
{
    if (!a || !b) return LS_FAIL(error, LS_ERROR_INVALID, "a replay is NULL");
    LS_TRY(ls_report_check_size(difference, error));
    LS_TRY(ls_replay_check_whole(a, error));
    LS_TRY(ls_replay_check_whole(b, error));
    comparison c = {.replays = {a, b}, .def = def};
    const bool named_apart = strcmp(a->name, b->name) != 0;
    (void)snprintf(c.labels[0], sizeof c.labels[0], "in %s", named_apart ? a->name : "the first");
    (void)snprintf(c.labels[1], sizeof c.labels[1], "in %s", named_apart ? b->name : "the second");
    ls_report_start(&c.report, NULL, c.labels[0], c.labels[1]);
    ls_report_start(&c.harmless, NULL, c.labels[0], c.labels[1]);
    const ls_result result = compare(&c, error);
    ls_report_deliver(&c.report, difference);
    for (int side = 0; side < 2; ++side) {
        ls_timeline_close(&c.sides[side]);
        ls_writer_free(&c.evidence[side].records);
    }
    return result;
}
