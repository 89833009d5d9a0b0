#include "replay/output.h"

#include <string.h>

enum { LEVEL = 3, WINDOW_LOG = 20, CHUNK_SIZE = 1 << 14, SPARE_PADDING = 1 << 12 };

static ls_result compress(ls_output *output, const void *bytes, size_t size, ZSTD_EndDirective end, ls_error *error)
{
    ls_writer *compressed = &output->compressed;
    ZSTD_inBuffer in = {bytes, size, 0};
    for (;;) {
        ZSTD_outBuffer out = {ls_write_space(compressed, CHUNK_SIZE), CHUNK_SIZE, 0};
        if (!out.dst) return LS_OUT_OF_MEMORY(error);
        const size_t waiting = ZSTD_compressStream2(output->zstd, &out, &in, end);
        compressed->bytes.count -= (uint32_t)(CHUNK_SIZE - out.pos);
        if (ZSTD_getErrorCode(waiting) == ZSTD_error_memory_allocation) return LS_OUT_OF_MEMORY(error);
        if (ZSTD_isError(waiting)) return LS_FAIL(error, LS_ERROR_IO, "zstd: %s", ZSTD_getErrorName(waiting));
        XXH3_64bits_update(&output->digest, out.dst, out.pos);
        output->end.file += out.pos;
        if (in.pos == size && (end == ZSTD_e_continue || !waiting)) break;
    }
    output->end.stream += size;
    return LS_OK;
}

ls_result ls_output_start(ls_output *output, const ls_allocator *allocator, ls_error *error)
{
    output->records.allocator = output->compressed.allocator = allocator;
    XXH3_64bits_reset(&output->digest);
    output->zstd = ZSTD_createCCtx_advanced(ls_zstd_memory(allocator));
    if (!output->zstd) return LS_OUT_OF_MEMORY(error);
    ZSTD_CCtx_setParameter(output->zstd, ZSTD_c_compressionLevel, LEVEL);
    ZSTD_CCtx_setParameter(output->zstd, ZSTD_c_windowLog, WINDOW_LOG);
    const unsigned char version[4] = {LS_FORMAT_VERSION};
    LS_TRY(compress(output, LS_STREAM_MAGIC, LS_STREAM_MAGIC_SIZE, ZSTD_e_continue, error));
    return compress(output, version, sizeof version, ZSTD_e_continue, error);
}

void ls_output_free(ls_output *output)
{
    ZSTD_freeCCtx(output->zstd);
    output->zstd = NULL;
    ls_writer_free(&output->records);
    ls_writer_free(&output->compressed);
}

/* A stream that compresses better than a reader allows gets a skippable frame, which makes room for any next flush. */
static ls_result pad(ls_output *output, ZSTD_EndDirective last, ls_error *error)
{
    const uint64_t next_end = output->end.stream + LS_MAX_VARINT_SIZE + LS_MAX_FLUSH_BYTES + LS_CHECK_SIZE;
    const uint64_t shortfall = ls_file_shortfall(output->end.file, next_end);
    if (!shortfall) return LS_OK;
    if (last != ZSTD_e_end) LS_TRY(compress(output, "", 0, ZSTD_e_end, error));
    ls_writer *file = &output->compressed;
    const uint32_t start = file->bytes.count, size = (uint32_t)shortfall + SPARE_PADDING;
    ls_write_uint(file, ZSTD_MAGIC_SKIPPABLE_START, 4);
    ls_write_uint(file, size, 4);
    unsigned char *padding = ls_write_space(file, size);
    if (!padding) return LS_OUT_OF_MEMORY(error);
    memset(padding, 0, size);
    XXH3_64bits_update(&output->digest, file->bytes.items + start, file->bytes.count - start);
    output->end.file += file->bytes.count - start;
    return LS_OK;
}

static ls_result flush(ls_output *output, ZSTD_EndDirective end, ls_error *error)
{
    ls_writer *records = &output->records;
    const ls_span payload = ls_span_of(records);
    if (payload.size > LS_MAX_FLUSH_BYTES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a record of %zu bytes is past the limit of %d for a replay",
                       payload.size, LS_MAX_FLUSH_BYTES);
    if (payload.size) ls_write_uint(records, ls_flush_check(payload, output->end.stream), LS_CHECK_SIZE);
    if (records->failed) return LS_OUT_OF_MEMORY(error);
    unsigned char length[LS_MAX_VARINT_SIZE];
    if (payload.size) LS_TRY(compress(output, length, ls_varint_encode(payload.size, length), ZSTD_e_continue, error));
    LS_TRY(compress(output, records->bytes.items, records->bytes.count, end, error));
    ls_writer_empty(records);
    return LS_OK;
}

ls_result ls_output_flush(ls_output *output, ls_error *error)
{
    LS_TRY(flush(output, ZSTD_e_flush, error));
    return pad(output, ZSTD_e_flush, error);
}

ls_result ls_output_end_frame(ls_output *output, ls_error *error)
{
    LS_TRY(flush(output, ZSTD_e_end, error));
    return pad(output, ZSTD_e_end, error);
}

ls_result ls_output_finish(ls_output *output, ls_place index, ls_error *error)
{
    LS_TRY(flush(output, ZSTD_e_end, error));
    ls_writer *file = &output->compressed;
    const uint32_t start = file->bytes.count;
    ls_write_uint(file, LS_TRAILER_MAGIC, 4);
    ls_write_uint(file, LS_TRAILER_SIZE - 8, 4);
    ls_write_bytes(file, LS_TRAILER_TAG, 4);
    ls_write_uint(file, index.file, 8);
    ls_write_uint(file, index.stream, 8);
    ls_write_uint(file, output->end.file + LS_TRAILER_SIZE, 8);
    XXH3_64bits_update(&output->digest, file->bytes.items + start, file->bytes.count - start);
    ls_write_uint(file, XXH3_64bits_digest(&output->digest), 8);
    return file->failed ? LS_OUT_OF_MEMORY(error) : LS_OK;
}
