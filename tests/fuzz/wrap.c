#include "fuzz/wrap.h"

#include "fuzz/harness.h"
#include "fuzz/inputs.h"
#include "replay/index.h"
#include "replay/input.h"
#include "replay/output.h"

/* Many steps are slow, and no fault. */
enum { MOST_STEPS = 10 };

static void write_record(ls_writer *writer, uint32_t kind, ls_writer *payload)
{
    ls_write_varint(writer, kind);
    ls_write_span(writer, payload->bytes.items, payload->bytes.count);
    ls_writer_free(payload);
}

static void write_header(ls_writer *writer, uint8_t flags)
{
    ls_recorder_def def = ls_recorder_default();
    def.trace = (flags & REPLAY_TRACED) != 0;
    def.watched_count = (flags & REPLAY_WATCHED) != 0;
    def.watched = &(ls_body){REPLAY_WATCHED_BODY};
    ls_writer header = {0};
    ls_header_write(&header, &def);
    if (flags & REPLAY_FOREIGN) ++header.bytes.items[0];
    write_record(writer, LS_KIND_HEADER, &header);
}

/* Places move with every mutation, so the input's own index gives the bits to flip in the true one. */
static void finish(ls_output *output, const ls_index *index, ls_span flips)
{
    ls_writer payload = {0};
    ls_index_write(index, &payload);
    for (size_t i = 0; i < flips.size && i < payload.bytes.count; ++i) payload.bytes.items[i] ^= flips.bytes[i];
    write_record(&output->records, LS_KIND_INDEX, &payload);
    HOLDS(ls_output_finish(output, output->end, NULL) == LS_OK);
}

/* Returns the payload of the input's index, if it has one. A malformed record is the last. */
static ls_span write_records(ls_output *output, ls_index *index, ls_header *header, ls_span records)
{
    ls_input input = {.records = ls_reader_of(records.bytes, records.size)};
    while (input.records.left && index->tallies[LS_KIND_STEP].count < MOST_STEPS) {
        const ls_reader rest = input.records;
        ls_record record;
        if (ls_input_next(&input, header, &record, NULL) != LS_OK) {
            ls_write_bytes(&output->records, rest.at, rest.left);
            break;
        }
        if (record.kind == LS_KIND_INDEX) return record.payload;
        if (rest.at == records.bytes && ls_header_read(record.payload, NULL, header, NULL) != LS_OK)
            ls_header_free(header, NULL);
        record.starts_frame = record.kind == LS_KIND_KEYFRAME || record.kind == LS_KIND_ASSET;
        if (record.starts_frame) HOLDS(ls_output_end_frame(output, NULL) == LS_OK);
        record.place = output->end;
        ls_index_add(index, &record, NULL);
        ls_write_bytes(&output->records, rest.at, record.encoded_size);
    }
    return (ls_span){NULL, 0};
}

ls_writer wrap_records(uint8_t flags, ls_span records)
{
    ls_writer file = {0}, stream = {0};
    if (flags & REPLAY_WHOLE_FILE) {
        ls_write_bytes(&file, records.bytes, records.size);
        return file;
    }
    if (!records.size || records.bytes[0] != LS_KIND_HEADER) write_header(&stream, flags);
    ls_write_bytes(&stream, records.bytes, records.size);

    ls_output output = {0};
    ls_index index = {0};
    ls_header header = {0};
    HOLDS(ls_output_start(&output, &recycler, NULL) == LS_OK);
    const ls_span flips = write_records(&output, &index, &header, ls_span_of(&stream));
    HOLDS(ls_output_end_frame(&output, NULL) == LS_OK);
    if (flags & REPLAY_FINISHED) finish(&output, &index, flips);
    ls_writer_swap(&file, &output.compressed);
    ls_header_free(&header, NULL);
    ls_index_free(&index);
    ls_output_free(&output);
    ls_writer_free(&stream);
    return file;
}
