/* The numbers and small encodings of docs/replay-format.md. */
#pragma once
#include "core/state/fields.h"

#include <lockstep/asset.h>
#include <lockstep/replay.h>

#define LS_STREAM_MAGIC "LSREPLAY"
#define LS_TRAILER_TAG "LSRT"

enum {
    LS_FORMAT_VERSION = 1,
    LS_STREAM_MAGIC_SIZE = sizeof LS_STREAM_MAGIC - 1,
    LS_CHECK_SIZE = 4,
    LS_TRAILER_MAGIC = 0x184D2A5C, /* one of zstd's sixteen for skippable frames */
    LS_TRAILER_SIZE = 44,
    LS_MAX_VARINT_SIZE = 10,
    LS_PATH_TEXT_SIZE = 200 /* of a file's name in messages */
};

enum {
    LS_MAX_WINDOW_LOG = 23,
    LS_MAX_FLUSH_BYTES = 1 << 28,
    LS_MAX_STEP_BYTES = 1 << 27, /* of a step's items once decoded... */
    LS_ITEM_OVERHEAD = 16,       /* ...counting this much more for each */
    LS_MAX_COMMAND_TYPES = 1024,
    LS_MAX_STORED_SECTIONS = 64,
    LS_MAX_KEYFRAMES = 1 << 22,
    LS_MAX_ASSETS = 1 << 17
};

/* No part of a file, from its start, unpacks to more than LS_MAX_EXPANSION times its size plus LS_FREE_STREAM_BYTES. So
 * the work of reading a file follows its size, and a recording may still be of any length. */
enum { LS_MAX_EXPANSION = 1024, LS_FREE_STREAM_BYTES = LS_MAX_FLUSH_BYTES + (1 << 24) };

enum {
    LS_KIND_STEP = 0,
    LS_KIND_HASH = 1,
    LS_KIND_HEADER = 2,
    LS_KIND_KEYFRAME = 3,
    LS_KIND_ASSET = 4,
    LS_KIND_INPUT = 5,
    LS_KIND_MARK = 6,
    LS_KIND_FAILED = 7,
    LS_KIND_TRACE = 8,
    LS_KIND_INDEX = 9,
    LS_KIND_FIRST_OPTIONAL = 16, /* unknown kinds below this are refused, and those from it are skipped */
    LS_KIND_QUERY = 16,
    LS_KIND_GAME_HASH = 17,
    LS_KIND_LINES = 18,
    LS_KIND_LAST_KNOWN = LS_KIND_LINES,
    LS_KIND_COMMAND = 32 /* plus twice the command's type, plus its phase */
};

enum { LS_PHASE_BEFORE_STEP = 0, LS_PHASE_WITHIN_STEP = 1 };
enum { LS_KEYFRAME_OPENING = 0, LS_KEYFRAME_PERIODIC = 1, LS_KEYFRAME_RESTORE = 2 };

typedef struct ls_span {
    const unsigned char *bytes;
    size_t size;
} ls_span;

static inline ls_span ls_span_of(const ls_writer *writer)
{
    const ls_span span = {writer->bytes.items, writer->bytes.count};
    return span;
}

/* Keeps the memory. */
static inline void ls_writer_empty(ls_writer *writer)
{
    writer->bytes.count = 0;
    writer->failed = false;
}

static inline void ls_writer_swap(ls_writer *a, ls_writer *b)
{
    const ls_writer was = *a;
    *a = *b;
    *b = was;
}

/* The start of a zstd frame, in the file and in the decompressed stream. */
typedef struct ls_place {
    uint64_t file, stream;
} ls_place;

/* How many bytes longer the file would have to be for `stream` bytes of stream to be within the limit there. */
static inline uint64_t ls_file_shortfall(uint64_t file, uint64_t stream)
{
    const uint64_t needed =
        stream > LS_FREE_STREAM_BYTES ? (stream - LS_FREE_STREAM_BYTES - 1) / LS_MAX_EXPANSION + 1 : 0;
    return needed > file ? needed - file : 0;
}

typedef struct ls_record {
    uint32_t kind;        /* LS_KIND_COMMAND for every command */
    uint32_t type, phase; /* of a command */
    ls_span payload;
    size_t encoded_size;
    bool starts_frame;
    ls_place place; /* if it does */
} ls_record;

typedef struct ls_keyframe_head {
    uint32_t reason;
    uint64_t state, hash;
} ls_keyframe_head;

size_t ls_varint_encode(uint64_t value, unsigned char bytes[LS_MAX_VARINT_SIZE]);
void ls_write_varint(ls_writer *writer, uint64_t value);
uint64_t ls_read_varint(ls_reader *reader);

/* A varint length and that many bytes. */
void ls_write_span(ls_writer *writer, const void *bytes, size_t size);
ls_span ls_read_span(ls_reader *reader);

void ls_write_keyframe_head(ls_writer *writer, ls_keyframe_head head);
ls_keyframe_head ls_read_keyframe_head(ls_reader *reader);
ls_asset_name ls_read_asset_name(ls_reader *reader);

uint32_t ls_flush_check(ls_span payload, uint64_t stream_offset);

/* A command holds only the bytes in which it differs from the last of its type. Both bring `last` up to date. */
void ls_command_pack(ls_writer *writer, const unsigned char *command, unsigned char *last, uint32_t size);
void ls_command_unpack(ls_span packed, unsigned char *last, uint32_t size);
ls_span ls_read_packed_command(ls_reader *reader, uint32_t size);
