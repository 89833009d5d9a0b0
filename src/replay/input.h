/* The container, read: from a file or memory, through zstd, to checked flushes and their records. */
#pragma once
#include "core/base/file.h"
#include "replay/compression.h"
#include "replay/header.h"

typedef struct ls_source {
    ls_file *file; /* or else */
    const unsigned char *bytes;
    uint64_t size;
} ls_source;

/* The range must lie within the source. */
ls_result ls_source_read(const ls_source *source, uint64_t offset, void *bytes, size_t size, ls_error *error);

typedef struct ls_input {
    const ls_source *source;
    ZSTD_DCtx *zstd;
    unsigned char *buffers; /* a piece of the file, then a decompressed block */
    ls_reader piece, block;
    size_t wanted;  /* by zstd, for its next part; 0 between frames */
    ls_place at;    /* of the first unread bytes of the piece and of the block */
    ls_place frame; /* that the block came from */
    ls_writer flush;
    ls_reader records; /* what is left of the flush */
    bool starts_frame;
    ls_place flush_place;
    bool ran_out; /* the last failure was only the end of the file */
} ls_input;

/* Starts at the beginning. Close it whatever the result. */
ls_result ls_input_open(ls_input *input, const ls_source *source, const ls_allocator *allocator, ls_error *error);
void ls_input_close(ls_input *input);
void ls_input_seek(ls_input *input, ls_place place);

/* Decompressed bytes, for what lies outside flushes. */
ls_result ls_input_read(ls_input *input, void *bytes, size_t size, ls_error *error);
/* Reads the next flush into `records`. */
ls_result ls_input_refill(ls_input *input, ls_error *error);
/* Refills if it must. The record is valid until the next refill. */
ls_result ls_input_next(ls_input *input, const ls_header *header, ls_record *record, ls_error *error);
