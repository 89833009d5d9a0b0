#include "replay/recorder.h"

#include "core/base/sort.h"
#include "core/world/definitions.h"
#include "core/world/serialize.h"
#include "replay/header.h"
#include "replay/text.h"

#include <string.h>

enum { SECONDS_IN_A_MINUTE = 60, MOST_FLIGHT_SECONDS = 3600, KEYFRAMES_IN_A_FLIGHT = 4 };

void ls_recorder_def_init(ls_recorder_def *def, uint32_t size)
{
    const ls_recorder_def defaults = {.mode = LS_RECORD_IMMEDIATE,
                                      .keyframe_interval = LS_KEYFRAME_EACH_MINUTE,
                                      .flight_seconds = 30,
                                      .flight_bytes = 32 << 20};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static ls_result check_def(const ls_recorder_def *def, ls_error *error)
{
    if (def->mode > LS_RECORD_CONFIRMED) return LS_FAIL(error, LS_ERROR_INVALID, "there is no mode %u", def->mode);
    if (def->trace > 1) return LS_FAIL(error, LS_ERROR_INVALID, "trace must be 0 or 1");
    if (def->never_overwrite > 1) return LS_FAIL(error, LS_ERROR_INVALID, "never_overwrite must be 0 or 1");
    if (def->watched_count && (!def->trace || !def->watched))
        return LS_FAIL(error, LS_ERROR_INVALID, "watched_count needs trace and watched to be set");
    if (def->watched_count > LS_MAX_WATCHED || def->metadata_count > LS_MAX_METADATA)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a replay has at most %d watched bodies and %d items of metadata",
                       LS_MAX_WATCHED, LS_MAX_METADATA);
    for (uint32_t i = 0; i < def->metadata_count; ++i) {
        if (!def->metadata || !def->metadata[i].name || !def->metadata[i].value)
            return LS_FAIL(error, LS_ERROR_INVALID, "metadata[%u] has no name or no value", i);
        if (strlen(def->metadata[i].name) > LS_MAX_NOTE_BYTES || strlen(def->metadata[i].value) > LS_MAX_NOTE_BYTES)
            return LS_FAIL(error, LS_ERROR_LIMIT, "metadata[%u] is longer than %d bytes", i, LS_MAX_NOTE_BYTES);
    }
    return LS_OK;
}

static uint32_t rate_of(const ls_world *world)
{
    ls_settings settings = ls_world_default().settings;
    ls_world_get_settings(world, &settings);
    return settings.rate;
}

static ls_result read_def(const ls_world *world, const ls_recorder_def *given, ls_recorder_def *def, ls_error *error)
{
    *def = ls_recorder_default();
    if (given) LS_TRY(ls_read_definition(given, def, sizeof *def, "ls_recorder_def", error));
    if (def->keyframe_interval == LS_KEYFRAME_EACH_MINUTE)
        def->keyframe_interval = SECONDS_IN_A_MINUTE * rate_of(world);
    return check_def(def, error);
}

static ls_result plan_flight(const ls_world *world, ls_recorder_def *def, ls_flight_log *flight, ls_error *error)
{
    if (def->trace)
        return LS_FAIL(error, LS_ERROR_INVALID, "a flight recorder keeps no trace; ls_replay_rerecord can add one");
    if (def->flight_seconds < 1 || def->flight_seconds > MOST_FLIGHT_SECONDS)
        return LS_FAIL(error, LS_ERROR_LIMIT, "flight_seconds must be from 1 to %d", MOST_FLIGHT_SECONDS);
    *flight = (ls_flight_log){.steps = (uint64_t)def->flight_seconds * rate_of(world), .bytes = def->flight_bytes};
    const uint64_t longest = (flight->steps + KEYFRAMES_IN_A_FLIGHT - 1) / KEYFRAMES_IN_A_FLIGHT;
    if (!def->keyframe_interval || def->keyframe_interval > longest) def->keyframe_interval = (uint32_t)longest;
    def->mode = LS_RECORD_CONFIRMED;
    return LS_OK;
}

