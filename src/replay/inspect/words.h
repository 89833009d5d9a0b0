/* Bodies, places and commands in words, for a person to read. */
#pragma once
#include "core/world/commands.h"
#include "replay/text.h"

typedef struct ls_label {
    char text[LS_MAX_NAME_BYTES + 48];
} ls_label;

ls_label ls_label_of(const char *format, ...) LS_PRINTF(1, 2);
/* `body 7 "crate"`. */
ls_label ls_body_label(const ls_state *state, uint64_t key);
/* The same after `shape 2 of `, unless it is the body's only one or the number is 0. */
ls_label ls_shape_label(const ls_state *state, uint64_t body, uint32_t number);
/* "(1.000, 0.500, -2.000)". */
ls_label ls_position_label(ls_position position, ls_position origin);
ls_label ls_vector_label(ls_vec3 vector);

/* A bit for each field. */
uint64_t ls_differing_fields(const ls_layout *layout, const void *a, const void *b);

/* A command, with only the fields that are worth reading: those that it changes, or that are not the defaults. */
typedef struct ls_remark {
    ls_command command;
    uint64_t shown; /* a bit for each field */
} ls_remark;

/* Before the command is applied. */
ls_remark ls_remark_on(const ls_state *state, const ls_command *command);
/* "shape_set body=3 number=1 mask=2". */
void ls_text_add_remark(ls_text *text, const ls_remark *remark, ls_position origin);
/* " radius=0.5 mask=2": what a shape has that is not the default. */
void ls_text_add_shape(ls_text *text, const ls_shape_record *shape);

/* Copies a record as little-endian, with the origin taken off its positions. */
void ls_record_for_show(const ls_layout *layout, const void *record, ls_position origin,
                        unsigned char shown[LS_MAX_RECORD_SIZE]);
