/* Little-endian writing and reading. Both remember a failure, so a run of calls needs one check at its end. */
#pragma once
#include "core/base/memory.h"

/* Start with all zero but the allocator; free with ls_writer_free. */
typedef struct ls_writer {
    const ls_allocator *allocator;
    ls_byte_array bytes;
    bool failed; /* out of memory */
} ls_writer;

void ls_writer_free(ls_writer *writer);
/* Appends `size` bytes for the caller to fill; NULL once failed. */
unsigned char *ls_write_space(ls_writer *writer, size_t size);
void ls_write_bytes(ls_writer *writer, const void *bytes, size_t size);
/* The low `size` bytes, 1 to 8. */
void ls_write_uint(ls_writer *writer, uint64_t value, size_t size);
void ls_write_float(ls_writer *writer, float value);
/* A length byte, then up to 255 bytes. */
void ls_write_name(ls_writer *writer, const char *name);

typedef struct ls_reader {
    const unsigned char *at;
    size_t left;
    bool failed; /* read past the end; every later read gives 0 or NULL */
} ls_reader;

/* Little-endian, into room that is already there. */
static inline void ls_store_uint(unsigned char *at, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; ++i) at[i] = (unsigned char)(value >> 8 * i);
}

/* Little-endian, from bytes that are known to be there. */
static inline uint32_t ls_load_u32(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline ls_reader ls_reader_of(const void *bytes, size_t size)
{
    const ls_reader reader = {(const unsigned char *)bytes, size, false};
    return reader;
}

const unsigned char *ls_read_bytes(ls_reader *reader, uint64_t size);
uint64_t ls_read_uint(ls_reader *reader, size_t size);
float ls_read_float(ls_reader *reader);
/* Anything but a-z, 0-9, '_' and '.' fails the reader, so a name is safe to print. */
void ls_read_name(ls_reader *reader, char name[256]);
