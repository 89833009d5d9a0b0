/* Replays that no recorder would write, behind valid checks, index and trailer. */
#pragma once
#include "game.h"
#include "replay/output.h"
#include "replay/recorder.h"
#include "replay/replay.h"

/* May change a record, which is in `encoded` from its kind to its end. */
typedef void record_edit(void *context, uint32_t kind, ls_writer *encoded);

static inline void forge_record(ls_output *output, ls_index *index, ls_record record, ls_writer *encoded)
{
    if (record.starts_frame) EXPECT(ls_output_end_frame(output, NULL) == LS_OK);
    record.place = output->end;
    EXPECT(ls_index_add(index, &record, NULL) == LS_OK);
    ls_write_bytes(&output->records, encoded->bytes.items, encoded->bytes.count);
    ls_writer_empty(encoded);
}

/* The index describes the records as they were before the edit. */
static inline recording forge(recording original, record_edit *edit, void *context)
{
    ls_replay *replay = NULL;
    EXPECT(ls_replay_open_memory(original.bytes, original.size, NULL, NULL, &replay, NULL) == LS_OK);
    ls_input input;
    ls_output output = {0};
    ls_index index = {0};
    ls_writer encoded = {0}, payload = {0};
    unsigned char start[LS_STREAM_MAGIC_SIZE + 4];
    EXPECT(ls_input_open(&input, &replay->source, NULL, NULL) == LS_OK);
    EXPECT(ls_input_read(&input, start, sizeof start, NULL) == LS_OK);
    EXPECT(ls_output_start(&output, NULL, NULL) == LS_OK);
    for (ls_record record;;) {
        EXPECT(ls_input_next(&input, &replay->header, &record, NULL) == LS_OK);
        if (record.kind == LS_KIND_INDEX) break;
        ls_write_bytes(&encoded, input.records.at - record.encoded_size, record.encoded_size);
        edit(context, record.kind, &encoded);
        forge_record(&output, &index, record, &encoded);
    }
    EXPECT(ls_output_end_frame(&output, NULL) == LS_OK);
    ls_index_write(&index, &payload);
    ls_write_varint(&output.records, LS_KIND_INDEX);
    ls_write_span(&output.records, payload.bytes.items, payload.bytes.count);
    edit(context, LS_KIND_INDEX, &output.records);
    EXPECT(ls_output_finish(&output, output.end, NULL) == LS_OK);

    const recording forged = copy_of(output.compressed.bytes.items, output.compressed.bytes.count);
    ls_writer_free(&encoded);
    ls_writer_free(&payload);
    ls_index_free(&index);
    ls_output_free(&output);
    ls_input_close(&input);
    ls_replay_close(replay);
    return forged;
}

static inline unsigned char *payload_of(ls_writer *encoded)
{
    ls_reader reader = ls_reader_of(encoded->bytes.items, encoded->bytes.count);
    ls_read_varint(&reader);
    return encoded->bytes.items + (ls_read_span(&reader).bytes - encoded->bytes.items);
}

static inline void raise_revision(void *context, uint32_t kind, ls_writer *encoded)
{
    (void)context;
    if (kind == LS_KIND_HEADER) ++payload_of(encoded)[0];
}

/* For an ls_sink whose context is a writer. */
static inline ls_result append(void *writer, const void *bytes, size_t size)
{
    ls_write_bytes(writer, bytes, size);
    return LS_OK;
}

/* Frees the writer. */
static inline recording recording_in(ls_writer *writer)
{
    const recording made = copy_of(writer->bytes.items, writer->bytes.count);
    ls_writer_free(writer);
    return made;
}

/* Acts as a machine that miscalculates the coming step: the crate's spin comes out an ulp high, with no command to
 * show. */
static inline void miscalculate(ls_world *world, ls_recorder *recorder)
{
    ls_world_remove_observer(world, &recorder->observer);
    EXPECT_OK(ls_body_set_angular_velocity(world, body_of(CRATE), (ls_vec3){0, 0x1.99999cp-3f, 0}));
    ls_world_add_observer(world, &recorder->observer);
}

static inline recording record_miscalculation(ls_recorder_def def, uint64_t step, uint64_t last)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, def);
    game_run_to(world, recorder, step);
    miscalculate(world, recorder);
    game_run_to(world, recorder, last);
    ls_world_destroy(world);
    return finish_recording(recorder);
}
