#include "replay/input.h"

#include <inttypes.h>
#include <string.h>

enum {
    PIECE_SIZE = 1 << 14,
    BLOCK_SIZE = ZSTD_BLOCKSIZE_MAX + 1, /* never filled, so zstd never holds part of a block back */
    BLOCK_HEADER_SIZE = 3
};

static size_t least(uint64_t a, size_t b)
{
    return a < b ? (size_t)a : b;
}

ls_result ls_source_read(const ls_source *source, uint64_t offset, void *bytes, size_t size, ls_error *error)
{
    if (source->file) return ls_file_read(source->file, offset, bytes, size, error);
    memcpy(bytes, source->bytes + offset, size);
    return LS_OK;
}

ls_result ls_input_open(ls_input *input, const ls_source *source, const ls_allocator *allocator, ls_error *error)
{
    *input = (ls_input){.source = source, .flush.allocator = allocator};
    input->buffers = ls_allocate(allocator, PIECE_SIZE + BLOCK_SIZE, 1);
    input->zstd = ZSTD_createDCtx_advanced(ls_zstd_memory(allocator));
    if (!input->buffers || !input->zstd) return LS_OUT_OF_MEMORY(error);
    ZSTD_DCtx_setParameter(input->zstd, ZSTD_d_windowLogMax, LS_MAX_WINDOW_LOG);
    return LS_OK;
}

void ls_input_close(ls_input *input)
{
    ZSTD_freeDCtx(input->zstd);
    ls_release(input->flush.allocator, input->buffers, PIECE_SIZE + BLOCK_SIZE, 1);
    ls_writer_free(&input->flush);
    *input = (ls_input){0};
}

void ls_input_seek(ls_input *input, ls_place place)
{
    ZSTD_DCtx_reset(input->zstd, ZSTD_reset_session_only);
    input->piece = input->block = input->records = ls_reader_of(NULL, 0);
    input->wanted = 0;
    input->at = place;
    input->ran_out = false;
}

static ls_result read_piece(ls_input *input, ls_error *error)
{
    input->ran_out = input->at.file >= input->source->size;
    if (input->ran_out) return LS_FAIL(error, LS_ERROR_DAMAGED, "it ends too soon");
    const size_t size = least(input->source->size - input->at.file, PIECE_SIZE);
    LS_TRY(ls_source_read(input->source, input->at.file, input->buffers, size, error));
    input->piece = ls_reader_of(input->buffers, size);
    return LS_OK;
}

/* zstd is given one part at a time, without the next block's header, so that damage cannot cost what came before it. */
static ls_result read_block(ls_input *input, ls_error *error)
{
    ZSTD_outBuffer out = {input->buffers + PIECE_SIZE, BLOCK_SIZE, 0};
    while (!out.pos) {
        if (!input->piece.left) LS_TRY(read_piece(input, error));
        if (!input->wanted) input->frame = input->at;
        const size_t part = input->wanted > BLOCK_HEADER_SIZE ? input->wanted - BLOCK_HEADER_SIZE : 1;
        ZSTD_inBuffer in = {input->piece.at, least(part, input->piece.left), 0};
        input->wanted = ZSTD_decompressStream(input->zstd, &out, &in);
        if (ZSTD_getErrorCode(input->wanted) == ZSTD_error_memory_allocation) return LS_OUT_OF_MEMORY(error);
        if (ZSTD_isError(input->wanted)) {
            input->at.file += in.size;
            return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged before byte %" PRIu64 " (zstd: %s)", input->at.file,
                           ZSTD_getErrorName(input->wanted));
        }
        ls_read_bytes(&input->piece, in.pos);
        input->at.file += in.pos;
    }
    input->block = ls_reader_of(out.dst, out.pos);
    if (!ls_file_shortfall(input->at.file, input->at.stream + out.pos)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT,
                   "its first %" PRIu64 " bytes unpack to more than the limit of %d times their size plus %d MiB",
                   input->at.file, LS_MAX_EXPANSION, LS_FREE_STREAM_BYTES >> 20);
}

