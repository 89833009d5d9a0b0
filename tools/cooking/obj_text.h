/* The text of an OBJ file. tinyobjloader passes over what it does not understand and reads a bad number as 0, so the
 * lines are checked here. Its decimals also depend on libm's pow, so coordinates are read again from the text. */
#pragma once
#include "source.h"

typedef struct obj_text {
    char *bytes; /* a zero follows them */
    size_t size;
    size_t vertex_count, face_count, corner_count; /* as obj_prepare counted them */
    ls_error *error;
} obj_text;

/* Checks and counts the statements. Blanks byte-order marks and the comments behind vertices and faces, and joins
 * continued lines, so that no byte moves. */
ls_result obj_prepare(obj_text *text, cook_report *report);

/* Of the vertex whose line ends at `read`. The thread's locale must be "C". */
ls_result obj_coordinates(const obj_text *text, size_t read, double coordinates[3]);

typedef struct obj_name {
    const char *start;
    size_t length;
} obj_name;

/* All that follows the keyword of the line that ends at `read`, less the blanks round it. */
obj_name obj_name_in(const obj_text *text, size_t read);

/* Names and quotes the line that ends at `read`. */
ls_result obj_fail(const obj_text *text, size_t read, const char *problem);
