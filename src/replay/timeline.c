#include "replay/timeline.h"

#include "replay/notes.h"
#include "replay/text.h"
#include "replay/trace.h"

#include <inttypes.h>
#include <string.h>

ls_result ls_timeline_open(ls_timeline *timeline, const ls_replay *replay, ls_error *error)
{
    const ls_writer empty = {.allocator = &replay->allocator};
    *timeline = (ls_timeline){.replay = replay, .last_commands = empty, .records = empty, .spare = empty};
    timeline->step = (ls_recorded_step){.kind = LS_STEP_END, .bytes = empty, .trace = empty, .keyframe = empty};
    if (!ls_write_space(&timeline->last_commands, (size_t)replay->header.commands.count * LS_MAX_RECORD_SIZE))
        return LS_OUT_OF_MEMORY(error);
    return ls_input_open(&timeline->input, &replay->source, &replay->allocator, error);
}

void ls_timeline_close(ls_timeline *timeline)
{
    ls_recorded_step *step = &timeline->step;
    LS_FREE(step->bytes.allocator, step->commands);
    LS_FREE(step->bytes.allocator, step->inputs);
    LS_FREE(step->bytes.allocator, step->marks);
    LS_FREE(step->bytes.allocator, step->queries);
    LS_FREE(step->bytes.allocator, step->game_hashes);
    LS_FREE(step->bytes.allocator, step->lines);
    ls_writer_free(&step->bytes);
    ls_writer_free(&step->trace);
    ls_writer_free(&step->keyframe);
    ls_writer_free(&timeline->last_commands);
    ls_writer_free(&timeline->records);
    ls_writer_free(&timeline->spare);
    ls_input_close(&timeline->input);
}

static ls_result malformed(const ls_timeline *timeline, const char *fault, ls_error *error)
{
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged near step %" PRIu64 ": %s", timeline->now.state, fault);
}

/* Skips assets and unknown optional records. The end of what can be played reads as LS_KIND_INDEX. */
static ls_result next_record(ls_timeline *timeline, ls_record *record, ls_error *error)
{
    ls_input *input = &timeline->input;
    do {
        *record = (ls_record){.kind = LS_KIND_INDEX};
        if (!input->records.left && input->at.stream >= timeline->replay->stream_end) return LS_OK;
        LS_TRY(ls_input_next(input, &timeline->replay->header, record, error));
    } while (record->kind == LS_KIND_ASSET || (record->kind > LS_KIND_LAST_KNOWN && record->kind < LS_KIND_COMMAND));
    return LS_OK;
}

static void put_back(ls_timeline *timeline, const ls_record *record)
{
    if (!record->encoded_size) return;
    timeline->input.records.at -= record->encoded_size;
    timeline->input.records.left += record->encoded_size;
}

static ls_result take_keyframe(ls_timeline *timeline, const ls_record *record, ls_error *error)
{
    const ls_index *index = &timeline->replay->index;
    ls_reader reader = ls_reader_of(record->payload.bytes, record->payload.size);
    const ls_keyframe_head head = ls_read_keyframe_head(&reader);
    if (record->kind != LS_KIND_KEYFRAME || reader.failed || timeline->segments_read == index->segments.count)
        return malformed(timeline, "a keyframe is missing, malformed or not in the index", error);
    const ls_segment *segment = &index->segments.items[timeline->segments_read++];
    if (head.state != segment->first_state || head.reason != segment->reason ||
        record->place.stream != segment->place.stream || record->place.file != segment->place.file)
        return malformed(timeline, "a keyframe does not match the index", error);
    timeline->step.hash = head.hash;
    memset(timeline->last_commands.bytes.items, 0, timeline->last_commands.bytes.count);
    LS_TRY(ls_state_check_framing((ls_span){reader.at, reader.left}, error));
    ls_writer_empty(&timeline->step.keyframe);
    ls_write_bytes(&timeline->step.keyframe, reader.at, reader.left);
    return timeline->step.keyframe.failed ? LS_OUT_OF_MEMORY(error) : LS_OK;
}

