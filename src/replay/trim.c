/* A range of a replay's steps, encoded again from its own records and under its own header. */
#include "replay/copy.h"
#include "replay/destination.h"
#include "replay/encoder.h"
#include "replay/recorded_query.h"

typedef struct trimmer {
    ls_encoder encoder;
    ls_copy *copy;
    ls_player *player;
    ls_destination destination;
} trimmer;

static ls_result put(trimmer *t, ls_recorder_event event, ls_error *error)
{
    return ls_encoder_add(&t->encoder, &event, error);
}

static ls_result put_asset(trimmer *t, ls_asset_name name, ls_error *error)
{
    ls_asset *asset = NULL;
    LS_TRY(ls_shelf_get(&t->player->shelf, name, &asset, error));
    return asset ? put(t, (ls_recorder_event){.kind = LS_KIND_ASSET, .asset = asset}, error) : LS_OK;
}

static ls_result put_assets_of(trimmer *t, const ls_layout *layout, const unsigned char *record, ls_error *error)
{
    for (const ls_field *field = layout->fields; field < layout->fields + layout->field_count; ++field)
        if (field->type == LS_FIELD_ASSET) LS_TRY(put_asset(t, ls_stored_asset(field, record), error));
    return LS_OK;
}

/* Of the timeline's present state. */
static ls_result put_keyframe(trimmer *t, uint32_t reason, ls_span image, ls_error *error)
{
    const ls_timeline *timeline = &t->player->timeline;
    const ls_asset_shelf *shelf = &t->player->shelf;
    LS_TRY(ls_shelf_stock(&t->player->shelf, image, error));
    for (uint32_t rank = 0; rank < shelf->by_number.count; ++rank) {
        ls_asset *asset = shelf->by_number.items[shelf->replay->index.assets_by_name.items[rank]];
        if (asset) LS_TRY(put(t, (ls_recorder_event){.kind = LS_KIND_ASSET, .asset = asset}, error));
    }
    return put(t, (ls_recorder_event){LS_KIND_KEYFRAME, reason, timeline->now.state, timeline->hash, NULL, image},
               error);
}

static ls_result put_item(trimmer *t, uint32_t kind, const ls_item *item, ls_error *error)
{
    const ls_timeline *timeline = &t->player->timeline;
    const ls_span bytes = ls_item_span(timeline, item);
    if (kind == LS_KIND_COMMAND) LS_TRY(put_assets_of(t, ls_item_layout(timeline, item), bytes.bytes, error));
    if (kind == LS_KIND_QUERY) {
        ls_recorded_query query;
        if (!ls_query_parse(bytes, &query)) return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: a query is malformed");
        for (size_t i = 0; i < query.head.shape_count; ++i)
            LS_TRY(put_assets_of(t, &ls_query_part_layout, query.parts + i * ls_query_part_layout.size, error));
    }
    return put(t, (ls_recorder_event){.kind = kind, .detail = item->detail, .bytes = bytes}, error);
}

/* In the order recorded, with the STEP record among them. */
static ls_result put_items(trimmer *t, ls_error *error)
{
    const ls_recorded_step *step = &t->player->timeline.step;
    struct list {
        const ls_item_array *items;
        uint32_t kind, done;
    } lists[] = {{&step->commands, LS_KIND_COMMAND, 0},      {&step->queries, LS_KIND_QUERY, 0},
                 {&step->inputs, LS_KIND_INPUT, 0},          {&step->marks, LS_KIND_MARK, 0},
                 {&step->game_hashes, LS_KIND_GAME_HASH, 0}, {&step->lines, LS_KIND_LINES, 0}};
    bool begins = step->kind != LS_STEP_RESTORE && step->kind != LS_STEP_END;
    for (;;) {
        struct list *from = NULL;
        const ls_item *next = NULL;
        for (struct list *list = lists; list < lists + LS_COUNT_OF(lists); ++list) {
            if (list->done == list->items->count || (next && next->offset < list->items->items[list->done].offset))
                continue;
            from = list;
            next = &list->items->items[list->done];
        }
        if (begins && (!next || next->phase == LS_PHASE_WITHIN_STEP)) {
            LS_TRY(put(t, (ls_recorder_event){.kind = LS_KIND_STEP}, error));
            begins = false;
        }
        if (!next) return LS_OK;
        LS_TRY(put_item(t, from->kind, next, error));
        ++from->done;
    }
}

