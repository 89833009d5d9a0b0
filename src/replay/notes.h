/* The payloads of the game's hashes and debug lines. */
#pragma once
#include "replay/format.h"

enum { LS_GAME_HASH_SIZE = 8, LS_LINES_ORIGIN_SIZE = 24, LS_LINE_SIZE = 28, LS_LINES_IN_A_RECORD = 2048 };

bool ls_lines_are_finite(const ls_line *lines, uint32_t count);
/* Replaces what `payload` holds. */
void ls_lines_write(ls_writer *payload, ls_position origin, const ls_line *lines, uint32_t count);
/* False if the payload is malformed. */
bool ls_lines_check(ls_span payload);
/* Gives the first `capacity` lines of a sound payload, measured from `origin`. */
void ls_lines_read(ls_span payload, ls_position origin, ls_line *lines, uint32_t capacity);

static inline uint32_t ls_lines_count(size_t payload_size)
{
    return (uint32_t)((payload_size - LS_LINES_ORIGIN_SIZE) / LS_LINE_SIZE);
}

/* A game hash's payload is the hash and then its name. */
static inline bool ls_game_hash_name_fits(size_t length)
{
    return length >= 1 && length <= LS_MAX_NAME_BYTES;
}

static inline uint64_t ls_game_hash_of(const unsigned char *payload)
{
    ls_reader reader = ls_reader_of(payload, LS_GAME_HASH_SIZE);
    return ls_read_uint(&reader, LS_GAME_HASH_SIZE);
}
