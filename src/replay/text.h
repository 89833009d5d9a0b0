/* Text about records and commands, always safe to print. */
#pragma once
#include "replay/format.h"

#include <stdarg.h>

/* Text in a fixed buffer. What does not fit is dropped. */
typedef struct ls_text {
    char *chars;
    size_t length, capacity;
} ls_text;

ls_text ls_text_in(char *buffer, size_t capacity);
void ls_text_add(ls_text *text, const char *format, ...) LS_PRINTF(2, 3);
void ls_text_add_listed(ls_text *text, const char *format, va_list arguments) LS_PRINTF(2, 0);

/* `copy` has room for the text and a NUL. */
void ls_text_copy_printable(char *copy, ls_span text);

/* Of a long path, keeps the end. */
void ls_text_copy_path(char copy[LS_PATH_TEXT_SIZE], const char *path);

/* A path without its folders. */
const char *ls_base_name(const char *path);
/* That without its extension, in at most 60 characters that every file system and shell takes. */
void ls_text_add_stem(ls_text *text, const char *path);
/* A space and a printable path, quoted so that a POSIX shell gives it to a program as one word and as no option. */
void ls_text_add_operand(ls_text *text, const char *path);

/* These take little-endian records. */
void ls_text_add_number(ls_text *text, const ls_field *field, uint64_t bits);
void ls_text_add_value(ls_text *text, const ls_field *field, const unsigned char *record);
void ls_text_add_command(ls_text *text, const ls_layout *layout, const unsigned char *record);
/* "velocity.y", "points[7]" or "mass". */
void ls_text_add_element_name(ls_text *text, const ls_field *field, uint32_t element);
