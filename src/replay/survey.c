#include "core/base/hash.h"
#include "replay/replay.h"

#include <inttypes.h>
#include <string.h>

enum { PIECE_SIZE = 1 << 14, DIGEST_SIZE = 8 };

static ls_result digest_of(const ls_source *source, uint64_t size, uint64_t *digest, ls_error *error)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    unsigned char piece[PIECE_SIZE];
    for (uint64_t at = 0; at < size; at += sizeof piece) {
        const size_t part = size - at < sizeof piece ? (size_t)(size - at) : sizeof piece;
        LS_TRY(ls_source_read(source, at, piece, part, error));
        XXH3_64bits_update(&state, piece, part);
    }
    *digest = XXH3_64bits_digest(&state);
    return LS_OK;
}

/* Sets `complete` if there is a trailer, and fails if the file does not match it. */
static ls_result read_trailer(ls_replay *replay, ls_place *index, ls_error *error)
{
    const ls_source *source = &replay->source;
    unsigned char bytes[LS_TRAILER_SIZE];
    if (source->size < sizeof bytes) return LS_OK;
    LS_TRY(ls_source_read(source, source->size - sizeof bytes, bytes, sizeof bytes, error));
    ls_reader reader = ls_reader_of(bytes, sizeof bytes);
    const uint64_t magic = ls_read_uint(&reader, 4), frame_size = ls_read_uint(&reader, 4);
    replay->complete = magic == LS_TRAILER_MAGIC && frame_size == LS_TRAILER_SIZE - 8 &&
                       memcmp(ls_read_bytes(&reader, 4), LS_TRAILER_TAG, 4) == 0;
    if (!replay->complete) return LS_OK;
    index->file = ls_read_uint(&reader, 8);
    index->stream = ls_read_uint(&reader, 8);
    const uint64_t length = ls_read_uint(&reader, 8);
    if (length != source->size)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: it has %" PRIu64 " bytes, and its trailer says %" PRIu64,
                       source->size, length);
    uint64_t digest = 0;
    LS_TRY(digest_of(source, source->size - DIGEST_SIZE, &digest, error));
    if (digest == ls_read_uint(&reader, DIGEST_SIZE)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: its bytes do not match the checksum in its trailer");
}

static ls_result read_header(ls_replay *replay, ls_input *input, ls_record *record, ls_error *error)
{
    unsigned char start[LS_STREAM_MAGIC_SIZE + 4];
    const ls_result result = ls_input_read(input, start, sizeof start, error);
    if (result != LS_OK && result != LS_ERROR_DAMAGED) return result;
    if (result != LS_OK || memcmp(start, LS_STREAM_MAGIC, LS_STREAM_MAGIC_SIZE) != 0)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "not a Lockstep replay, or cut short or damaged at its very start");
    ls_reader reader = ls_reader_of(start + LS_STREAM_MAGIC_SIZE, 4);
    const uint64_t version = ls_read_uint(&reader, 4);
    if (version != LS_FORMAT_VERSION)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "it has format version %" PRIu64 "; this release reads %d", version,
                       LS_FORMAT_VERSION);
    LS_TRY(ls_input_next(input, &replay->header, record, error));
    if (record->kind != LS_KIND_HEADER) return LS_FAIL(error, LS_ERROR_DAMAGED, "it has no header");
    return ls_header_read(record->payload, &replay->allocator, &replay->header, error);
}

static ls_result read_index(ls_replay *replay, ls_input *input, ls_place place, ls_error *error)
{
    ls_input_seek(input, place);
    ls_record record;
    LS_TRY(ls_input_next(input, &replay->header, &record, error));
    if (record.kind != LS_KIND_INDEX) return LS_FAIL(error, LS_ERROR_DAMAGED, "its trailer points to no index");
    replay->stream_end = place.stream;
    return ls_index_read(&replay->index, record.payload, error);
}

/* A file system that loses power may keep a file's length and not its last bytes, which then read as zeros. */
static ls_result is_zero_from(const ls_source *source, uint64_t at, bool *zero, ls_error *error)
{
    unsigned char piece[PIECE_SIZE];
    for (*zero = true; *zero && at < source->size; at += sizeof piece) {
        const size_t part = source->size - at < sizeof piece ? (size_t)(source->size - at) : sizeof piece;
        LS_TRY(ls_source_read(source, at, piece, part, error));
        for (size_t i = 0; i < part; ++i) *zero = *zero && !piece[i];
    }
    return LS_OK;
}

/* The next flush could not be read, for the reason in `damage`. */
static ls_result end_scan(ls_replay *replay, const ls_input *input, ls_error *error)
{
    const ls_error cause = replay->damage;
    if (cause.code != LS_ERROR_DAMAGED) return LS_FAIL(error, cause.code, "%s", cause.message);
    bool only_cut = input->ran_out;
    if (!only_cut) LS_TRY(is_zero_from(&replay->source, input->at.file - 1, &only_cut, error));
    if (only_cut) replay->damage = (ls_error){0};
    if (replay->index.segments.count) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "%s", only_cut ? "cut short before its first state" : cause.message);
}

static ls_result scan(ls_replay *replay, ls_input *input, ls_record record, ls_error *error)
{
    while (record.kind != LS_KIND_INDEX) {
        LS_TRY(ls_index_add(&replay->index, &record, error));
        replay->stream_end = input->at.stream;
        if (!input->records.left && ls_input_refill(input, &replay->damage) != LS_OK)
            return end_scan(replay, input, error);
        LS_TRY(ls_input_next(input, &replay->header, &record, error));
    }
    if (!record.starts_frame || !replay->index.segments.count)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "its index is out of place");
    if (replay->source.size - input->at.file < LS_TRAILER_SIZE) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged: what follows its index is no trailer");
}

static ls_result survey(ls_replay *replay, ls_input *input, ls_error *error)
{
    ls_place index = {0, 0};
    LS_TRY(read_trailer(replay, &index, error));
    LS_TRY(ls_input_open(input, &replay->source, &replay->allocator, error));
    ls_record header;
    LS_TRY(read_header(replay, input, &header, error));
    return replay->complete ? read_index(replay, input, index, error) : scan(replay, input, header, error);
}

ls_result ls_replay_survey(ls_replay *replay, ls_error *error)
{
    ls_input input = {0};
    const ls_result result = survey(replay, &input, error);
    ls_input_close(&input);
    return result;
}
