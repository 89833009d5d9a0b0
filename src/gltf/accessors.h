/* The numbers of an accessor, whatever their type, stride and sparseness. Nothing is copied unless it is sparse. */
#pragma once
#include "gltf/reader.h"

typedef struct gltf_numbers {
    const unsigned char *first; /* NULL where all are zero */
    size_t stride;
    uint32_t count, component_size;
    int32_t component_type;
    bool normalized;
} gltf_numbers;

/* It must have that many components to an element; `use` names it in messages. It lasts as long as the scratch. */
gltf_numbers ls_gltf_open_accessor(gltf_reader *reader, int32_t index, int32_t components, const char *use);
/* Always finite. */
double ls_gltf_number(gltf_reader *reader, const gltf_numbers *numbers, uint32_t element, uint32_t component);
/* A whole number below `count`. */
uint32_t ls_gltf_index(gltf_reader *reader, const gltf_numbers *numbers, uint32_t element, uint32_t component,
                       uint32_t count, const char *what);

static inline dvec gltf_vector(gltf_reader *reader, const gltf_numbers *numbers, uint32_t element, uint32_t first)
{
    return dvec_of(ls_gltf_number(reader, numbers, element, first), ls_gltf_number(reader, numbers, element, first + 1),
                   ls_gltf_number(reader, numbers, element, first + 2));
}
