/* Looking into portable snapshots without loading them, so that states of any release can be traced and compared.
 * Records here are little-endian and not aligned. */
#pragma once
#include "core/state/portable.h"
#include "replay/format.h"

#include <lockstep/world.h>

/* The bodies that a trace covers, by rising key. With none it covers all. */
typedef struct ls_watch {
    const ls_body *bodies;
    uint32_t count;
} ls_watch;

uint64_t ls_stored_bits(const ls_field *field, const unsigned char *record, uint32_t element);
ls_asset_name ls_stored_asset(const ls_field *field, const unsigned char *record);
/* The bytes of the key fields, which come first. */
uint32_t ls_key_size(const ls_layout *layout);
bool ls_field_is_body(const ls_layout *layout, const ls_field *field);
const ls_field *ls_field_named(const ls_layout *layout, const char *name);
/* Whether records of the two can be compared byte for byte. */
bool ls_layouts_alike(const ls_layout *a, const ls_layout *b);

ls_result ls_state_check_framing(ls_span state, ls_error *error);
/* Opens a snapshot whose framing has been checked, and steps through its sections. */
ls_portable_reader ls_sections_of(ls_span state);
bool ls_sections_next(ls_portable_reader *sections, ls_portable_section *section);
/* Leaves `section->count` 0 if it is not there. */
bool ls_section_find(ls_span state, const char *name, ls_portable_section *section);

/* Records of one layout, by rising key. Only the key fields need be within the stride. */
typedef struct ls_rows {
    const unsigned char *at;
    uint32_t left, stride;
} ls_rows;

ls_rows ls_rows_of(const ls_portable_section *section);
int ls_stored_compare_keys(const ls_layout *layout, const unsigned char *a, const unsigned char *b);
/* Takes the lowest key of the two, and gives each side's record with it, or NULL. False when both are used up. */
bool ls_rows_join(const ls_layout *layout, ls_rows rows[2], const unsigned char *pair[2]);

/* Writes a snapshot section by section, and leaves out those that turn out empty. */
typedef struct ls_state_builder {
    ls_writer *writer;
    uint32_t sections, section_start, records_start, record_size;
} ls_state_builder;

/* Empties `writer`. The format version is that of `like`. */
ls_state_builder ls_state_begin(ls_writer *writer, ls_span like);
void ls_state_begin_section(ls_state_builder *builder, const ls_layout *layout);
void ls_state_end_section(ls_state_builder *builder);

/* Replaces what `part` holds with the settings, and the records that name a watched body. */
void ls_state_filter(ls_span state, ls_watch watch, ls_writer *part);
/* Replaces what `merged` holds with `state`, but with the records of one section as `part` has them, where both do. */
void ls_state_overlay(ls_span state, ls_span part, const char *section, ls_writer *merged);
/* Replaces what `state` holds with the world's image. */
ls_result ls_state_of_world(ls_world *world, ls_writer *state, ls_error *error);
