#include "replay/encoder.h"

#include "replay/trace.h"

#include <string.h>

/* A step with very many commands is flushed in parts of about this size. */
enum { FLUSH_TARGET = 1 << 20 };

/* Writes `payload` as a record, and empties it. */
static ls_result put(ls_encoder *encoder, uint32_t kind, ls_error *error)
{
    ls_output *output = &encoder->output;
    if (encoder->payload.failed) return LS_OUT_OF_MEMORY(error);
    ls_record record = {.kind = kind < LS_KIND_COMMAND ? kind : LS_KIND_COMMAND,
                        .payload = ls_span_of(&encoder->payload),
                        .starts_frame = kind == LS_KIND_KEYFRAME || kind == LS_KIND_ASSET};
    if (record.starts_frame) LS_TRY(ls_output_end_frame(output, error));
    record.place = output->end;

    const uint32_t start = output->records.bytes.count;
    ls_write_varint(&output->records, kind);
    if (kind >= LS_KIND_HEADER && kind < LS_KIND_COMMAND) ls_write_varint(&output->records, record.payload.size);
    ls_write_bytes(&output->records, record.payload.bytes, record.payload.size);
    if (output->records.failed) return LS_OUT_OF_MEMORY(error);
    record.encoded_size = output->records.bytes.count - start;
    LS_TRY(ls_index_add(&encoder->index, &record, error));
    ls_writer_empty(&encoder->payload);

    /* A hash waits for the next step's flush, which makes one write a step. */
    const bool urgent = kind == LS_KIND_STEP || kind == LS_KIND_FAILED || kind == LS_KIND_KEYFRAME;
    return urgent || output->records.bytes.count >= FLUSH_TARGET ? ls_output_flush(output, error) : LS_OK;
}

ls_result ls_encoder_start(ls_encoder *encoder, const ls_allocator *allocator, ls_encoding encoding, ls_error *error)
{
    encoder->index.allocator = encoder->payload.allocator = encoder->last_commands.allocator = allocator;
    encoder->keyframe.allocator = encoder->traced.allocator = encoder->now_traced.allocator = allocator;
    encoder->makes_traces = encoding.makes_traces;
    encoder->watch = encoding.watch;
    if (!ls_write_space(&encoder->last_commands, (size_t)encoding.command_types * LS_MAX_RECORD_SIZE))
        return LS_OUT_OF_MEMORY(error);
    LS_TRY(ls_output_start(&encoder->output, allocator, error));
    ls_write_bytes(&encoder->payload, encoding.header.bytes, encoding.header.size);
    return put(encoder, LS_KIND_HEADER, error);
}

void ls_encoder_free(ls_encoder *encoder)
{
    ls_output_free(&encoder->output);
    ls_index_free(&encoder->index);
    ls_writer_free(&encoder->payload);
    ls_writer_free(&encoder->keyframe);
    ls_writer_free(&encoder->last_commands);
    ls_writer_free(&encoder->traced);
    ls_writer_free(&encoder->now_traced);
}

static ls_result put_asset(ls_encoder *encoder, const ls_asset *asset, ls_error *error)
{
    const ls_asset_name name = ls_asset_get_name(asset);
    uint32_t number;
    if (ls_index_find_asset(&encoder->index, name, &number)) return LS_OK;
    size_t size;
    const void *bytes = ls_asset_bytes(asset, &size);
    ls_write_uint(&encoder->payload, name.low, 8);
    ls_write_uint(&encoder->payload, name.high, 8);
    ls_write_bytes(&encoder->payload, bytes, size);
    return put(encoder, LS_KIND_ASSET, error);
}

static ls_result keep_traced(ls_encoder *encoder, ls_span state, ls_writer *kept, ls_error *error)
{
    ls_state_filter(state, encoder->watch, kept);
    return kept->failed ? LS_OUT_OF_MEMORY(error) : LS_OK;
}

static ls_result put_keyframe(ls_encoder *encoder, ls_error *error)
{
    memset(encoder->last_commands.bytes.items, 0, encoder->last_commands.bytes.count);
    encoder->step_bytes = 0;
    ls_writer_swap(&encoder->payload, &encoder->keyframe);
    const ls_result result = put(encoder, LS_KIND_KEYFRAME, error);
    ls_writer_swap(&encoder->payload, &encoder->keyframe);
    return result;
}

