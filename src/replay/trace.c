#include "replay/trace.h"

#include <string.h>

typedef enum change { CHANGED, REMOVED } change;

/* Returns how many records changed in that way and, given a writer, writes them, or the keys of those removed. */
static uint32_t list_changes(const ls_portable_section *before, const ls_portable_section *after, change wanted,
                             ls_writer *writer)
{
    const ls_layout *layout = &after->stored.layout;
    ls_rows rows[2] = {ls_rows_of(before), ls_rows_of(after)};
    const unsigned char *pair[2];
    uint32_t count = 0;
    while (ls_rows_join(layout, rows, pair)) {
        if ((pair[1] ? CHANGED : REMOVED) != wanted) continue;
        if (pair[0] && pair[1] && memcmp(pair[0], pair[1], layout->size) == 0) continue;
        ++count;
        if (writer) ls_write_bytes(writer, pair[1] ? pair[1] : pair[0], pair[1] ? layout->size : ls_key_size(layout));
    }
    return count;
}

bool ls_trace_can_join(ls_span before, ls_span after)
{
    ls_portable_section old, now;
    for (ls_portable_reader sections = ls_sections_of(after); ls_sections_next(&sections, &now);)
        if (ls_section_find(before, now.stored.layout.name, &old) &&
            !ls_layouts_alike(&old.stored.layout, &now.stored.layout))
            return false;
    return true;
}

void ls_trace_make(ls_span before, ls_span after, ls_writer *trace)
{
    ls_portable_reader sections = ls_sections_of(after);
    ls_write_varint(trace, sections.sections_left);
    ls_portable_section old, now;
    while (ls_sections_next(&sections, &now)) {
        ls_section_find(before, now.stored.layout.name, &old);
        ls_layout_write(trace, &now.stored.layout);
        for (change kind = CHANGED; kind <= REMOVED; ++kind) {
            ls_write_varint(trace, list_changes(&old, &now, kind, NULL));
            list_changes(&old, &now, kind, trace);
        }
    }
}

static ls_rows read_rows(ls_reader *reader, uint32_t stride)
{
    const uint64_t count = ls_read_varint(reader);
    if (count > reader->left) reader->failed = true;
    const unsigned char *bytes = ls_read_bytes(reader, count * stride);
    return (ls_rows){bytes, bytes ? (uint32_t)count : 0, stride};
}

static ls_result apply_section(ls_span before, ls_reader *reader, ls_state_builder *builder, ls_error *error)
{
    ls_stored_layout stored;
    LS_TRY(ls_layout_read(reader, &stored, error));
    const ls_layout *layout = &stored.layout;
    ls_portable_section old;
    if (ls_section_find(before, layout->name, &old) && !ls_layouts_alike(layout, &old.stored.layout))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a trace has other fields than its keyframe");
    ls_rows rows[2] = {ls_rows_of(&old), read_rows(reader, layout->size)};
    ls_rows removed = read_rows(reader, ls_key_size(layout));

    ls_state_begin_section(builder, layout);
    const unsigned char *pair[2];
    while (ls_rows_join(layout, rows, pair)) {
        if (!pair[1] && removed.left && ls_stored_compare_keys(layout, pair[0], removed.at) == 0) {
            removed.at += removed.stride;
            --removed.left;
        } else {
            ls_write_bytes(builder->writer, pair[1] ? pair[1] : pair[0], layout->size);
        }
    }
    ls_state_end_section(builder);
    if (builder->writer->failed) return LS_OUT_OF_MEMORY(error);
    if (removed.left || builder->writer->bytes.count > LS_MAX_FLUSH_BYTES) reader->failed = true;
    return LS_OK;
}

ls_result ls_trace_apply(ls_span before, ls_span trace, ls_writer *after, ls_error *error)
{
    ls_reader reader = ls_reader_of(trace.bytes, trace.size);
    const uint64_t sections = ls_read_varint(&reader);
    if (sections > LS_MAX_STORED_SECTIONS) reader.failed = true;
    ls_state_builder builder = ls_state_begin(after, before);
    for (uint64_t i = 0; i < sections && !reader.failed; ++i) LS_TRY(apply_section(before, &reader, &builder, error));
    if (after->failed) return LS_OUT_OF_MEMORY(error);
    return reader.failed || reader.left ? LS_FAIL(error, LS_ERROR_DAMAGED, "a trace is malformed") : LS_OK;
}