static ls_result take_item(ls_timeline *timeline, const ls_record *record, ls_error *error)
{
    ls_recorded_step *step = &timeline->step;
    ls_item item = {record->type, record->phase, step->bytes.bytes.count, 0};
    ls_span bytes = record->payload;
    ls_item_array *items = &step->marks;
    if (record->kind == LS_KIND_COMMAND) {
        unsigned char *last = timeline->last_commands.bytes.items + (size_t)record->type * LS_MAX_RECORD_SIZE;
        bytes = (ls_span){last, ls_item_layout(timeline, &item)->size};
        ls_command_unpack(record->payload, last, (uint32_t)bytes.size);
        items = &step->commands;
    } else if (record->kind == LS_KIND_INPUT) {
        ls_reader reader = ls_reader_of(bytes.bytes, bytes.size);
        const uint64_t channel = ls_read_varint(&reader);
        if (reader.failed || channel > UINT32_MAX) return malformed(timeline, "an input is malformed", error);
        item.detail = (uint32_t)channel;
        bytes = (ls_span){reader.at, reader.left};
        items = &step->inputs;
    } else if (record->kind == LS_KIND_QUERY) {
        item.detail = step->commands.count;
        items = &step->queries;
    } else if (record->kind == LS_KIND_GAME_HASH) {
        if (!ls_game_hash_name_fits(bytes.size - LS_GAME_HASH_SIZE))
            return malformed(timeline, "a game hash is malformed", error);
        items = &step->game_hashes;
    } else if (record->kind == LS_KIND_LINES) {
        if (!ls_lines_check(bytes)) return malformed(timeline, "debug lines are malformed", error);
        items = &step->lines;
    }
    /* Each item is kept with a NUL after it, which counts towards its overhead. */
    const uint64_t earlier = step->item_count++;
    if (bytes.size > LS_MAX_NOTE_BYTES ||
        item.offset - earlier + bytes.size + (earlier + 1) * LS_ITEM_OVERHEAD > LS_MAX_STEP_BYTES)
        return malformed(timeline, "its commands, queries and notes are past the format's limits", error);
    item.size = (uint32_t)bytes.size;
    unsigned char *copy = ls_write_space(&step->bytes, bytes.size + 1);
    if (!copy || !LS_PUSH(step->bytes.allocator, *items, item)) return LS_OUT_OF_MEMORY(error);
    memcpy(copy, bytes.bytes, bytes.size);
    if (record->kind == LS_KIND_MARK || record->kind == LS_KIND_GAME_HASH) {
        const size_t text_at = record->kind == LS_KIND_MARK ? 0 : LS_GAME_HASH_SIZE;
        ls_text_copy_printable((char *)copy + text_at, (ls_span){bytes.bytes + text_at, bytes.size - text_at});
    }
    return LS_OK;
}

static bool is_note(uint32_t kind)
{
    return kind == LS_KIND_INPUT || kind == LS_KIND_MARK || kind == LS_KIND_GAME_HASH || kind == LS_KIND_LINES;
}

/* A periodic keyframe belongs to the step before it. */
static ls_result take_hash(ls_timeline *timeline, const ls_record *record, ls_error *error)
{
    ls_reader reader = ls_reader_of(record->payload.bytes, record->payload.size);
    const uint64_t hash = timeline->step.hash = ls_read_uint(&reader, 8);
    timeline->step.kind = LS_STEP_HASHED;
    ls_record next;
    LS_TRY(next_record(timeline, &next, error));
    if (next.kind != LS_KIND_KEYFRAME || !next.payload.size || next.payload.bytes[0] != LS_KEYFRAME_PERIODIC) {
        put_back(timeline, &next);
        return LS_OK;
    }
    LS_TRY(take_keyframe(timeline, &next, error));
    return timeline->step.hash == hash ? LS_OK : malformed(timeline, "a keyframe has not its step's hash", error);
}

static ls_result read_step(ls_timeline *timeline, ls_error *error)
{
    ls_recorded_step *step = &timeline->step;
    for (bool running = false;;) {
        ls_record record;
        LS_TRY(next_record(timeline, &record, error));
        if (is_note(record.kind) || (record.kind == LS_KIND_QUERY && !running) ||
            (record.kind == LS_KIND_COMMAND && running == (record.phase == LS_PHASE_WITHIN_STEP))) {
            LS_TRY(take_item(timeline, &record, error));
        } else if (record.kind == LS_KIND_STEP && !running) {
            running = true;
        } else if (record.kind == LS_KIND_TRACE && running && timeline->replay->header.trace &&
                   !step->trace.bytes.count) {
            ls_write_bytes(&step->trace, record.payload.bytes, record.payload.size);
            if (step->trace.failed) return LS_OUT_OF_MEMORY(error);
        } else if (record.kind == LS_KIND_HASH && running) {
            return take_hash(timeline, &record, error);
        } else if (record.kind == LS_KIND_FAILED && running) {
            ls_reader reader = ls_reader_of(record.payload.bytes, record.payload.size);
            step->kind = LS_STEP_FAILED;
            step->failure = (uint32_t)ls_read_uint(&reader, 4);
            return LS_OK;
        } else if (record.kind == LS_KIND_KEYFRAME && !running) {
            step->kind = LS_STEP_RESTORE;
            return take_keyframe(timeline, &record, error);
        } else if (record.kind == LS_KIND_INDEX) {
            put_back(timeline, &record);
            step->kind = running ? LS_STEP_UNHASHED : LS_STEP_END;
            return LS_OK;
        } else {
            return malformed(timeline, "records are out of order", error);
        }
    }
}

