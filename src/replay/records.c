#include "replay/records.h"

#include "core/world/serialize.h"

#include <string.h>

enum { SECTION_COUNT_AT = 8, COUNT_SIZE = 4 };

uint64_t ls_stored_bits(const ls_field *field, const unsigned char *record, uint32_t element)
{
    const size_t size = LS_ELEMENT_SIZE(field->type);
    ls_reader reader = ls_reader_of(record + field->offset + element * size, size);
    return ls_read_uint(&reader, size);
}

ls_asset_name ls_stored_asset(const ls_field *field, const unsigned char *record)
{
    ls_reader reader = ls_reader_of(record + field->offset, ls_field_size(field));
    return ls_read_asset_name(&reader);
}

uint32_t ls_key_size(const ls_layout *layout)
{
    return layout->key_count < layout->field_count ? layout->fields[layout->key_count].offset : layout->size;
}

bool ls_field_is_body(const ls_layout *layout, const ls_field *field)
{
    if (field->type != LS_FIELD_U64 || field->count != 1) return false;
    return strcmp(field->name, "body") == 0 || strncmp(field->name, "body_", strlen("body_")) == 0 ||
           (field == layout->fields && strcmp(layout->name, "bodies") == 0);
}

const ls_field *ls_field_named(const ls_layout *layout, const char *name)
{
    for (uint32_t i = 0; i < layout->field_count; ++i)
        if (strcmp(layout->fields[i].name, name) == 0) return &layout->fields[i];
    return NULL;
}

bool ls_layouts_alike(const ls_layout *a, const ls_layout *b)
{
    if (a->field_count != b->field_count || a->key_count != b->key_count) return false;
    for (uint32_t i = 0; i < a->field_count; ++i)
        if (a->fields[i].type != b->fields[i].type || a->fields[i].count != b->fields[i].count) return false;
    return true;
}

ls_result ls_state_check_framing(ls_span state, ls_error *error)
{
    ls_portable_reader sections;
    LS_TRY(ls_portable_open(state.bytes, state.size, &sections, error));
    if (sections.sections_left > LS_MAX_STORED_SECTIONS)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe has more than %d sections", LS_MAX_STORED_SECTIONS);
    while (sections.sections_left) {
        ls_portable_section section;
        LS_TRY(ls_portable_next(&sections, &section, error));
        if (!section.count) return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe has an empty section");
    }
    return LS_OK;
}

ls_portable_reader ls_sections_of(ls_span state)
{
    ls_portable_reader sections;
    if (ls_portable_open(state.bytes, state.size, &sections, NULL) != LS_OK) sections.sections_left = 0;
    return sections;
}

bool ls_sections_next(ls_portable_reader *sections, ls_portable_section *section)
{
    return sections->sections_left && ls_portable_next(sections, section, NULL) == LS_OK;
}

bool ls_section_find(ls_span state, const char *name, ls_portable_section *section)
{
    for (ls_portable_reader sections = ls_sections_of(state); ls_sections_next(&sections, section);)
        if (strcmp(section->stored.layout.name, name) == 0) return true;
    section->count = 0;
    return false;
}

ls_rows ls_rows_of(const ls_portable_section *section)
{
    if (!section->count) return (ls_rows){NULL, 0, 0};
    return (ls_rows){section->records, section->count, section->stored.layout.size};
}

int ls_stored_compare_keys(const ls_layout *layout, const unsigned char *a, const unsigned char *b)
{
    for (const ls_field *field = layout->fields; field < layout->fields + layout->key_count; ++field)
        for (uint32_t element = 0; element < field->count; ++element) {
            const uint64_t in_a = ls_stored_bits(field, a, element), in_b = ls_stored_bits(field, b, element);
            if (in_a != in_b) return in_a < in_b ? -1 : 1;
        }
    return 0;
}

bool ls_rows_join(const ls_layout *layout, ls_rows rows[2], const unsigned char *pair[2])
{
    const int order = rows[0].left && rows[1].left ? ls_stored_compare_keys(layout, rows[0].at, rows[1].at) : 0;
    const bool takes[2] = {rows[0].left && order <= 0, rows[1].left && order >= 0};
    for (int side = 0; side < 2; ++side) {
        pair[side] = takes[side] ? rows[side].at : NULL;
        if (!takes[side]) continue;
        rows[side].at += rows[side].stride;
        --rows[side].left;
    }
    return takes[0] || takes[1];
}