static ls_result take_keyframe(ls_encoder *encoder, const ls_recorder_event *event, ls_error *error)
{
    if (encoder->makes_traces) LS_TRY(keep_traced(encoder, event->bytes, &encoder->traced, error));
    const uint32_t reason = encoder->index.segments.count ? event->detail : LS_KEYFRAME_OPENING;
    ls_write_keyframe_head(&encoder->keyframe, (ls_keyframe_head){reason, event->state, event->hash});
    ls_write_bytes(&encoder->keyframe, event->bytes.bytes, event->bytes.size);
    if (encoder->keyframe.failed) return LS_OUT_OF_MEMORY(error);
    return reason == LS_KEYFRAME_PERIODIC ? LS_OK : put_keyframe(encoder, error);
}

static ls_result put_trace(ls_encoder *encoder, ls_span bytes, ls_error *error)
{
    if (encoder->makes_traces) {
        LS_TRY(keep_traced(encoder, bytes, &encoder->now_traced, error));
        ls_trace_make(ls_span_of(&encoder->traced), ls_span_of(&encoder->now_traced), &encoder->payload);
        ls_writer_swap(&encoder->traced, &encoder->now_traced);
    } else {
        ls_write_bytes(&encoder->payload, bytes.bytes, bytes.size);
    }
    return put(encoder, LS_KIND_TRACE, error);
}

/* A command, a query or a note. */
static ls_result put_item(ls_encoder *encoder, const ls_recorder_event *event, ls_error *error)
{
    encoder->step_bytes += event->bytes.size + LS_ITEM_OVERHEAD;
    if (encoder->step_bytes > LS_MAX_STEP_BYTES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "one step's commands, queries and notes are past the limit of %d bytes",
                       LS_MAX_STEP_BYTES);
    if (event->kind == LS_KIND_COMMAND) {
        unsigned char *last = encoder->last_commands.bytes.items + (size_t)event->detail * LS_MAX_RECORD_SIZE;
        const uint32_t phase = encoder->index.within_step ? LS_PHASE_WITHIN_STEP : LS_PHASE_BEFORE_STEP;
        ls_command_pack(&encoder->payload, event->bytes.bytes, last, (uint32_t)event->bytes.size);
        return put(encoder, LS_KIND_COMMAND + 2 * event->detail + phase, error);
    }
    if (event->kind == LS_KIND_INPUT) ls_write_varint(&encoder->payload, event->detail);
    ls_write_bytes(&encoder->payload, event->bytes.bytes, event->bytes.size);
    return put(encoder, event->kind, error);
}

ls_result ls_encoder_add(ls_encoder *encoder, const ls_recorder_event *event, ls_error *error)
{
    if (encoder->keyframe.bytes.count) LS_TRY(put_keyframe(encoder, error));
    switch (event->kind) {
    case LS_KIND_STEP: return put(encoder, LS_KIND_STEP, error);
    case LS_KIND_ASSET: return put_asset(encoder, event->asset, error);
    case LS_KIND_TRACE: return put_trace(encoder, event->bytes, error);
    case LS_KIND_KEYFRAME: return take_keyframe(encoder, event, error);
    case LS_KIND_HASH:
        encoder->step_bytes = 0;
        ls_write_uint(&encoder->payload, event->hash, 8);
        return put(encoder, LS_KIND_HASH, error);
    case LS_KIND_FAILED: ls_write_uint(&encoder->payload, event->detail, 4); return put(encoder, LS_KIND_FAILED, error);
    default: return put_item(encoder, event, error);
    }
}

ls_result ls_encoder_finish(ls_encoder *encoder, ls_error *error)
{
    ls_output *output = &encoder->output;
    LS_TRY(ls_output_end_frame(output, error));
    const ls_place place = output->end;
    ls_index_write(&encoder->index, &encoder->payload);
    if (encoder->payload.failed) return LS_OUT_OF_MEMORY(error);
    ls_write_varint(&output->records, LS_KIND_INDEX);
    ls_write_span(&output->records, encoder->payload.bytes.items, encoder->payload.bytes.count);
    return ls_output_finish(output, place, error);
}
