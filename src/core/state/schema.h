/* Layouts as files hold them, so that a later release can map old records onto its own by field name.
 *
 * A layout is its name, a byte for the number of key fields, a byte for the number of fields, and for each field its
 * name, a byte for its type and a byte for its count. Names are as in ls_write_name. */
#pragma once
#include "core/state/fields.h"

void ls_layout_write(ls_writer *writer, const ls_layout *layout);
size_t ls_layout_written_size(const ls_layout *layout);

/* A layout read from a file. It points into itself, so it must not be copied. Its fields have no ranges. */
typedef struct ls_stored_layout {
    ls_layout layout;
    ls_field fields[LS_MAX_FIELDS];
    char names[LS_MAX_FIELDS + 1][64];
} ls_stored_layout;

/* LS_ERROR_DAMAGED if it is malformed or its records would pass LS_MAX_RECORD_SIZE. */
ls_result ls_layout_read(ls_reader *reader, ls_stored_layout *stored, ls_error *error);

/* Where each of this release's fields lies in a stored record. */
typedef struct ls_mapping {
    const ls_layout *layout;
    uint32_t stored_size;
    uint16_t stored_offsets[LS_MAX_FIELDS]; /* UINT16_MAX for a field that the file lacks */
} ls_mapping;

/* LS_ERROR_UNSUPPORTED if the file has a field that `layout` lacks, or has with another type or count. */
ls_result ls_mapping_make(const ls_layout *stored, const ls_layout *layout, ls_mapping *mapping, ls_error *error);

/* Decodes `stored_size` portable bytes over `record`. Fields that the file lacks keep the values that are there. */
void ls_mapping_decode(const ls_mapping *mapping, const void *bytes, void *record);