static void patch_count(ls_writer *writer, uint32_t at, uint32_t count)
{
    ls_store_uint(writer->bytes.items + at, count, COUNT_SIZE);
}

ls_state_builder ls_state_begin(ls_writer *writer, ls_span like)
{
    ls_writer_empty(writer);
    ls_write_bytes(writer, like.bytes, SECTION_COUNT_AT);
    ls_write_uint(writer, 0, COUNT_SIZE);
    return (ls_state_builder){.writer = writer};
}

void ls_state_begin_section(ls_state_builder *builder, const ls_layout *layout)
{
    builder->section_start = builder->writer->bytes.count;
    ls_layout_write(builder->writer, layout);
    ls_write_uint(builder->writer, 0, COUNT_SIZE);
    builder->records_start = builder->writer->bytes.count;
    builder->record_size = layout->size;
}

void ls_state_end_section(ls_state_builder *builder)
{
    ls_writer *writer = builder->writer;
    const uint32_t size = writer->bytes.count - builder->records_start;
    if (writer->failed || !size) {
        writer->bytes.count = builder->section_start;
        return;
    }
    patch_count(writer, builder->records_start - COUNT_SIZE, size / builder->record_size);
    patch_count(writer, SECTION_COUNT_AT, ++builder->sections);
}

static bool watches(ls_watch watch, uint64_t key)
{
    uint32_t low = 0, high = watch.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (watch.bodies[middle].key == key) return true;
        if (watch.bodies[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

static void filter_section(const ls_portable_section *section, ls_watch watch, ls_writer *part)
{
    const ls_layout *layout = &section->stored.layout;
    const ls_field *bodies[LS_MAX_FIELDS];
    uint32_t body_count = 0;
    for (uint32_t i = 0; i < layout->field_count; ++i)
        if (ls_field_is_body(layout, &layout->fields[i])) bodies[body_count++] = &layout->fields[i];
    for (uint32_t row = 0; row < section->count; ++row) {
        const unsigned char *record = section->records + (size_t)row * layout->size;
        bool kept = !watch.count || !body_count;
        for (uint32_t i = 0; i < body_count && !kept; ++i) kept = watches(watch, ls_stored_bits(bodies[i], record, 0));
        if (kept) ls_write_bytes(part, record, layout->size);
    }
}

void ls_state_filter(ls_span state, ls_watch watch, ls_writer *part)
{
    ls_state_builder builder = ls_state_begin(part, state);
    ls_portable_section section;
    for (ls_portable_reader sections = ls_sections_of(state); ls_sections_next(&sections, &section);) {
        ls_state_begin_section(&builder, &section.stored.layout);
        filter_section(&section, watch, part);
        ls_state_end_section(&builder);
    }
}

void ls_state_overlay(ls_span state, ls_span part, const char *section, ls_writer *merged)
{
    ls_writer_empty(merged);
    ls_write_bytes(merged, state.bytes, state.size);
    ls_portable_section under, over;
    if (merged->failed || !ls_section_find(state, section, &under) || !ls_section_find(part, section, &over) ||
        !ls_layouts_alike(&under.stored.layout, &over.stored.layout))
        return;
    ls_rows rows[2] = {ls_rows_of(&under), ls_rows_of(&over)};
    for (const unsigned char *pair[2]; ls_rows_join(&under.stored.layout, rows, pair);)
        if (pair[0] && pair[1])
            memcpy(merged->bytes.items + (pair[0] - state.bytes), pair[1], under.stored.layout.size);
}

ls_result ls_state_of_world(ls_world *world, ls_writer *state, ls_error *error)
{
    const size_t size = ls_world_image_size(world);
    ls_writer_empty(state);
    unsigned char *bytes = ls_write_space(state, size);
    if (!bytes) return LS_OUT_OF_MEMORY(error);
    const ls_result result = ls_world_write_image(world, bytes);
    return result == LS_OK ? LS_OK : LS_FAIL(error, result, "%s", ls_world_error(world));
}