static ls_result prepare(ls_recorder *recorder, const ls_world *world, ls_recorder_def def)
{
    ls_error *error = &recorder->error;
    recorder->keyframe_interval = def.keyframe_interval;
    recorder->holds = def.mode == LS_RECORD_CONFIRMED;
    recorder->traces = def.trace;
    recorder->never_overwrites = def.never_overwrite;
    if (!LS_RESIZE(&recorder->allocator, recorder->watched, def.watched_count)) return LS_OUT_OF_MEMORY(error);
    if (def.watched_count) {
        memcpy(recorder->watched.items, def.watched, def.watched_count * sizeof *def.watched);
        ls_sort_keys(&recorder->watched.items->key, def.watched_count);
        def.watched = recorder->watched.items;
    }
    ls_header_write(&recorder->header, &def);
    if (recorder->header.failed) return LS_OUT_OF_MEMORY(error);
    if (recorder->flight.steps)
        return ls_flight_reserve(&recorder->flight, &recorder->held, ls_world_image_size(world), error);
    return ls_encoder_start(&recorder->encoder, &recorder->allocator, ls_recorder_encoding(recorder), error);
}

/* Encodes the start of the replay, and writes it nowhere yet. */
static ls_result begin(ls_world *world, const char *name, const ls_recorder_def *given, bool flies, ls_recorder **begun)
{
    if (begun) *begun = NULL;
    if (!world) return LS_ERROR_INVALID;
    ls_error *error = ls_world_error_slot(world);
    if (!name || !begun)
        return LS_FAIL(error, LS_ERROR_INVALID, "the path, the sink or the place for the recorder is NULL");
    ls_recorder_def def;
    ls_flight_log flight = {0};
    LS_TRY(read_def(world, given, &def, error));
    if (flies) LS_TRY(plan_flight(world, &def, &flight, error));
    ls_recorder *recorder = ls_allocate_zeroed(ls_world_allocator(world), 1, sizeof *recorder);
    if (!recorder) return LS_OUT_OF_MEMORY(error);
    recorder->allocator = ls_allocator_or_default(ls_world_allocator(world));
    recorder->state.allocator = recorder->header.allocator = recorder->held.bytes.allocator = &recorder->allocator;
    recorder->flight = flight;
    ls_text_copy_path(recorder->name, name);
    if (prepare(recorder, world, def) == LS_OK) ls_recorder_follow(recorder, world);
    *begun = recorder;
    return LS_OK;
}

static ls_result conclude_open(ls_world *world, ls_recorder **recorder)
{
    ls_recorder_deliver(*recorder);
    const ls_result result = ls_recorder_status(*recorder, ls_world_error_slot(world));
    if (result == LS_OK) return LS_OK;
    ls_recorder_close(*recorder);
    *recorder = NULL;
    return result;
}

ls_result ls_recorder_open_file(ls_world *world, const char *path, const ls_recorder_def *def, ls_recorder **recorder)
{
    LS_TRY(begin(world, path, def, false, recorder));
    ls_recorder *made = *recorder;
    if (made->error.code == LS_OK)
        (made->never_overwrites ? ls_file_create_new : ls_file_create)(path, &made->destination.file, &made->error);
    return conclude_open(world, recorder);
}

ls_result ls_recorder_open_memory(ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    LS_TRY(begin(world, "recording", def, false, recorder));
    (*recorder)->keeps_bytes = true;
    return conclude_open(world, recorder);
}

ls_result ls_recorder_open_sink(ls_world *world, const ls_sink *sink, const ls_recorder_def *def,
                                ls_recorder **recorder)
{
    const bool usable = sink && sink->write;
    LS_TRY(begin(world, usable ? "recording" : NULL, def, false, recorder));
    if (usable) (*recorder)->destination.sink = *sink;
    return conclude_open(world, recorder);
}

