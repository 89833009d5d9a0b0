/* A reader written from docs/replay-format.md. It shares no code with the library, and aborts on what it does not
 * expect. It is sized for the tests' small worlds. */
#pragma once
#include "support/expect.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zstd.h>

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct cursor {
    const uint8_t *at, *end;
} cursor;

static inline cursor take(cursor *from, uint64_t size)
{
    EXPECT(size <= (uint64_t)(from->end - from->at));
    from->at += size;
    return (cursor){from->at - size, from->at};
}

static inline uint64_t little_endian(const uint8_t *bytes, size_t size)
{
    uint64_t value = 0;
    while (size--) value = value << 8 | bytes[size];
    return value;
}

static inline uint64_t number(cursor *from, size_t size)
{
    return little_endian(take(from, size).at, size);
}

static inline uint64_t varint(cursor *from)
{
    uint64_t value = 0, byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
        byte = number(from, 1);
        value |= (byte & 0x7f) << shift;
    }
    return value;
}

static inline void string(cursor *from, uint64_t length, char into[64])
{
    EXPECT(length < 64);
    memcpy(into, take(from, length).at, length);
    into[length] = '\0';
}

typedef struct table {
    char name[64];
    size_t keys, fields, size, key_size, count;
    struct {
        char name[64];
        size_t type, offset, size;
    } field[64];
    uint8_t records[64][256]; /* for a command, the first is the last one read */
} table;

static inline void read_layout(cursor *from, table *into)
{
    static const size_t element_sizes[] = {1, 2, 4, 8, 4, 8, 1, 8};
    string(from, number(from, 1), into->name);
    into->keys = number(from, 1);
    into->fields = number(from, 1);
    into->size = into->key_size = 0;
    for (size_t i = 0; i < into->fields; ++i) {
        string(from, number(from, 1), into->field[i].name);
        into->field[i].type = number(from, 1);
        into->field[i].size = element_sizes[into->field[i].type] * number(from, 1);
        into->field[i].offset = into->size;
        into->size += into->field[i].size;
        if (i < into->keys) into->key_size = into->size;
    }
}

enum { MOST_TABLES = 96 };

typedef struct reader {
    uint64_t revision, interval, traced, watched_count, watched[4], state, hash, checked_states;
    char version[64], platform[64], metadata[2][64];
    size_t section_count, command_count, keyframe_count, asset_count;
    table sections[MOST_TABLES], commands[MOST_TABLES];
    struct {
        uint64_t stream, reason, first, last;
    } keyframes[64];
    struct {
        uint64_t stream, low, high;
    } assets[64];
    uint64_t counts[33], bytes[33];
    /* Told of every record once it is read. `command` is NULL for other kinds. */
    void (*observe)(const struct reader *r, uint64_t kind, cursor payload, const table *command);
} reader;

static inline void read_header(reader *r, cursor from)
{
    r->revision = number(&from, 4);
    r->interval = number(&from, 4);
    r->traced = number(&from, 1);
    string(&from, varint(&from), r->version);
    string(&from, varint(&from), r->platform);
    for (uint64_t i = 2 * varint(&from); i-- > 0;) string(&from, varint(&from), r->metadata[1 - i % 2]);
    r->watched_count = varint(&from);
    for (size_t i = 0; i < r->watched_count; ++i) r->watched[i] = number(&from, 8);
    r->section_count = varint(&from);
    EXPECT(r->section_count <= MOST_TABLES);
    for (size_t i = 0; i < r->section_count; ++i) read_layout(&from, &r->sections[i]);
    r->command_count = varint(&from);
    EXPECT(r->command_count <= MOST_TABLES);
    for (size_t i = 0; i < r->command_count; ++i) read_layout(&from, &r->commands[i]);
}

static inline table *read_section(reader *r, cursor *from)
{
    static table stored;
    read_layout(from, &stored);
    size_t i = 0;
    while (i < r->section_count && strcmp(r->sections[i].name, stored.name) != 0) ++i;
    EXPECT(i < r->section_count && r->sections[i].size == stored.size);
    return &r->sections[i];
}

