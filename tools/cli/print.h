/* Results go to standard output and messages to standard error. No text from a file can control the terminal. */
#pragma once
#include "command.h"

#include <stdio.h>

#ifdef __GNUC__
#define LIKE_PRINTF __attribute__((format(printf, 1, 2)))
#else
#define LIKE_PRINTF
#endif

/* Each prints one line. `fail` returns STATUS_BAD_INPUT. */
LIKE_PRINTF void print_line(const char *format, ...);
LIKE_PRINTF void warn(const char *format, ...);
LIKE_PRINTF exit_status fail(const char *format, ...);

/* With its quotes. */
void print_json_text(const char *text);
void print_json_metadata(const ls_metadata *metadata, uint32_t count);
/* A member of an object, after a comma, with enough digits to read back exactly. */
void print_json_vector(const char *field, ls_vec3 v);
void print_json_position(const char *field, ls_position position);

typedef struct short_text {
    char text[48];
} short_text;

/* "1 step", "2 steps". */
short_text counted(uint64_t count, const char *one, const char *many);
/* "512 bytes", "1.5 KB". */
short_text byte_size(uint64_t bytes);
