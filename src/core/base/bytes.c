#include "core/base/bytes.h"

#include <string.h>

void ls_writer_free(ls_writer *writer)
{
    LS_FREE(writer->allocator, writer->bytes);
}

unsigned char *ls_write_space(ls_writer *writer, size_t size)
{
    const uint32_t start = writer->bytes.count;
    const uint64_t end = (uint64_t)start + size;
    if (!writer->failed && !LS_RESERVE(writer->allocator, writer->bytes, end + 1)) writer->failed = true;
    if (writer->failed) return NULL;
    writer->bytes.count = (uint32_t)end;
    return writer->bytes.items + start;
}

void ls_write_bytes(ls_writer *writer, const void *bytes, size_t size)
{
    unsigned char *space = ls_write_space(writer, size);
    if (space && size) memcpy(space, bytes, size);
}

void ls_write_uint(ls_writer *writer, uint64_t value, size_t size)
{
    unsigned char *space = ls_write_space(writer, size);
    for (size_t i = 0; space && i < size; ++i) space[i] = (unsigned char)(value >> 8 * i);
}

void ls_write_float(ls_writer *writer, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    ls_write_uint(writer, bits, sizeof bits);
}

void ls_write_name(ls_writer *writer, const char *name)
{
    const size_t length = strlen(name);
    ls_write_uint(writer, length, 1);
    ls_write_bytes(writer, name, length);
}

const unsigned char *ls_read_bytes(ls_reader *reader, uint64_t size)
{
    if (size > reader->left) reader->failed = true;
    if (reader->failed) return NULL;
    const unsigned char *bytes = reader->at;
    if (size) reader->at += size;
    reader->left -= (size_t)size;
    return bytes;
}

uint64_t ls_read_uint(ls_reader *reader, size_t size)
{
    const unsigned char *bytes = ls_read_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; ++i) value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

float ls_read_float(ls_reader *reader)
{
    const uint32_t bits = (uint32_t)ls_read_uint(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool belongs_in_a_name(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' || letter == '.';
}

void ls_read_name(ls_reader *reader, char name[256])
{
    const size_t length = (size_t)ls_read_uint(reader, 1);
    const unsigned char *bytes = ls_read_bytes(reader, length);
    name[0] = '\0';
    if (!bytes) return;
    memcpy(name, bytes, length);
    name[length] = '\0';
    size_t sound = 0;
    while (belongs_in_a_name(name[sound])) ++sound;
    if (sound == length) return;
    name[0] = '\0';
    reader->failed = true;
}
