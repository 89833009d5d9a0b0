#include "replay/format.h"

#include "core/base/hash.h"

#include <string.h>

size_t ls_varint_encode(uint64_t value, unsigned char bytes[LS_MAX_VARINT_SIZE])
{
    size_t size = 0;
    for (; value >= 0x80; value >>= 7) bytes[size++] = (unsigned char)(value | 0x80);
    bytes[size] = (unsigned char)value;
    return size + 1;
}

void ls_write_varint(ls_writer *writer, uint64_t value)
{
    unsigned char bytes[LS_MAX_VARINT_SIZE];
    ls_write_bytes(writer, bytes, ls_varint_encode(value, bytes));
}

uint64_t ls_read_varint(ls_reader *reader)
{
    uint64_t value = 0;
    for (uint32_t shift = 0; shift < 64; shift += 7) {
        const uint64_t byte = ls_read_uint(reader, 1);
        if (shift == 63 && byte > 1) break;
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return value;
    }
    reader->failed = true;
    return 0;
}

void ls_write_span(ls_writer *writer, const void *bytes, size_t size)
{
    ls_write_varint(writer, size);
    ls_write_bytes(writer, bytes, size);
}

ls_span ls_read_span(ls_reader *reader)
{
    const uint64_t size = ls_read_varint(reader);
    const unsigned char *bytes = ls_read_bytes(reader, size);
    return (ls_span){bytes, bytes ? (size_t)size : 0};
}

void ls_write_keyframe_head(ls_writer *writer, ls_keyframe_head head)
{
    ls_write_uint(writer, head.reason, 1);
    ls_write_uint(writer, head.state, 8);
    ls_write_uint(writer, head.hash, 8);
}

ls_keyframe_head ls_read_keyframe_head(ls_reader *reader)
{
    ls_keyframe_head head;
    head.reason = (uint32_t)ls_read_uint(reader, 1);
    head.state = ls_read_uint(reader, 8);
    head.hash = ls_read_uint(reader, 8);
    if (head.reason > LS_KEYFRAME_RESTORE) reader->failed = true;
    return head;
}

ls_asset_name ls_read_asset_name(ls_reader *reader)
{
    ls_asset_name name;
    name.low = ls_read_uint(reader, 8);
    name.high = ls_read_uint(reader, 8);
    return name;
}

uint32_t ls_flush_check(ls_span payload, uint64_t stream_offset)
{
    return (uint32_t)XXH3_64bits_withSeed(payload.bytes, payload.size, stream_offset);
}

static uint32_t mask_size(uint32_t command_size)
{
    return (command_size + 7) / 8;
}

static bool has_bit(const unsigned char *mask, uint32_t bit)
{
    return mask[bit / 8] >> bit % 8 & 1;
}

void ls_command_pack(ls_writer *writer, const unsigned char *command, unsigned char *last, uint32_t size)
{
    unsigned char packed[LS_MAX_RECORD_SIZE / 8 + LS_MAX_RECORD_SIZE];
    uint32_t packed_size = mask_size(size);
    memset(packed, 0, packed_size);
    for (uint32_t i = 0; i < size; ++i) {
        if (command[i] == last[i]) continue;
        packed[i / 8] |= (unsigned char)(1U << i % 8);
        packed[packed_size++] = last[i] = command[i];
    }
    ls_write_bytes(writer, packed, packed_size);
}

void ls_command_unpack(ls_span packed, unsigned char *last, uint32_t size)
{
    const unsigned char *changed = packed.bytes + mask_size(size);
    for (uint32_t i = 0; i < size; ++i)
        if (has_bit(packed.bytes, i)) last[i] = *changed++;
}

ls_span ls_read_packed_command(ls_reader *reader, uint32_t size)
{
    const unsigned char *mask = ls_read_bytes(reader, mask_size(size));
    size_t changed = 0;
    for (uint32_t i = 0; mask && i < size; ++i) changed += has_bit(mask, i);
    ls_read_bytes(reader, changed);
    return (ls_span){mask, mask_size(size) + changed};
}
