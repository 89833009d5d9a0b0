/* The container, written: records go into checked flushes, flushes into zstd frames, and the trailer last. */
#pragma once
#include "core/base/hash.h"
#include "replay/compression.h"
#include "replay/format.h"

/* Must lie in memory aligned to 64 bytes, for the hash. */
typedef struct ls_output {
    XXH3_state_t digest;
    ZSTD_CCtx *zstd;
    ls_writer records;    /* of the coming flush */
    ls_writer compressed; /* the file's next bytes, for the owner to pass on and empty */
    ls_place end;         /* of what has been flushed */
} ls_output;

/* On zeroed memory. Free it whatever the result. */
ls_result ls_output_start(ls_output *output, const ls_allocator *allocator, ls_error *error);
void ls_output_free(ls_output *output);

/* Afterwards all the records so far can be read from the compressed bytes so far. */
ls_result ls_output_flush(ls_output *output, ls_error *error);
/* Flushes, and makes `end` a place that a reader can start from. */
ls_result ls_output_end_frame(ls_output *output, ls_error *error);
ls_result ls_output_finish(ls_output *output, ls_place index, ls_error *error);
