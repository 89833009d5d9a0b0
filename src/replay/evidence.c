#include "replay/evidence.h"

/* One that simulates, whatever the caller's definition says. */
static ls_result create_player(ls_replay *replay, const ls_player_def *def, ls_player **player, ls_error *error)
{
    LS_TRY(ls_player_create(replay, def, player, error));
    (*player)->def.as_recorded = 0;
    return LS_OK;
}

static ls_result copy_known(const ls_timeline *timeline, ls_evidence *evidence, ls_error *error)
{
    if (timeline->knowledge == LS_KNOWS_NO_RECORDS) return LS_OK;
    if (timeline->knowledge == LS_KNOWS_WATCHED_RECORDS) evidence->watch = ls_replay_watch(timeline->replay);
    ls_write_bytes(&evidence->records, timeline->records.bytes.items, timeline->records.bytes.count);
    return evidence->records.failed ? LS_OUT_OF_MEMORY(error) : LS_OK;
}

static ls_result play_on_to(ls_player *player, uint64_t state, ls_error *error)
{
    while (player->timeline.now.state != state) {
        const ls_result result = ls_player_advance(player, error);
        if (result != LS_ERROR_DIVERGED) LS_TRY(result);
    }
    return LS_OK;
}

static ls_result go_to_keyframe(ls_player *player, uint32_t segment, ls_error *error)
{
    const ls_moment start = {segment, player->replay->index.segments.items[segment].first_state};
    return ls_player_go_to(player, start, error);
}

static ls_result gather(ls_player *player, ls_moment moment, ls_evidence *evidence, ls_error *error)
{
    /* A periodic keyframe is reached by simulation too, to learn whether this machine agrees with it. */
    const ls_segment *segment = &player->replay->index.segments.items[moment.segment];
    const bool from_before = moment.state == segment->first_state && segment->reason == LS_KEYFRAME_PERIODIC;
    LS_TRY(go_to_keyframe(player, moment.segment - from_before, error));
    LS_TRY(play_on_to(player, moment.state, error));
    evidence->reproduced = !player->approximate && ls_replay_is_native(player->replay);
    if (!player->approximate) return ls_state_of_world(player->world, &evidence->records, error);
    return copy_known(&player->timeline, evidence, error);
}

ls_result ls_evidence_gather(ls_replay *replay, const ls_player_def *def, ls_moment moment, ls_evidence *evidence,
                             ls_error *error)
{
    ls_writer_free(&evidence->records);
    *evidence = (ls_evidence){.records.allocator = &replay->allocator};
    ls_player *player = NULL;
    LS_TRY(create_player(replay, def, &player, error));
    const ls_result result = gather(player, moment, evidence, error);
    ls_player_destroy(player);
    return ls_replay_named(replay, result, error);
}

ls_result ls_evidence_simulate(ls_replay *replay, const ls_player_def *def, ls_moment from, uint64_t state,
                               ls_evidence evidence[2], ls_error *error)
{
    ls_player *player = NULL;
    LS_TRY(create_player(replay, def, &player, error));
    ls_result result = go_to_keyframe(player, from.segment, error);
    if (result == LS_OK) result = play_on_to(player, state, error);
    if (result == LS_OK) result = ls_evidence_of_player(player, evidence, error);
    ls_player_destroy(player);
    return ls_replay_named(replay, result, error);
}

ls_result ls_evidence_of_player(ls_player *player, ls_evidence evidence[2], ls_error *error)
{
    for (int side = 0; side < 2; ++side) {
        ls_writer_free(&evidence[side].records);
        evidence[side] = (ls_evidence){.records.allocator = &player->replay->allocator};
    }
    LS_TRY(ls_state_of_world(player->world, &evidence[0].records, error));
    return copy_known(&player->timeline, &evidence[1], error);
}

static bool narrow(ls_writer *records, ls_watch watch)
{
    if (!watch.count) return true;
    ls_writer part = {.allocator = records->allocator};
    ls_state_filter(ls_span_of(records), watch, &part);
    ls_writer_swap(records, &part);
    ls_writer_free(&part);
    return !records->failed;
}

ls_result ls_evidence_compare(ls_report *report, ls_evidence evidence[2], uint64_t state, const char *unit,
                              uint64_t number, ls_error *error)
{
    if (!evidence[0].records.bytes.count || !evidence[1].records.bytes.count) return LS_OK;
    if (!narrow(&evidence[0].records, evidence[1].watch) || !narrow(&evidence[1].records, evidence[0].watch))
        return LS_OUT_OF_MEMORY(error);
    const ls_span states[2] = {ls_span_of(&evidence[0].records), ls_span_of(&evidence[1].records)};
    ls_report_states(report, states, unit, number);
    if (report->difference.objects) {
        report->difference.state = state;
    } else {
        ls_report_line(report, unit, number);
        ls_text_add(&report->text, "the %s agree\n",
                    evidence[0].watch.count || evidence[1].watch.count ? "watched records" : "records");
    }
    return LS_OK;
}

bool ls_next_keyframe(const ls_replay *replay, ls_moment from, ls_moment *keyframe)
{
    const uint32_t next = from.segment + 1;
    if (next >= replay->index.segments.count || replay->index.segments.items[next].reason != LS_KEYFRAME_PERIODIC)
        return false;
    *keyframe = (ls_moment){next, replay->index.segments.items[next].first_state};
    return true;
}
