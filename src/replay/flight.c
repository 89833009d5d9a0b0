#include "replay/flight.h"

#include "replay/recorder.h"

/* A quarter of the memory lists the events, and the rest holds their bytes. What lies between two keyframes may fill a
 * quarter of either, so both keyframes fit beside it if three do. */
enum { SHARES = 4, KEYFRAMES_THAT_FIT = 3 };

static ls_result too_small(const ls_flight_log *log, ls_error *error)
{
    return LS_FAIL(error, LS_ERROR_LIMIT, "flight_bytes is %u, too few for this world's keyframes and one step",
                   log->bytes);
}

ls_result ls_flight_reserve(const ls_flight_log *log, ls_held *held, size_t image_size, ls_error *error)
{
    const uint32_t share = log->bytes / SHARES / LS_ALIGNMENT * LS_ALIGNMENT;
    const uint32_t events = share / (uint32_t)sizeof(ls_held_event), bytes = share * (SHARES - 1);
    if (image_size >= bytes / KEYFRAMES_THAT_FIT) return too_small(log, error);
    held->events.items = ls_allocate(held->bytes.allocator, events, sizeof(ls_held_event));
    held->events.capacity = held->events.items ? events : 0;
    held->bytes.bytes.items = ls_allocate(held->bytes.allocator, bytes, 1);
    held->bytes.bytes.capacity = held->bytes.bytes.items ? bytes : 0;
    return held->events.items && held->bytes.bytes.items ? LS_OK : LS_OUT_OF_MEMORY(error);
}

static bool is_kind(const ls_held *held, uint32_t index, uint32_t kind)
{
    return index < held->events.count && held->events.items[index].event.kind == kind;
}

/* The count of events if there is none. */
static uint32_t keyframe_from(const ls_held *held, uint32_t index)
{
    while (index < held->events.count && !is_kind(held, index, LS_KIND_KEYFRAME)) ++index;
    return index;
}

static void drop_before(ls_flight_log *log, ls_held *held, uint32_t keyframe)
{
    while (keyframe && is_kind(held, keyframe - 1, LS_KIND_ASSET)) --keyframe;
    ls_held_drop_first(held, keyframe);
    held->base = (ls_held_event){0}; /* nothing has been written that a restore could go back to */
    log->latest -= keyframe;
}

/* Steps are counted, as a jump can give them any numbers. */
static void drop_what_is_old(ls_flight_log *log, ls_held *held)
{
    uint64_t steps = 0;
    for (uint32_t i = held->events.count; i-- > 0;) {
        steps += is_kind(held, i, LS_KIND_HASH);
        if (steps < log->steps || !is_kind(held, i, LS_KIND_KEYFRAME)) continue;
        drop_before(log, held, i);
        return;
    }
}

ls_result ls_flight_push(ls_flight_log *log, ls_held *held, const ls_recorder_event *event, uint64_t stamp,
                         ls_error *error)
{
    const ls_byte_array *bytes = &held->bytes.bytes;
    while (held->events.count == held->events.capacity || event->bytes.size >= bytes->capacity - bytes->count) {
        const uint32_t second = keyframe_from(held, keyframe_from(held, 0) + 1);
        if (second >= held->events.count) return too_small(log, error);
        drop_before(log, held, second);
    }
    if (!ls_held_push(held, event, stamp)) return LS_OUT_OF_MEMORY(error);
    if (event->kind != LS_KIND_KEYFRAME) return LS_OK;
    log->latest = held->events.count - 1;
    drop_what_is_old(log, held);
    return LS_OK;
}

bool ls_flight_wants_keyframe(ls_flight_log *log, const ls_held *held)
{
    if (!is_kind(held, log->latest, LS_KIND_KEYFRAME))
        for (log->latest = held->events.count - 1; !is_kind(held, log->latest, LS_KIND_KEYFRAME);) --log->latest;
    const ls_held_event *latest = &held->events.items[log->latest];
    return held->events.count - log->latest > held->events.capacity / SHARES ||
           held->bytes.bytes.count - latest->offset - latest->event.bytes.size > held->bytes.bytes.capacity / SHARES;
}

static ls_result encode(const ls_recorder *recorder, ls_encoder *encoder, ls_error *error)
{
    LS_TRY(ls_encoder_start(encoder, &recorder->allocator, ls_recorder_encoding(recorder), error));
    for (uint32_t i = 0; i < recorder->held.events.count; ++i) {
        const ls_recorder_event event = ls_held_get(&recorder->held, i);
        if (event.kind != LS_KIND_STAMP) LS_TRY(ls_encoder_add(encoder, &event, error));
    }
    return ls_encoder_finish(encoder, error);
}

/* To the path, if there is one. */
static ls_result write_out(const ls_recorder *recorder, const char *path, const ls_sink *sink, ls_error *error)
{
    if (!recorder || !recorder->flight.steps || !(path || (sink && sink->write)))
        return LS_FAIL(error, LS_ERROR_INVALID, "it is no flight recorder, or the path or the sink is NULL");
    if (keyframe_from(&recorder->held, 0) == recorder->held.events.count) return ls_recorder_status(recorder, error);
    ls_encoder *encoder = ls_allocate_zeroed(&recorder->allocator, 1, sizeof *encoder);
    if (!encoder) return LS_OUT_OF_MEMORY(error);
    ls_result result = encode(recorder, encoder, error);
    ls_writer *file = &encoder->output.compressed;
    if (result == LS_OK)
        result = path ? ls_recorder_write_whole(recorder, path, ls_span_of(file), error)
                      : ls_destination_take(&(ls_destination){NULL, *sink}, file, error);
    if (result != LS_OK && path) ls_error_prefix(error, "%s", path);
    ls_encoder_free(encoder);
    ls_release(&recorder->allocator, encoder, 1, sizeof *encoder);
    return result == LS_OK ? ls_recorder_status(recorder, error) : result;
}

ls_result ls_recorder_write_flight(const ls_recorder *recorder, const char *path, ls_error *error)
{
    return write_out(recorder, path, NULL, error);
}

ls_result ls_recorder_send_flight(const ls_recorder *recorder, const ls_sink *sink, ls_error *error)
{
    return write_out(recorder, NULL, sink, error);
}