ls_result ls_recorder_open_flight(ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    LS_TRY(begin(world, "flight recorder", def, true, recorder));
    return conclude_open(world, recorder);
}

ls_result ls_recorder_confirm(ls_recorder *recorder, uint64_t state)
{
    if (!recorder) return LS_ERROR_INVALID;
    if (!recorder->flight.steps) ls_recorder_release(recorder, ls_held_count_up_to(&recorder->held, state));
    return recorder->error.code;
}

ls_result ls_recorder_status(const ls_recorder *recorder, ls_error *error)
{
    if (!recorder) return LS_FAIL(error, LS_ERROR_INVALID, "the recorder is NULL");
    if (recorder->error.code == LS_OK) return LS_OK;
    return LS_FAIL(error, recorder->error.code, "%s: %s", recorder->name, recorder->error.message);
}

/* Leaves the world, and encodes the end. */
static void complete(ls_recorder *recorder)
{
    if (recorder->finished) return;
    recorder->finished = true;
    if (recorder->world) ls_world_remove_observer(recorder->world, &recorder->observer);
    recorder->world = NULL;
    if (recorder->flight.steps) return;
    /* Even with nothing confirmed, a replay has its opening state. */
    if (!recorder->encoder.index.segments.count && recorder->held.events.count)
        ls_recorder_confirm(recorder, recorder->held.events.items[0].event.state);
    ls_held_free(&recorder->held);
    if (recorder->error.code == LS_OK) ls_encoder_finish(&recorder->encoder, &recorder->error);
}

ls_result ls_recorder_finish(ls_recorder *recorder, ls_error *error)
{
    if (recorder) {
        complete(recorder);
        ls_recorder_deliver(recorder);
        ls_file_close(recorder->destination.file, recorder->error.code == LS_OK ? &recorder->error : NULL);
        recorder->destination.file = NULL;
    }
    return ls_recorder_status(recorder, error);
}

const void *ls_recorder_bytes(const ls_recorder *recorder, size_t *size)
{
    const ls_span bytes = recorder ? ls_span_of(&recorder->encoder.output.compressed) : (ls_span){NULL, 0};
    const bool kept = recorder && recorder->keeps_bytes;
    if (size) *size = kept ? bytes.size : 0;
    return kept ? bytes.bytes : NULL;
}

ls_result ls_recorder_close(ls_recorder *recorder)
{
    if (!recorder) return LS_OK;
    const ls_result result = ls_recorder_finish(recorder, NULL);
    const ls_allocator allocator = recorder->allocator;
    ls_encoder_free(&recorder->encoder);
    ls_held_free(&recorder->held);
    ls_writer_free(&recorder->state);
    ls_writer_free(&recorder->header);
    LS_FREE(&allocator, recorder->watched);
    ls_release(&allocator, recorder, 1, sizeof *recorder);
    return result;
}

ls_result ls_recorder_write_whole(const ls_recorder *recorder, const char *path, ls_span bytes, ls_error *error)
{
    if (!recorder->never_overwrites) return ls_file_replace(path, bytes.bytes, bytes.size, error);
    ls_file *file = NULL;
    LS_TRY(ls_file_create_new(path, &file, error));
    return ls_file_write_and_close(file, bytes.bytes, bytes.size, error);
}

ls_result ls_world_save_file(ls_world *world, const char *path, const ls_recorder_def *def)
{
    ls_recorder *recorder = NULL;
    LS_TRY(begin(world, path, def, false, &recorder));
    complete(recorder);
    recorder->keeps_bytes = true;
    ls_error *error = ls_world_error_slot(world);
    ls_result result = ls_recorder_finish(recorder, error);
    if (result == LS_OK) {
        size_t size;
        const void *bytes = ls_recorder_bytes(recorder, &size);
        result = ls_recorder_write_whole(recorder, path, (ls_span){bytes, size}, error);
        if (result != LS_OK) ls_error_prefix(error, "%s", path);
    }
    ls_recorder_close(recorder);
    return result;
}
