#include "replay/asset_shelf.h"

#include <inttypes.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-sizeof-expression): the arrays hold pointers */

void ls_shelf_free(ls_asset_shelf *shelf)
{
    for (uint32_t i = 0; i < shelf->by_number.count; ++i) ls_asset_release(shelf->by_number.items[i]);
    LS_FREE(&shelf->replay->allocator, shelf->by_number);
    LS_FREE(&shelf->replay->allocator, shelf->needed);
    ls_input_close(&shelf->input);
}

/* The index of a recording that is still arriving grows. */
static ls_result prepare(ls_asset_shelf *shelf, ls_error *error)
{
    const ls_replay *replay = shelf->replay;
    const uint32_t known = shelf->by_number.count;
    if (known == replay->index.assets.count) return LS_OK;
    ls_input_close(&shelf->input);
    LS_TRY(ls_input_open(&shelf->input, &replay->source, &replay->allocator, error));
    if (!LS_RESIZE(&replay->allocator, shelf->by_number, replay->index.assets.count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = known; i < shelf->by_number.count; ++i) shelf->by_number.items[i] = NULL;
    return LS_OK;
}

static bool same_name(ls_asset_name a, ls_asset_name b)
{
    return a.low == b.low && a.high == b.high;
}

static ls_result load(ls_asset_shelf *shelf, uint32_t number, ls_error *error)
{
    const ls_index *index = &shelf->replay->index;
    const ls_indexed_asset *entry = &index->assets.items[number];
    /* Assets that overlapped in the stream could together unpack to more than a file may. */
    const uint64_t end = number + 1 < index->assets.count ? entry[1].place.stream : shelf->replay->stream_end;
    ls_input_seek(&shelf->input, entry->place);
    ls_record record;
    LS_TRY(ls_input_next(&shelf->input, &shelf->replay->header, &record, error));
    ls_reader reader = ls_reader_of(record.payload.bytes, record.payload.size);
    const ls_asset_name recorded = ls_read_asset_name(&reader);
    if (record.kind != LS_KIND_ASSET || reader.failed || !same_name(recorded, entry->name) ||
        shelf->input.at.stream > end)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "an asset is not where the index says");
    ls_asset *asset = NULL;
    LS_TRY(ls_asset_load(reader.at, reader.left, &shelf->replay->allocator, &asset, error));
    if (!same_name(ls_asset_get_name(asset), recorded)) {
        ls_asset_release(asset);
        return LS_FAIL(error, LS_ERROR_DAMAGED, "an asset's bytes do not give its name");
    }
    shelf->by_number.items[number] = asset;
    return LS_OK;
}

static ls_result fetch(ls_asset_shelf *shelf, ls_asset_name name, uint32_t *number, ls_error *error)
{
    if (!ls_index_find_asset(&shelf->replay->index, name, number))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the asset %016" PRIx64 "%016" PRIx64 " is used and not recorded",
                       name.high, name.low);
    LS_TRY(prepare(shelf, error));
    return shelf->by_number.items[*number] ? LS_OK : load(shelf, *number, error);
}

ls_result ls_shelf_get(ls_asset_shelf *shelf, ls_asset_name name, ls_asset **asset, ls_error *error)
{
    *asset = NULL;
    if (!name.low && !name.high) return LS_OK;
    uint32_t number = 0;
    LS_TRY(fetch(shelf, name, &number, error));
    *asset = shelf->by_number.items[number];
    return LS_OK;
}

static ls_result fetch_column(ls_asset_shelf *shelf, const ls_portable_section *section, const ls_field *field,
                              bool *used, ls_error *error)
{
    for (size_t row = 0; row < section->count; ++row) {
        const ls_asset_name name = ls_stored_asset(field, section->records + row * section->stored.layout.size);
        if (!name.low && !name.high) continue;
        uint32_t number = 0;
        LS_TRY(fetch(shelf, name, &number, error));
        used[number] = true;
    }
    return LS_OK;
}

static ls_result stock(ls_asset_shelf *shelf, ls_span state, bool *used, ls_error *error)
{
    ls_portable_section section;
    for (ls_portable_reader sections = ls_sections_of(state); ls_sections_next(&sections, &section);)
        for (uint32_t i = 0; i < section.stored.layout.field_count; ++i)
            if (section.stored.fields[i].type == LS_FIELD_ASSET)
                LS_TRY(fetch_column(shelf, &section, &section.stored.fields[i], used, error));
    shelf->needed.count = 0;
    for (uint32_t number = 0; number < shelf->by_number.count; ++number) {
        ls_asset **asset = &shelf->by_number.items[number];
        if (!used[number]) {
            ls_asset_release(*asset);
            *asset = NULL;
        } else if (!LS_PUSH(&shelf->replay->allocator, shelf->needed, *asset)) {
            return LS_OUT_OF_MEMORY(error);
        }
    }
    return LS_OK;
}

ls_result ls_shelf_stock(ls_asset_shelf *shelf, ls_span state, ls_error *error)
{
    const ls_replay *replay = shelf->replay;
    bool *used = ls_allocate_zeroed(&replay->allocator, replay->index.assets.count, sizeof *used);
    if (!used) return LS_OUT_OF_MEMORY(error);
    const ls_result result = stock(shelf, state, used, error);
    ls_release(&replay->allocator, used, replay->index.assets.count, sizeof *used);
    return result;
}

/* NOLINTEND(bugprone-sizeof-expression) */