ls_result ls_input_read(ls_input *input, void *bytes, size_t size, ls_error *error)
{
    for (size_t done = 0; done < size;) {
        if (!input->block.left) LS_TRY(read_block(input, error));
        const size_t part = least(size - done, input->block.left);
        memcpy((unsigned char *)bytes + done, ls_read_bytes(&input->block, part), part);
        input->at.stream += part;
        done += part;
    }
    return LS_OK;
}

static ls_result read_length(ls_input *input, size_t *length, ls_error *error)
{
    unsigned char bytes[LS_MAX_VARINT_SIZE];
    size_t size = 0;
    do LS_TRY(ls_input_read(input, &bytes[size], 1, error));
    while (bytes[size++] >= 0x80 && size < sizeof bytes);
    ls_reader reader = ls_reader_of(bytes, size);
    const uint64_t value = ls_read_varint(&reader);
    *length = (size_t)value;
    if (value && value <= LS_MAX_FLUSH_BYTES) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged before byte %" PRIu64 " (a length is not from 1 to %d)",
                   input->at.file, LS_MAX_FLUSH_BYTES);
}

ls_result ls_input_refill(ls_input *input, ls_error *error)
{
    input->records = ls_reader_of(NULL, 0);
    if (!input->block.left) LS_TRY(read_block(input, error));
    const uint64_t start = input->at.stream;
    input->starts_frame = start == input->frame.stream;
    input->flush_place = input->frame;
    size_t length = 0;
    LS_TRY(read_length(input, &length, error));

    /* Memory is taken as the bytes arrive, not on the length's word. */
    ls_writer_empty(&input->flush);
    for (size_t left = length + LS_CHECK_SIZE; left;) {
        const size_t part = least(left, BLOCK_SIZE);
        unsigned char *space = ls_write_space(&input->flush, part);
        if (!space) return LS_OUT_OF_MEMORY(error);
        LS_TRY(ls_input_read(input, space, part, error));
        left -= part;
    }
    const ls_span payload = {input->flush.bytes.items, length};
    ls_reader check = ls_reader_of(payload.bytes + length, LS_CHECK_SIZE);
    if (ls_read_uint(&check, LS_CHECK_SIZE) != ls_flush_check(payload, start))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "damaged before byte %" PRIu64 " (a check fails)", input->at.file);
    input->records = ls_reader_of(payload.bytes, length);
    return LS_OK;
}

static void read_payload(ls_reader *reader, uint64_t kind, const ls_header *header, ls_record *record)
{
    if (kind == LS_KIND_HASH) {
        record->payload = (ls_span){ls_read_bytes(reader, 8), 8};
    } else if (kind >= LS_KIND_COMMAND) {
        const uint64_t type = (kind - LS_KIND_COMMAND) / 2;
        if (type >= header->commands.count) reader->failed = true;
        if (reader->failed) return;
        record->type = (uint32_t)type;
        record->phase = (uint32_t)(kind % 2);
        record->payload = ls_read_packed_command(reader, header->commands.items[type].layout.size);
    } else if (kind != LS_KIND_STEP) {
        record->payload = ls_read_span(reader);
    }
}

ls_result ls_input_next(ls_input *input, const ls_header *header, ls_record *record, ls_error *error)
{
    ls_reader *reader = &input->records;
    if (!reader->left) LS_TRY(ls_input_refill(input, error));
    const size_t left = reader->left;
    const bool is_first = reader->at == input->flush.bytes.items;
    const uint64_t kind = ls_read_varint(reader);
    *record = (ls_record){.kind = kind < LS_KIND_COMMAND ? (uint32_t)kind : LS_KIND_COMMAND,
                          .starts_frame = is_first && input->starts_frame,
                          .place = input->flush_place};
    read_payload(reader, kind, header, record);
    record->encoded_size = left - reader->left;
    if (reader->failed)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a record before byte %" PRIu64 " is malformed", input->at.file);
    if (kind > LS_KIND_INDEX && kind < LS_KIND_FIRST_OPTIONAL)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "this release does not know records of kind %u; a later one may",
                       record->kind);
    return LS_OK;
}
