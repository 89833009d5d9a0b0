/* What a replay holds and where. The recorder and the scan of an unfinished file build it alike, record by record. */
#pragma once
#include "replay/format.h"

/* A keyframe and the steps up to the next. */
typedef struct ls_segment {
    ls_place place;
    uint64_t first_state, last_state;
    uint32_t reason;
} ls_segment;

typedef struct ls_indexed_asset {
    ls_asset_name name;
    ls_place place;
} ls_indexed_asset;

typedef struct ls_tally {
    uint64_t count, bytes;
} ls_tally;

/* Start with all zero but the allocator. */
typedef struct ls_index {
    const ls_allocator *allocator;
    ls_tally tallies[LS_KIND_COMMAND + 1];
    LS_ARRAY(ls_segment) segments;
    LS_ARRAY(ls_indexed_asset) assets;
    ls_u32_array assets_by_name;
    bool within_step;
} ls_index;

void ls_index_free(ls_index *index);
ls_result ls_index_add(ls_index *index, const ls_record *record, ls_error *error);

/* False if there is none of that name. */
bool ls_index_find_asset(const ls_index *index, ls_asset_name name, uint32_t *number);
/* The last segment that has the state; false if none does. */
bool ls_index_find_state(const ls_index *index, uint64_t state, uint32_t *segment);

void ls_index_write(const ls_index *index, ls_writer *writer);
ls_result ls_index_read(ls_index *index, ls_span payload, ls_error *error);