static ls_result put_ending(trimmer *t, ls_error *error)
{
    ls_timeline *timeline = &t->player->timeline;
    const ls_recorded_step *step = &timeline->step;
    const uint32_t kind = step->kind;
    if (kind == LS_STEP_FAILED)
        LS_TRY(put(t, (ls_recorder_event){.kind = LS_KIND_FAILED, .detail = step->failure}, error));
    if (kind == LS_STEP_HASHED && step->trace.bytes.count)
        LS_TRY(put(t, (ls_recorder_event){.kind = LS_KIND_TRACE, .bytes = ls_span_of(&step->trace)}, error));
    if (kind == LS_STEP_HASHED) LS_TRY(put(t, (ls_recorder_event){.kind = LS_KIND_HASH, .hash = step->hash}, error));
    timeline->knowledge = LS_KNOWS_NO_RECORDS; /* the traces need not be applied */
    LS_TRY(ls_timeline_advance(timeline, error));
    ls_copy_count_step(t->copy, kind == LS_STEP_HASHED || kind == LS_STEP_UNHASHED);
    if (timeline->knowledge != LS_KNOWS_KEYFRAME) return LS_OK;
    return put_keyframe(t, kind == LS_STEP_RESTORE ? LS_KEYFRAME_RESTORE : LS_KEYFRAME_PERIODIC,
                        ls_span_of(&timeline->records), error);
}

static ls_result put_header(trimmer *t, ls_input *input, ls_error *error)
{
    const ls_replay *replay = t->player->replay;
    unsigned char start[LS_STREAM_MAGIC_SIZE + 4];
    ls_record header;
    LS_TRY(ls_input_open(input, &replay->source, &replay->allocator, error));
    LS_TRY(ls_input_read(input, start, sizeof start, error));
    LS_TRY(ls_input_next(input, &replay->header, &header, error));
    const ls_encoding encoding = {.header = header.payload, .command_types = replay->header.commands.count};
    return ls_encoder_start(&t->encoder, &replay->allocator, encoding, error);
}

static ls_result put_opening(trimmer *t, ls_error *error)
{
    ls_input input = {0};
    const ls_result result = put_header(t, &input, error);
    ls_input_close(&input);
    LS_TRY(result);

    ls_player *player = t->player;
    const ls_timeline *timeline = &player->timeline;
    const ls_moment start = t->copy->start;
    LS_TRY(ls_player_jump_to(player, start, error));
    if (timeline->knowledge < LS_KNOWS_TRACED_RECORDS && !ls_player_has_recorded_state(player))
        LS_TRY(ls_timeline_seek(&player->timeline, start.segment, error));
    const bool in_file = timeline->knowledge >= LS_KNOWS_TRACED_RECORDS;
    if (!in_file) LS_TRY(ls_state_of_world(player->world, &player->scratch, error));
    ls_copy_open_here(t->copy);
    return put_keyframe(t, LS_KEYFRAME_OPENING, ls_span_of(in_file ? &timeline->records : &player->scratch), error);
}

static ls_result about_the_copy(const trimmer *t, ls_result result, ls_error *error)
{
    if (result != LS_OK && t->copy->def.path) ls_error_prefix(error, "%s", t->copy->def.path);
    return result;
}

static ls_result deliver(trimmer *t, ls_error *error)
{
    return about_the_copy(t, ls_destination_take(&t->destination, &t->encoder.output.compressed, error), error);
}

static ls_result trim(trimmer *t, ls_error *error)
{
    const ls_replay *replay = t->player->replay;
    const char *path = t->copy->def.path;
    LS_TRY(ls_replay_named(replay, put_opening(t, error), error));
    if (path) LS_TRY(about_the_copy(t, ls_file_create(path, &t->destination.file, error), error));
    while (ls_copy_wants_step(t->copy)) {
        LS_TRY(ls_replay_named(replay, put_items(t, error), error));
        if (t->player->timeline.step.kind == LS_STEP_END) break;
        LS_TRY(ls_replay_named(replay, put_ending(t, error), error));
        LS_TRY(deliver(t, error));
    }
    LS_TRY(ls_encoder_finish(&t->encoder, error));
    return deliver(t, error);
}

static ls_result trim_and_close(ls_copy *copy, ls_error *error)
{
    trimmer t = {.copy = copy, .player = copy->player, .destination.sink = copy->def.sink};
    const ls_result result = trim(&t, error);
    ls_encoder_free(&t.encoder);
    const ls_result closed = ls_file_close(t.destination.file, result == LS_OK ? error : NULL);
    return result == LS_OK ? about_the_copy(&t, closed, error) : result;
}

ls_result ls_replay_trim(ls_replay *replay, const ls_copy_def *def, ls_copy_outcome *outcome, ls_error *error)
{
    ls_copy copy;
    const ls_result result = ls_copy_begin(&copy, replay, def, outcome, error);
    return ls_copy_end(&copy, result == LS_OK ? trim_and_close(&copy, error) : result, outcome);
}
