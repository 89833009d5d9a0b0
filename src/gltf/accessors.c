#include "gltf/accessors.h"

#include <inttypes.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

static uint32_t size_of_component(gltf_reader *reader, int32_t type)
{
    if (type == BYTE || type == UNSIGNED_BYTE) return 1;
    if (type == SHORT || type == UNSIGNED_SHORT) return 2;
    if (type == UNSIGNED_INT || type == FLOAT) return 4;
    ls_gltf_fail(reader, LS_ERROR_DAMAGED, "componentType cannot be %" PRId32, type);
}

static gltf_numbers locate(gltf_reader *reader, gltf_elements elements, uint32_t count, int32_t components)
{
    gltf_numbers numbers = {.count = count, .component_type = elements.component_type};
    numbers.component_size = size_of_component(reader, elements.component_type);
    const size_t size = numbers.stride = (size_t)components * numbers.component_size;
    if (elements.view < 0) return numbers;
    if ((uint32_t)elements.view >= reader->counts.views)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "there is no bufferView %" PRId32, elements.view);
    const gltf_view view = ls_gltf_model_view(reader->model, (uint32_t)elements.view);
    if ((uint32_t)view.buffer >= reader->counts.buffers)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "there is no buffer %" PRId32, view.buffer);
    const gltf_bytes buffer = ls_gltf_model_buffer(reader->model, (uint32_t)view.buffer);
    if (view.offset > buffer.size || view.length > buffer.size - view.offset)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "bufferView %" PRId32 " runs past the end of its buffer", elements.view);
    if (view.stride) numbers.stride = (size_t)view.stride;
    if (numbers.stride < size) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "byteStride is less than the size of an element");
    if (count == 0) return numbers;
    if (elements.offset > view.length || elements.offset + (uint64_t)(count - 1) * numbers.stride + size > view.length)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it runs past the end of bufferView %" PRId32, elements.view);
    numbers.first = buffer.data + view.offset + elements.offset;
    return numbers;
}

static void lay_sparse_values(gltf_reader *reader, const gltf_accessor *accessor, gltf_numbers *numbers)
{
    const uint32_t count = (uint32_t)accessor->sparse_count;
    if (count > numbers->count) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it has more sparse values than elements");
    const gltf_numbers indices = locate(reader, accessor->sparse_indices, count, 1);
    const gltf_numbers values = locate(reader, accessor->sparse_values, count, accessor->components);
    const size_t size = (size_t)accessor->components * numbers->component_size;
    unsigned char *dense = ls_gltf_allocate(reader, &reader->scratch, numbers->count, size);
    for (size_t i = 0; numbers->first && i < numbers->count; ++i)
        memcpy(dense + i * size, numbers->first + i * numbers->stride, size);
    for (uint32_t i = 0; values.first && i < count; ++i)
        memcpy(dense + size * ls_gltf_index(reader, &indices, i, 0, numbers->count, "a sparse index"),
               values.first + i * values.stride, size);
    numbers->first = dense;
    numbers->stride = size;
}

gltf_numbers ls_gltf_open_accessor(gltf_reader *reader, int32_t index, int32_t components, const char *use)
{
    if ((uint32_t)index >= reader->counts.accessors)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s names no accessor that the file has", use);
    const char *const outer_list = reader->list;
    const uint32_t outer_item = reader->item;
    reader->list = "accessors";
    reader->item = (uint32_t)index;

    const gltf_accessor accessor = ls_gltf_model_accessor(reader->model, (uint32_t)index);
    if (accessor.components != components)
        ls_gltf_fail(reader, LS_ERROR_DAMAGED, "for %s, an element must have %" PRId32 " components", use, components);
    gltf_numbers numbers = locate(reader, accessor.dense, (uint32_t)accessor.count, components);
    if (accessor.count > LS_MAX_MESH_VERTICES)
        ls_gltf_fail(reader, LS_ERROR_LIMIT, "it has more than %d elements", LS_MAX_MESH_VERTICES);
    ls_gltf_spend(reader, accessor.count * (uint64_t)components);
    numbers.normalized = accessor.normalized;
    if (accessor.sparse_count > 0) lay_sparse_values(reader, &accessor, &numbers);

    reader->list = outer_list;
    reader->item = outer_item;
    return numbers;
}

double ls_gltf_number(gltf_reader *reader, const gltf_numbers *numbers, uint32_t element, uint32_t component)
{
    if (!numbers->first) return 0;
    const unsigned char *bytes =
        numbers->first + element * numbers->stride + (size_t)component * numbers->component_size;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < numbers->component_size; ++i) bits |= (uint32_t)bytes[i] << 8 * i;
    if (numbers->component_type == FLOAT) {
        if ((bits >> 23 & 0xff) == 0xff) ls_gltf_fail(reader, LS_ERROR_DAMAGED, "it holds a number that is not finite");
        float value;
        memcpy(&value, &bits, sizeof value);
        return (double)value;
    }
    const double span = (double)(UINT64_C(1) << 8 * numbers->component_size);
    if (numbers->component_type != BYTE && numbers->component_type != SHORT)
        return numbers->normalized ? bits / (span - 1) : bits;
    const double value = bits < span / 2 ? bits : bits - span;
    return numbers->normalized ? double_max(value / (span / 2 - 1), -1) : value;
}

uint32_t ls_gltf_index(gltf_reader *reader, const gltf_numbers *numbers, uint32_t element, uint32_t component,
                       uint32_t count, const char *what)
{
    const double value = ls_gltf_number(reader, numbers, element, component);
    if (value >= 0 && value < count && (uint32_t)value == value) return (uint32_t)value;
    ls_gltf_fail(reader, LS_ERROR_DAMAGED, "%s is %.10g; it must be a whole number below %" PRIu32, what, value, count);
}
