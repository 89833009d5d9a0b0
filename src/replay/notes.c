#include "replay/notes.h"

#include <string.h>

enum { COLOR_MASK = 0xffffff };

/* By its bits, so that a signalling NaN raises nothing. */
static bool is_finite(ls_vec3 point)
{
    const uint32_t exponent = 0x7f800000;
    uint32_t bits[3];
    memcpy(bits, &point, sizeof bits);
    return (bits[0] & exponent) != exponent && (bits[1] & exponent) != exponent && (bits[2] & exponent) != exponent;
}

bool ls_lines_are_finite(const ls_line *lines, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
        if (!is_finite(lines[i].from) || !is_finite(lines[i].to)) return false;
    return true;
}

static void write_point(ls_writer *payload, ls_vec3 point)
{
    ls_write_float(payload, point.x);
    ls_write_float(payload, point.y);
    ls_write_float(payload, point.z);
}

void ls_lines_write(ls_writer *payload, ls_position origin, const ls_line *lines, uint32_t count)
{
    ls_writer_empty(payload);
    ls_write_uint(payload, (uint64_t)origin.x, 8);
    ls_write_uint(payload, (uint64_t)origin.y, 8);
    ls_write_uint(payload, (uint64_t)origin.z, 8);
    for (uint32_t i = 0; i < count; ++i) {
        write_point(payload, lines[i].from);
        write_point(payload, lines[i].to);
        ls_write_uint(payload, lines[i].color & COLOR_MASK, 4);
    }
}

static ls_vec3 read_point(ls_reader *reader)
{
    ls_vec3 point;
    point.x = ls_read_float(reader);
    point.y = ls_read_float(reader);
    point.z = ls_read_float(reader);
    return point;
}

static ls_line read_line(ls_reader *reader)
{
    ls_line line;
    line.from = read_point(reader);
    line.to = read_point(reader);
    line.color = (uint32_t)ls_read_uint(reader, 4) & COLOR_MASK;
    return line;
}

bool ls_lines_check(ls_span payload)
{
    ls_reader reader = ls_reader_of(payload.bytes, payload.size);
    ls_read_bytes(&reader, LS_LINES_ORIGIN_SIZE);
    while (reader.left && !reader.failed) {
        const ls_line line = read_line(&reader);
        if (!ls_lines_are_finite(&line, 1)) return false;
    }
    return !reader.failed;
}

static float read_offset(ls_reader *reader, ls_fixed from)
{
    return ls_fixed_to_float((ls_fixed)(ls_read_uint(reader, 8) - (uint64_t)from));
}

static ls_vec3 moved(ls_vec3 point, ls_vec3 by)
{
    return (ls_vec3){point.x + by.x, point.y + by.y, point.z + by.z};
}

void ls_lines_read(ls_span payload, ls_position origin, ls_line *lines, uint32_t capacity)
{
    ls_reader reader = ls_reader_of(payload.bytes, payload.size);
    ls_vec3 offset;
    offset.x = read_offset(&reader, origin.x);
    offset.y = read_offset(&reader, origin.y);
    offset.z = read_offset(&reader, origin.z);
    for (uint32_t i = 0; i < capacity && reader.left; ++i) {
        const ls_line line = read_line(&reader);
        lines[i] = (ls_line){moved(line.from, offset), moved(line.to, offset), line.color};
    }
}
