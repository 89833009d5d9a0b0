/* Asking a recorded query again, and saying how its answer differs. */
#include "replay/answer_diff.h"
#include "replay/player.h"

#include <inttypes.h>

struct ls_query_room {
    ls_shape_def shapes[LS_MAX_QUERY_SHAPES];
    ls_body ignored[LS_MAX_IGNORED_BODIES];
    ls_hit hits[LS_MAX_RECORDED_HITS];
    ls_stored_hit stored[LS_MAX_RECORDED_HITS];
    ls_report report;
    char summary[400]; /* the report's first line, without the file and the step */
};

void ls_player_free_queries(ls_player *player)
{
    ls_release(&player->replay->allocator, player->query_room, 1, sizeof *player->query_room);
}

static ls_result unpack(ls_player *player, const ls_recorded_query *recorded, ls_query *query, ls_error *error)
{
    ls_query_room *room = player->query_room;
    *query = ls_query_of_head(&recorded->head);
    query->shapes = room->shapes;
    query->filter.ignored = room->ignored;
    for (size_t i = 0; i < query->shape_count; ++i) {
        ls_query_part part;
        ls_record_swap(&ls_query_part_layout, recorded->parts + i * sizeof part, &part);
        room->shapes[i] = ls_shape_of_part(&part);
        LS_TRY(ls_shelf_get(&player->shelf, part.asset, &room->shapes[i].asset, error));
    }
    ls_reader keys = ls_reader_of(recorded->ignored, query->filter.ignored_count * sizeof(ls_body));
    for (uint32_t i = 0; i < query->filter.ignored_count; ++i)
        room->ignored[i].key = ls_read_uint(&keys, sizeof(ls_body));
    return LS_OK;
}

static void compare(ls_player *player, uint32_t index, const ls_recorded_query *recorded, uint32_t count)
{
    ls_query_room *room = player->query_room;
    ls_recorded_query answers[2] = {*recorded, *recorded};
    answers[0].head.count = count;
    if (count < recorded->head.hit_count) answers[0].head.hit_count = count;
    answers[0].hits = (const unsigned char *)room->stored;
    for (uint32_t i = 0; i < answers[0].head.hit_count; ++i) {
        const ls_stored_hit hit = ls_stored_hit_of(&room->hits[i]);
        ls_record_swap(&ls_hit_layout, &hit, &room->stored[i]);
    }
    if (!ls_answers_differ(answers)) return;
    ls_report_start(&room->report, player->replay->name, "here", "in the file");
    ls_report_answers(&room->report, answers, player->timeline.now.state, index,
                      ls_text_in(room->summary, sizeof room->summary));
    player->answered_otherwise = true;
}

ls_result ls_player_ask_again(ls_player *player, uint32_t index, ls_error *error)
{
    const ls_item *item = &player->timeline.step.queries.items[index];
    if (!player->query_room)
        player->query_room = ls_allocate_zeroed(&player->replay->allocator, 1, sizeof *player->query_room);
    if (!player->query_room) return LS_OUT_OF_MEMORY(error);
    ls_recorded_query recorded;
    if (!ls_query_parse((ls_span){ls_item_bytes(&player->timeline, item), item->size}, &recorded))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: query %u is malformed", index);
    ls_query query;
    LS_TRY(unpack(player, &recorded, &query, error));
    uint32_t count;
    /* Recorded in turn, so that a recording of the player's world has the queries too. */
    if (ls_world_query_recorded(player->world, &query, player->query_room->hits, recorded.head.hit_count, &count) !=
        LS_OK)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: query %u is refused: %s", index,
                       ls_world_error(player->world));
    if (!player->answered_otherwise) compare(player, index, &recorded, count);
    return LS_OK;
}

ls_result ls_player_check_answers(const ls_player *player, ls_error *error)
{
    return player->answered_otherwise ? LS_FAIL(error, LS_ERROR_DIVERGED, "%s", player->query_room->summary) : LS_OK;
}

ls_result ls_player_ask_only(ls_player *player, ls_error *error)
{
    player->asks = true;
    ls_result result = ls_player_has_questions(player) ? ls_player_execute(player, error) : LS_OK;
    player->asks = false;
    if (result == LS_OK) result = ls_player_check_answers(player, error);
    if (result != LS_OK) ls_error_prefix(error, "step %" PRIu64, player->timeline.now.state);
    return result;
}

const ls_difference *ls_player_other_answer(const ls_player *player)
{
    return &player->query_room->report.difference;
}
