/* A replay's first record: who wrote it, and the layouts of its commands and state. */
#pragma once
#include "core/state/schema.h"
#include "replay/format.h"

typedef struct ls_header {
    uint32_t physics_revision, keyframe_interval, trace;
    const char *library_version, *platform;
    LS_ARRAY(char) text; /* what the strings point into */
    LS_ARRAY(ls_metadata) metadata;
    LS_ARRAY(ls_body) watched; /* by rising key */
    LS_ARRAY(ls_stored_layout) commands, sections;
} ls_header;

/* `def` has its keyframe interval in steps, and its watched keys rising. */
void ls_header_write(ls_writer *writer, const ls_recorder_def *def);

/* Into zeroed memory. Free it whatever the result. */
ls_result ls_header_read(ls_span payload, const ls_allocator *allocator, ls_header *header, ls_error *error);
void ls_header_free(ls_header *header, const ls_allocator *allocator);
