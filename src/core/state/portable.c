#include "core/state/portable.h"

#include "core/state/state.h"

#define MAGIC "LSST"
enum { MAGIC_SIZE = 4, FORMAT_VERSION = 1 };

ls_result ls_portable_open(const void *bytes, size_t size, ls_portable_reader *reader, ls_error *error)
{
    reader->bytes = ls_reader_of(bytes, size);
    const unsigned char *magic = ls_read_bytes(&reader->bytes, MAGIC_SIZE);
    const uint32_t version = (uint32_t)ls_read_uint(&reader->bytes, 4);
    reader->sections_left = (uint32_t)ls_read_uint(&reader->bytes, 4);
    if (reader->bytes.failed || memcmp(magic, MAGIC, MAGIC_SIZE) != 0 || !reader->sections_left)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "not a Lockstep snapshot");
    if (version != FORMAT_VERSION)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "the snapshot has format version %u; this release reads %d",
                       version, FORMAT_VERSION);
    return LS_OK;
}

ls_result ls_portable_next(ls_portable_reader *reader, ls_portable_section *section, ls_error *error)
{
    LS_TRY(ls_layout_read(&reader->bytes, &section->stored, error));
    section->count = (uint32_t)ls_read_uint(&reader->bytes, 4);
    section->records = ls_read_bytes(&reader->bytes, (uint64_t)section->count * section->stored.layout.size);
    if (reader->bytes.failed)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot ends within its %s", section->stored.layout.name);
    if (--reader->sections_left == 0 && reader->bytes.left)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot has %zu bytes too many", reader->bytes.left);
    return LS_OK;
}

size_t ls_portable_size(const ls_state *state)
{
    size_t size = MAGIC_SIZE + 8;
    for (const ls_table *table = state->tables; table < state->tables + LS_SECTION_COUNT; ++table)
        if (table->count)
            size += ls_layout_written_size(table->layout) + 4 + (size_t)table->count * table->layout->size;
    return size;
}

/* Moves what the writer holds to `out`, and returns the end. */
static unsigned char *drain(ls_writer *writer, unsigned char *out)
{
    const uint32_t size = writer->bytes.count;
    if (size) memcpy(out, writer->bytes.items, size);
    writer->bytes.count = 0;
    return out + size;
}

static unsigned char *write_records(const ls_table *table, ls_sort_item *items, unsigned char *out)
{
    for (uint32_t slot = 0; slot < table->count; ++slot)
        items[slot] = ls_record_sort_item(table->layout, ls_table_slot(table, slot), slot);
    ls_sort(items, items + table->count, table->count);
    for (uint32_t i = 0; i < table->count; ++i, out += table->layout->size)
        ls_record_swap(table->layout, ls_table_slot(table, (uint32_t)items[i].value), out);
    return out;
}

bool ls_portable_write(const ls_state *state, void *bytes)
{
    const ls_table *const end = state->tables + LS_SECTION_COUNT;
    uint32_t sections = 0, most = 0;
    for (const ls_table *table = state->tables; table < end; ++table) {
        sections += table->count > 0;
        most = u32_max(most, table->count);
    }
    ls_sort_item *items = ls_allocate(state_allocator(state), most, 2 * sizeof *items);
    if (!items) return false;
    ls_writer heading = {.allocator = state_allocator(state)};
    ls_write_bytes(&heading, MAGIC, MAGIC_SIZE);
    ls_write_uint(&heading, FORMAT_VERSION, 4);
    ls_write_uint(&heading, sections, 4);
    unsigned char *out = bytes;
    for (const ls_table *table = state->tables; table < end; ++table) {
        if (!table->count) continue;
        ls_layout_write(&heading, table->layout);
        ls_write_uint(&heading, table->count, 4);
        out = write_records(table, items, drain(&heading, out));
    }
    ls_writer_free(&heading);
    ls_release(state_allocator(state), items, most, 2 * sizeof *items);
    return !heading.failed;
}
