/* The image of a state, which keyframes and portable snapshots hold.
 *
 * The bytes are "LSST", a 32-bit format version and a 32-bit number of sections; then, for each section that is not
 * empty, its layout (schema.h), a 32-bit number of records, and the records by rising key. All is little-endian. */
#pragma once
#include "core/state/schema.h"

typedef struct ls_portable_reader {
    ls_reader bytes;
    uint32_t sections_left;
} ls_portable_reader;

typedef struct ls_portable_section {
    ls_stored_layout stored;
    const unsigned char *records; /* little-endian, stored.layout.size apart, not aligned */
    uint32_t count;
} ls_portable_section;

/* These check the framing and not the values, so they can show a snapshot that would not load. */
ls_result ls_portable_open(const void *bytes, size_t size, ls_portable_reader *reader, ls_error *error);
/* Call while `sections_left` is above 0. */
ls_result ls_portable_next(ls_portable_reader *reader, ls_portable_section *section, ls_error *error);

struct ls_state;

size_t ls_portable_size(const struct ls_state *state);
/* `bytes` has room for ls_portable_size. False when out of memory. */
bool ls_portable_write(const struct ls_state *state, void *bytes);
