#include "replay/align.h"

#include "replay/artifacts.h"
#include "replay/step_diff.h"

#include <string.h>

/* Over one state, that are weighed in aligning two replays. Each costs a keyframe of both. */
enum { MOST_PASSES = 256 };

static ls_result advance(ls_timeline *side, ls_error *error)
{
    return ls_replay_named(side->replay, ls_timeline_advance(side, error), error);
}

ls_result ls_advance_both(ls_timeline sides[2], ls_error *error)
{
    LS_TRY(advance(&sides[0], error));
    return advance(&sides[1], error);
}

/* Brings one side to the later opening state, in the given segment, and the other to its opening. */
static ls_result meet(ls_timeline sides[2], int earlier, uint32_t segment, bool *met, ls_error *error)
{
    const uint64_t start = ls_replay_first_state(sides[1 - earlier].replay);
    for (int side = 0; side < 2; ++side)
        LS_TRY(ls_replay_named(sides[side].replay, ls_timeline_seek(&sides[side], side == earlier ? segment : 0, error),
                               error));
    ls_timeline *behind = &sides[earlier];
    while (behind->now.state != start && behind->step.kind == LS_STEP_HASHED) LS_TRY(advance(behind, error));
    *met = behind->now.state == start;
    return LS_OK;
}

static bool go_on_alike(const ls_timeline sides[2])
{
    const ls_recorded_step *a = &sides[0].step, *b = &sides[1].step;
    if (ls_timeline_runs(&sides[0]) && ls_timeline_runs(&sides[1])) return !ls_commands_differ(sides, NULL);
    return a->kind == b->kind && a->kind != LS_STEP_END && a->hash == b->hash;
}

/* 0 if the states differ; else 1, and 1 for each step that both then run with the same commands, or restore alike. */
static ls_result measure_likeness(ls_timeline sides[2], uint64_t *likeness, ls_error *error)
{
    for (*likeness = sides[0].hash == sides[1].hash; *likeness && go_on_alike(sides); ++*likeness)
        LS_TRY(ls_advance_both(sides, error));
    return LS_OK;
}

/* Restores can bring a replay past the other's opening state several times. Chooses the pass most like the other
 * replay, and the last among equals. `*chosen` comes in as the last of all. */
static ls_result choose_pass(ls_timeline sides[2], int earlier, uint32_t *chosen, ls_error *error)
{
    const ls_segment *segments = sides[earlier].replay->index.segments.items;
    const uint64_t start = ls_replay_first_state(sides[1 - earlier].replay);
    const uint32_t last = *chosen;
    uint64_t best = 0;
    for (uint32_t i = 0, passes = 0; i <= last && passes < MOST_PASSES; ++i) {
        if (start < segments[i].first_state || start > segments[i].last_state || (i == last && !passes)) continue;
        ++passes;
        bool met = false;
        uint64_t likeness = 0;
        LS_TRY(meet(sides, earlier, i, &met, error));
        if (met) LS_TRY(measure_likeness(sides, &likeness, error));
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

/* Two that open alike are compared from there, unless one is an artifact, which may come from after a restore to that
 * state. */
ls_result ls_align(ls_replay *const replays[2], ls_timeline sides[2], bool *overlap, ls_error *error)
{
    const uint64_t firsts[2] = {ls_replay_first_state(replays[0]), ls_replay_first_state(replays[1])};
    const bool artifacts[2] = {is_artifact(replays[0]), is_artifact(replays[1])};
    const int earlier = firsts[0] == firsts[1] ? artifacts[0] : firsts[1] < firsts[0];
    uint32_t segment = 0;
    *overlap = (firsts[0] == firsts[1] && artifacts[0] == artifacts[1]) ||
               ls_index_find_state(&replays[earlier]->index, firsts[1 - earlier], &segment);
    if (!*overlap) return LS_OK;
    for (int side = 0; side < 2; ++side)
        LS_TRY(ls_replay_named(replays[side], ls_timeline_open(&sides[side], replays[side], error), error));
    LS_TRY(choose_pass(sides, earlier, &segment, error));
    return meet(sides, earlier, segment, overlap, error);
}
