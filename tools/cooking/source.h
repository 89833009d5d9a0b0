/* What a file holds before it is cooked, and the readers that fill it. Their messages leave out the path. */
#pragma once
#include "cook.h"

typedef struct cook_source {
    const cook_request *request;
    cook_report *report; /* takes the materials' names */
    ls_error *error;
    /* A model. */
    ls_vec3 *vertices; /* as source_place gives them */
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
    bool too_many_materials;
    /* A height map. */
    float *heights;
    uint32_t columns, rows;
    uint8_t *materials; /* of the triangles or the cells; may be NULL */
} cook_source;

typedef ls_result source_reader(cook_source *source);
source_reader read_obj, read_gltf, read_png, read_raw;

#ifdef __GNUC__
__attribute__((format(printf, 3, 4)))
#endif
ls_result
cook_fail(ls_error *error, ls_result code, const char *format, ...);

static inline ls_result cook_out_of_memory(ls_error *error)
{
    cook_fail(error, LS_ERROR_MEMORY, "out of memory");
    return LS_ERROR_MEMORY;
}

/* Free `*bytes` whether or not this fails. A zero follows them. */
ls_result read_source_file(const char *path, char **bytes, size_t *size, ls_error *error);

/* Scales a model's vertex and turns it upright. False unless it is then finite and within a shape's reach. */
bool source_place(const cook_source *source, const double given[3], ls_vec3 *vertex);
/* Gives it the next number, or sets `too_many_materials`. */
ls_result source_add_material(cook_source *source, const char *name, size_t length);