static inline void check_state_hash(reader *r)
{
    uint64_t hash = 0;
    for (size_t s = 0; s < r->section_count; ++s)
        for (size_t i = 0; i < r->sections[s].count; ++i)
            hash += (2 * s + 1) * XXH3_64bits(r->sections[s].records[i], r->sections[s].size);
    EXPECT(hash == r->hash);
    ++r->checked_states;
}

static inline void read_keyframe(reader *r, cursor from, uint64_t stream)
{
    r->keyframes[r->keyframe_count].stream = stream;
    r->keyframes[r->keyframe_count].reason = number(&from, 1);
    r->keyframes[r->keyframe_count++].first = r->state = number(&from, 8);
    r->hash = number(&from, 8);
    EXPECT(memcmp(take(&from, 4).at, "LSST", 4) == 0 && number(&from, 4) == 1);
    for (size_t i = 0; i < r->section_count; ++i) r->sections[i].count = 0;
    for (size_t i = 0; i < r->command_count; ++i) memset(r->commands[i].records[0], 0, 256);
    for (uint64_t left = number(&from, 4); left > 0; --left) {
        table *section = read_section(r, &from);
        section->count = number(&from, 4);
        EXPECT(section->count <= 64);
        for (size_t i = 0; i < section->count; ++i)
            memcpy(section->records[i], take(&from, section->size).at, section->size);
    }
    EXPECT(from.at == from.end);
    check_state_hash(r);
}

/* The hash is a sum, so records are kept in no order. Returns `count` if there is none. */
static inline size_t find_record(const table *section, const uint8_t *key)
{
    size_t i = 0;
    while (i < section->count && memcmp(section->records[i], key, section->key_size) != 0) ++i;
    return i;
}

static inline void read_trace(reader *r, cursor from)
{
    bool listed[MOST_TABLES] = {false};
    for (uint64_t left = varint(&from); left > 0; --left) {
        table *section = read_section(r, &from);
        listed[section - r->sections] = true;
        for (uint64_t changed = varint(&from); changed > 0; --changed) {
            const uint8_t *record = take(&from, section->size).at;
            const size_t i = find_record(section, record);
            EXPECT(i < 64);
            memcpy(section->records[i], record, section->size);
            section->count += i == section->count;
        }
        for (uint64_t gone = varint(&from); gone > 0; --gone) {
            const size_t i = find_record(section, take(&from, section->key_size).at);
            EXPECT(i < section->count);
            memmove(section->records[i], section->records[--section->count], section->size);
        }
    }
    for (size_t i = 0; i < r->section_count; ++i) r->sections[i].count *= listed[i];
    EXPECT(from.at == from.end);
}

static inline void read_asset(reader *r, cursor from, uint64_t stream)
{
    const uint64_t low = number(&from, 8), high = number(&from, 8);
    const XXH128_hash_t name = XXH3_128bits(from.at, (size_t)(from.end - from.at));
    EXPECT(name.low64 == low && name.high64 == high);
    r->assets[r->asset_count].stream = stream;
    r->assets[r->asset_count].low = low;
    r->assets[r->asset_count++].high = high;
}

static inline table *read_command(reader *r, cursor *from, uint64_t kind)
{
    EXPECT((kind - 32) / 2 < r->command_count && kind % 2 == 0);
    table *command = &r->commands[(kind - 32) / 2];
    const uint8_t *mask = take(from, (command->size + 7) / 8).at;
    for (size_t i = 0; i < command->size; ++i)
        if (mask[i / 8] >> i % 8 & 1) command->records[0][i] = (uint8_t)number(from, 1);
    return command;
}

/* A frame must start at the file offset, with the bytes that the stream has at the stream offset. */
static inline void check_place(cursor file, cursor stream, uint64_t file_offset, uint64_t stream_offset)
{
    static uint8_t frame[1 << 20];
    take(&file, file_offset);
    take(&stream, stream_offset);
    const size_t size = ZSTD_decompress(frame, sizeof frame, file.at,
                                        ZSTD_findFrameCompressedSize(file.at, (size_t)(file.end - file.at)));
    EXPECT(!ZSTD_isError(size) && size > 0 && memcmp(frame, take(&stream, size).at, size) == 0);
}

