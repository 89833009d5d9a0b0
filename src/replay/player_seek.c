/* Moving a player to any state, from the nearest keyframe or checkpoint before it. */
#include "core/world/serialize.h"
#include "replay/player.h"
#include "replay/trace.h"

#include <inttypes.h>

static uint64_t first_state_of(const ls_player *player, uint32_t segment)
{
    return player->replay->index.segments.items[segment].first_state;
}

/* In a file with no traces, the timeline's records are still those of the keyframe. */
static void keep_world(ls_player *player, ls_checkpoint offered)
{
    if (ls_state_of_world(player->world, &player->scratch, NULL) != LS_OK) return;
    const ls_span keyframe = ls_span_of(&player->timeline.records);
    ls_span kept = ls_span_of(&player->scratch);
    ls_writer changes = {.allocator = &player->replay->allocator};
    if (!player->replay->header.trace && ls_trace_can_join(keyframe, kept)) {
        ls_trace_make(keyframe, kept, &changes);
        kept = ls_span_of(&changes);
        offered.form = LS_CHECKPOINT_CHANGES;
    }
    offered.size = kept.size;
    if (!changes.failed) ls_checkpoints_add(&player->replay->checkpoints, offered, kept.bytes);
    ls_writer_free(&changes);
}

void ls_player_offer_checkpoint(ls_player *player)
{
    const ls_timeline *timeline = &player->timeline;
    const bool traced = timeline->knowledge == LS_KNOWS_TRACED_RECORDS;
    ls_checkpoint offered = {.segment = timeline->now.segment,
                             .steps = timeline->now.state - first_state_of(player, timeline->now.segment),
                             .approximate = player->approximate && !traced,
                             .form = traced ? LS_CHECKPOINT_TRACED : LS_CHECKPOINT_IMAGE};
    /* Only players that show the file's records take up an approximate one, so it must be a state on their course. */
    const bool on_course =
        !player->keeps_own_course && (ls_player_shows_records(player) || !player->replay->header.trace);
    if (offered.steps % LS_CLOSEST_CHECKPOINTS || (offered.approximate && !on_course)) return;
    offered.size = traced ? timeline->records.bytes.count : 0;
    offered.image_size = traced ? offered.size : ls_world_image_size(player->world);
    if (!ls_checkpoints_want(&player->replay->checkpoints, &offered)) return;
    if (traced)
        ls_checkpoints_add(&player->replay->checkpoints, offered, timeline->records.bytes.items);
    else
        keep_world(player, offered);
}

/* The timeline is at the checkpoint's keyframe. Its steps are read up to the checkpoint, and not run. */
static ls_result skip_to(ls_player *player, const ls_checkpoint *checkpoint, ls_error *error)
{
    ls_timeline *timeline = &player->timeline;
    if (checkpoint->form == LS_CHECKPOINT_TRACED) timeline->knowledge = LS_KNOWS_NO_RECORDS;
    const uint64_t state = timeline->now.state + checkpoint->steps;
    while (timeline->now.state != state) LS_TRY(ls_timeline_advance(timeline, error));

    ls_span image = {checkpoint->bytes, checkpoint->size};
    if (checkpoint->form == LS_CHECKPOINT_CHANGES) {
        LS_TRY(ls_trace_apply(ls_span_of(&timeline->records), image, &player->scratch, error));
        image = ls_span_of(&player->scratch);
    } else if (checkpoint->form == LS_CHECKPOINT_TRACED) {
        ls_writer_empty(&timeline->records);
        ls_write_bytes(&timeline->records, image.bytes, image.size);
        if (timeline->records.failed) return LS_OUT_OF_MEMORY(error);
        timeline->knowledge = LS_KNOWS_TRACED_RECORDS;
    }
    return ls_player_load(player, image, checkpoint->approximate, error);
}

/* From the keyframe if `checkpoint` is NULL. */
static ls_result start_from(ls_player *player, uint32_t segment, const ls_checkpoint *checkpoint, ls_error *error)
{
    player->lost = true;
    player->answered_otherwise = false;
    LS_TRY(ls_timeline_seek(&player->timeline, segment, error));
    LS_TRY(checkpoint ? skip_to(player, checkpoint, error)
                      : ls_player_load(player, ls_span_of(&player->timeline.records), false, error));
    player->lost = false;
    return LS_OK;
}

static ls_result play_on_to(ls_player *player, uint64_t state, ls_error *error)
{
    /* Of the states that a trace gives, only the last need be loaded. */
    ls_timeline *timeline = &player->timeline;
    while (state - timeline->now.state > 1 && ls_player_skips_simulation(player)) {
        player->lost = true;
        LS_TRY(ls_timeline_advance(timeline, error));
        ls_player_offer_checkpoint(player);
    }
    if (player->lost && !ls_player_skips_simulation(player))
        LS_TRY(ls_player_load(player, ls_span_of(&timeline->records), false, error));
    while (timeline->now.state != state) LS_TRY(ls_player_advance(player, error));
    player->lost = false;
    return LS_OK;
}

ls_result ls_player_go_to(ls_player *player, ls_moment moment, ls_error *error)
{
    LS_TRY(start_from(player, moment.segment, NULL, error));
    return play_on_to(player, moment.state, error);
}

/* The hash shows that the caller has not changed the world. */
static bool can_play_on(ls_player *player, ls_moment moment, uint64_t earliest)
{
    const ls_timeline *timeline = &player->timeline;
    return timeline->now.segment == moment.segment && earliest <= timeline->now.state &&
           timeline->now.state < moment.state && !ls_player_approximate(player) &&
           ls_world_hash(player->world) == timeline->hash;
}

ls_result ls_player_jump_to(ls_player *player, ls_moment moment, ls_error *error)
{
    const uint64_t first = first_state_of(player, moment.segment);
    const ls_checkpoint *nearest = ls_checkpoints_find(&player->replay->checkpoints, moment.segment,
                                                       moment.state - first, ls_player_shows_records(player));
    if (!can_play_on(player, moment, first + (nearest ? nearest->steps : 0)))
        LS_TRY(start_from(player, moment.segment, nearest, error));
    return play_on_to(player, moment.state, error);
}

ls_result ls_player_seek(ls_player *player, uint64_t state, ls_error *error)
{
    ls_moment moment = {0, state};
    if (!ls_index_find_state(&player->replay->index, state, &moment.segment))
        return LS_FAIL(error, LS_ERROR_NOT_FOUND,
                       "%s: there is no state %" PRIu64 "; it starts at %" PRIu64 " and ends at %" PRIu64,
                       player->replay->name, state, ls_replay_first_state(player->replay),
                       ls_replay_last_state(player->replay));
    return ls_replay_named(player->replay, ls_player_jump_to(player, moment, error), error);
}
