#include "replay/header.h"

#include "core/base/platform.h"
#include "core/state/sections.h"
#include "core/world/command.h"
#include "replay/text.h"

#include <string.h>

static void write_text(ls_writer *writer, const char *text)
{
    ls_write_span(writer, text, strlen(text));
}

void ls_header_write(ls_writer *writer, const ls_recorder_def *def)
{
    ls_write_uint(writer, ls_physics_revision(), 4);
    ls_write_uint(writer, def->keyframe_interval, 4);
    ls_write_uint(writer, def->trace, 1);
    write_text(writer, ls_version());
    write_text(writer, ls_platform_name());
    ls_write_varint(writer, def->metadata_count);
    for (uint32_t i = 0; i < def->metadata_count; ++i) {
        write_text(writer, def->metadata[i].name);
        write_text(writer, def->metadata[i].value);
    }
    ls_write_varint(writer, def->watched_count);
    for (uint32_t i = 0; i < def->watched_count; ++i) ls_write_uint(writer, def->watched[i].key, 8);
    ls_write_varint(writer, LS_SECTION_COUNT);
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        ls_layout_write(writer, ls_section_layout(section));
    ls_write_varint(writer, ls_command_type_count());
    for (uint32_t type = 0; type < ls_command_type_count(); ++type) ls_layout_write(writer, ls_command_layout(type));
}

/* A string takes no more room with its NUL than with its length, so the payload's size is room for all. */
static const char *read_text(ls_reader *reader, ls_header *header)
{
    const ls_span text = ls_read_span(reader);
    if (text.size > LS_MAX_NOTE_BYTES) reader->failed = true;
    if (reader->failed) return "";
    char *copy = header->text.items + header->text.count;
    ls_text_copy_printable(copy, text);
    header->text.count += (uint32_t)text.size + 1;
    return copy;
}

static uint32_t read_count(ls_reader *reader, uint32_t limit)
{
    const uint64_t count = ls_read_varint(reader);
    if (count > limit || count > reader->left) reader->failed = true;
    return reader->failed ? 0 : (uint32_t)count;
}

static ls_result read_layouts(ls_reader *reader, ls_stored_layout *layouts, uint32_t count, ls_error *error)
{
    for (uint32_t i = 0; i < count; ++i) LS_TRY(ls_layout_read(reader, &layouts[i], error));
    return LS_OK;
}

ls_result ls_header_read(ls_span payload, const ls_allocator *allocator, ls_header *header, ls_error *error)
{
    ls_reader reader = ls_reader_of(payload.bytes, payload.size);
    if (!LS_RESERVE(allocator, header->text, payload.size)) return LS_OUT_OF_MEMORY(error);
    header->physics_revision = (uint32_t)ls_read_uint(&reader, 4);
    header->keyframe_interval = (uint32_t)ls_read_uint(&reader, 4);
    header->trace = ls_read_uint(&reader, 1) != 0;
    header->library_version = read_text(&reader, header);
    header->platform = read_text(&reader, header);

    uint32_t count = read_count(&reader, LS_MAX_METADATA);
    if (!LS_RESIZE(allocator, header->metadata, count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; ++i) {
        header->metadata.items[i].name = read_text(&reader, header);
        header->metadata.items[i].value = read_text(&reader, header);
    }

    count = read_count(&reader, LS_MAX_WATCHED);
    if (!LS_RESIZE(allocator, header->watched, count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; ++i) {
        header->watched.items[i].key = ls_read_uint(&reader, 8);
        if (i && header->watched.items[i].key < header->watched.items[i - 1].key) reader.failed = true;
    }

    count = read_count(&reader, LS_MAX_STORED_SECTIONS);
    if (!LS_RESIZE(allocator, header->sections, count)) return LS_OUT_OF_MEMORY(error);
    LS_TRY(read_layouts(&reader, header->sections.items, count, error));

    count = read_count(&reader, LS_MAX_COMMAND_TYPES);
    if (!LS_RESIZE(allocator, header->commands, count)) return LS_OUT_OF_MEMORY(error);
    LS_TRY(read_layouts(&reader, header->commands.items, count, error));
    return reader.failed ? LS_FAIL(error, LS_ERROR_DAMAGED, "the header is malformed") : LS_OK;
}

void ls_header_free(ls_header *header, const ls_allocator *allocator)
{
    LS_FREE(allocator, header->text);
    LS_FREE(allocator, header->metadata);
    LS_FREE(allocator, header->watched);
    LS_FREE(allocator, header->commands);
    LS_FREE(allocator, header->sections);
}