static inline void check_index(const reader *r, cursor from, cursor file, cursor stream)
{
    for (size_t kind = 0; kind < 33; ++kind)
        EXPECT(varint(&from) == r->counts[kind] && varint(&from) == r->bytes[kind]);
    for (size_t i = 0; i < r->keyframe_count; ++i) {
        check_place(file, stream, varint(&from), r->keyframes[i].stream);
        EXPECT(varint(&from) == r->keyframes[i].stream && number(&from, 1) == r->keyframes[i].reason);
        EXPECT(varint(&from) == r->keyframes[i].first && varint(&from) == r->keyframes[i].last);
    }
    for (size_t i = 0; i < r->asset_count; ++i) {
        check_place(file, stream, varint(&from), r->assets[i].stream);
        EXPECT(varint(&from) == r->assets[i].stream);
        EXPECT(number(&from, 8) == r->assets[i].low && number(&from, 8) == r->assets[i].high);
    }
    EXPECT(from.at == from.end);
}

/* Returns the index's payload when it comes to it. */
static inline cursor read_record(reader *r, cursor *from, uint64_t flush_offset)
{
    const uint8_t *start = from->at;
    const uint64_t kind = varint(from);
    const table *command = kind >= 32 ? read_command(r, from, kind) : NULL;
    cursor payload = take(from, kind >= 2 && kind < 32 ? varint(from) : (uint64_t)(kind == 1) * 8);
    if (kind == 9) return payload;
    if (kind == 1) {
        r->hash = little_endian(payload.at, 8);
        ++r->state;
        if (r->traced && !r->watched_count) check_state_hash(r);
    }
    if (kind == 2) read_header(r, payload);
    if (kind == 3) read_keyframe(r, payload, flush_offset);
    if (kind == 4) read_asset(r, payload, flush_offset);
    if (kind == 8) read_trace(r, payload);
    if (r->keyframe_count) r->keyframes[r->keyframe_count - 1].last = r->state;
    ++r->counts[command ? 32 : kind];
    r->bytes[command ? 32 : kind] += (uint64_t)(from->at - start);
    r->observe(r, kind, payload, command);
    return (cursor){NULL, NULL};
}

static inline void read_replay(reader *r, const uint8_t *bytes, size_t size)
{
    static uint8_t unpacked[1 << 20];
    const size_t stream_size = ZSTD_decompress(unpacked, sizeof unpacked, bytes, size);
    EXPECT(!ZSTD_isError(stream_size));
    const cursor file = {bytes, bytes + size}, stream = {unpacked, unpacked + stream_size};
    cursor trailer = {file.end - 44, file.end}, rest = stream, index = {NULL, NULL};
    EXPECT(number(&trailer, 4) == 0x184D2A5C);
    EXPECT(number(&trailer, 4) == 36);
    EXPECT(memcmp(take(&trailer, 4).at, "LSRT", 4) == 0);
    const uint64_t index_in_file = number(&trailer, 8), index_in_stream = number(&trailer, 8);
    EXPECT(number(&trailer, 8) == size);
    EXPECT(number(&trailer, 8) == XXH3_64bits(bytes, size - 8));
    check_place(file, stream, index_in_file, index_in_stream);

    EXPECT(memcmp(take(&rest, 8).at, "LSREPLAY", 8) == 0 && number(&rest, 4) == 1);
    uint64_t offset = 0;
    while (!index.at) {
        offset = (uint64_t)(rest.at - stream.at);
        cursor flush = take(&rest, varint(&rest));
        EXPECT(number(&rest, 4) == (uint32_t)XXH3_64bits_withSeed(flush.at, (size_t)(flush.end - flush.at), offset));
        while (flush.at < flush.end) index = read_record(r, &flush, offset);
    }
    EXPECT(offset == index_in_stream && rest.at == rest.end);
    check_index(r, index, file, stream);
}