/* The index is as untrusted as the steps, so each is held to the other. */
static bool agrees_with_index(const ls_timeline *timeline)
{
    const ls_index *index = &timeline->replay->index;
    const ls_segment *segment = &index->segments.items[timeline->now.segment];
    const uint64_t left = segment->last_state - timeline->now.state;
    switch (timeline->step.kind) {
    case LS_STEP_FAILED: return left == 0;
    case LS_STEP_END: return left == 0 && timeline->segments_read == index->segments.count;
    case LS_STEP_RESTORE: return left == 0 && segment[1].reason == LS_KEYFRAME_RESTORE;
    default: return timeline->step.keyframe.bytes.count ? left == 1 : left > 0;
    }
}

static ls_result load_step(ls_timeline *timeline, ls_error *error)
{
    ls_recorded_step *step = &timeline->step;
    step->hash = 0;
    step->commands.count = step->inputs.count = step->marks.count = step->queries.count = 0;
    step->game_hashes.count = step->lines.count = step->item_count = 0;
    ls_writer_empty(&step->bytes);
    ls_writer_empty(&step->trace);
    ls_writer_empty(&step->keyframe);
    LS_TRY(read_step(timeline, error));
    return agrees_with_index(timeline) ? LS_OK : malformed(timeline, "the steps do not match the index", error);
}

static void enter_keyframe(ls_timeline *timeline)
{
    const uint32_t segment = timeline->segments_read - 1;
    timeline->now = (ls_moment){segment, timeline->replay->index.segments.items[segment].first_state};
    timeline->hash = timeline->step.hash;
    timeline->knowledge = LS_KNOWS_KEYFRAME;
    ls_writer_swap(&timeline->records, &timeline->step.keyframe);
}

ls_result ls_timeline_seek(ls_timeline *timeline, uint32_t segment, ls_error *error)
{
    ls_input_seek(&timeline->input, timeline->replay->index.segments.items[segment].place);
    timeline->segments_read = segment;
    ls_record record;
    LS_TRY(next_record(timeline, &record, error));
    LS_TRY(take_keyframe(timeline, &record, error));
    enter_keyframe(timeline);
    return load_step(timeline, error);
}

static ls_result apply_trace(ls_timeline *timeline, ls_error *error)
{
    const ls_watch watch = ls_replay_watch(timeline->replay);
    if (watch.count && timeline->knowledge == LS_KNOWS_KEYFRAME) {
        ls_state_filter(ls_span_of(&timeline->records), watch, &timeline->spare);
        if (timeline->spare.failed) return LS_OUT_OF_MEMORY(error);
        ls_writer_swap(&timeline->records, &timeline->spare);
    }
    LS_TRY(ls_trace_apply(ls_span_of(&timeline->records), ls_span_of(&timeline->step.trace), &timeline->spare, error));
    ls_writer_swap(&timeline->records, &timeline->spare);
    timeline->knowledge = watch.count ? LS_KNOWS_WATCHED_RECORDS : LS_KNOWS_TRACED_RECORDS;
    return LS_OK;
}

ls_result ls_timeline_advance(ls_timeline *timeline, ls_error *error)
{
    const ls_recorded_step *step = &timeline->step;
    if (step->keyframe.bytes.count) {
        enter_keyframe(timeline);
    } else if (step->kind != LS_STEP_FAILED) {
        ++timeline->now.state;
        if (step->kind == LS_STEP_HASHED) timeline->hash = step->hash;
        if (step->trace.bytes.count && timeline->knowledge != LS_KNOWS_NO_RECORDS)
            LS_TRY(apply_trace(timeline, error));
        else
            timeline->knowledge = LS_KNOWS_NO_RECORDS;
    }
    return load_step(timeline, error);
}
