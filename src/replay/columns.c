#include "replay/columns.h"

/* Records are taken this many at a time, so that both the rows and the columns in hand stay in the cache. */
enum { TILE = 128 };

/* Key bytes are stored less the same byte of the record before, which makes a run of keys a run of ones. */
static void to_columns(const ls_portable_section *section, unsigned char *columns)
{
    const size_t size = section->stored.layout.size, count = section->count;
    const size_t key_size = ls_key_size(&section->stored.layout);
    for (size_t first = 0; first < count; first += TILE)
        for (size_t byte = 0; byte < size; ++byte)
            for (size_t row = first; row < count && row < first + TILE; ++row)
                columns[byte * count + row] = section->records[row * size + byte];
    for (size_t byte = 0; byte < key_size; ++byte)
        for (size_t row = count; row-- > 1;) columns[byte * count + row] -= columns[byte * count + row - 1];
}

static void to_rows(const ls_portable_section *section, unsigned char *rows)
{
    const size_t size = section->stored.layout.size, count = section->count;
    const size_t key_size = ls_key_size(&section->stored.layout);
    for (size_t first = 0; first < count; first += TILE)
        for (size_t byte = 0; byte < size; ++byte)
            for (size_t row = first; row < count && row < first + TILE; ++row)
                rows[row * size + byte] = section->records[byte * count + row];
    for (size_t row = 1; row < count; ++row)
        for (size_t byte = 0; byte < key_size; ++byte) rows[row * size + byte] += rows[(row - 1) * size + byte];
}

void ls_columns_pack(ls_span state, ls_writer *writer)
{
    const uint32_t start = writer->bytes.count;
    ls_write_bytes(writer, state.bytes, state.size);
    if (writer->failed) return;
    ls_portable_section section;
    for (ls_portable_reader sections = ls_sections_of(state); ls_sections_next(&sections, &section);)
        to_columns(&section, writer->bytes.items + start + (section.records - state.bytes));
}

ls_result ls_columns_unpack(ls_span packed, ls_writer *state, ls_error *error)
{
    ls_portable_reader sections;
    LS_TRY(ls_portable_open(packed.bytes, packed.size, &sections, error));
    if (sections.sections_left > LS_MAX_STORED_SECTIONS)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe has more than %d sections", LS_MAX_STORED_SECTIONS);
    ls_writer_empty(state);
    ls_write_bytes(state, packed.bytes, packed.size);
    if (state->failed) return LS_OUT_OF_MEMORY(error);
    while (sections.sections_left) {
        ls_portable_section section;
        LS_TRY(ls_portable_next(&sections, &section, error));
        if (!section.count || !section.stored.layout.size)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe has an empty section");
        to_rows(&section, state->bytes.items + (section.records - packed.bytes));
    }
    return sections.bytes.left ? LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe has bytes to spare") : LS_OK;
}
