#include "replay/index.h"

#include <string.h>

void ls_index_free(ls_index *index)
{
    LS_FREE(index->allocator, index->segments);
    LS_FREE(index->allocator, index->assets);
    LS_FREE(index->allocator, index->assets_by_name);
}

/* How many assets have a lower name. */
static uint32_t asset_rank(const ls_index *index, ls_asset_name name)
{
    uint32_t low = 0, high = index->assets_by_name.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        const ls_asset_name there = index->assets.items[index->assets_by_name.items[middle]].name;
        if (there.high < name.high || (there.high == name.high && there.low < name.low))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool ls_index_find_asset(const ls_index *index, ls_asset_name name, uint32_t *number)
{
    const uint32_t rank = asset_rank(index, name);
    if (rank == index->assets_by_name.count) return false;
    *number = index->assets_by_name.items[rank];
    const ls_asset_name there = index->assets.items[*number].name;
    return there.low == name.low && there.high == name.high;
}

bool ls_index_find_state(const ls_index *index, uint64_t state, uint32_t *segment)
{
    for (uint32_t i = index->segments.count; i-- > 0;) {
        if (state < index->segments.items[i].first_state || state > index->segments.items[i].last_state) continue;
        *segment = i;
        return true;
    }
    return false;
}

static ls_result check_counts(uint64_t keyframes, uint64_t assets, ls_error *error)
{
    if (keyframes > LS_MAX_KEYFRAMES) return LS_FAIL(error, LS_ERROR_LIMIT, "more than %d keyframes", LS_MAX_KEYFRAMES);
    return assets > LS_MAX_ASSETS ? LS_FAIL(error, LS_ERROR_LIMIT, "more than %d assets", LS_MAX_ASSETS) : LS_OK;
}

static ls_result add_asset(ls_index *index, ls_indexed_asset entry, ls_error *error)
{
    const uint32_t count = index->assets.count, rank = asset_rank(index, entry.name);
    LS_TRY(check_counts(0, count + 1, error));
    if (count && entry.place.stream <= index->assets.items[count - 1].place.stream)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "an asset is out of order");
    if (!LS_RESERVE(index->allocator, index->assets_by_name, count + 1) ||
        !LS_PUSH(index->allocator, index->assets, entry))
        return LS_OUT_OF_MEMORY(error);
    uint32_t *order = index->assets_by_name.items;
    memmove(order + rank + 1, order + rank, (count - rank) * sizeof *order);
    order[rank] = count;
    ++index->assets_by_name.count;
    return LS_OK;
}

static ls_result add_segment(ls_index *index, ls_segment segment, ls_error *error)
{
    const uint32_t count = index->segments.count;
    LS_TRY(check_counts(count + 1, 0, error));
    const bool opens = segment.reason == LS_KEYFRAME_OPENING;
    const bool follows = count && (segment.reason == LS_KEYFRAME_RESTORE ||
                                   (segment.reason == LS_KEYFRAME_PERIODIC &&
                                    segment.first_state == index->segments.items[count - 1].last_state));
    if (!(count ? follows : opens) || segment.last_state < segment.first_state)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe is out of order");
    return LS_PUSH(index->allocator, index->segments, segment) ? LS_OK : LS_OUT_OF_MEMORY(error);
}

static ls_result add_placed(ls_index *index, const ls_record *record, ls_error *error)
{
    ls_reader reader = ls_reader_of(record->payload.bytes, record->payload.size);
    if (record->starts_frame && record->kind == LS_KIND_ASSET) {
        const ls_indexed_asset entry = {ls_read_asset_name(&reader), record->place};
        if (!reader.failed) return add_asset(index, entry, error);
    } else if (record->starts_frame && !index->within_step) {
        const ls_keyframe_head head = ls_read_keyframe_head(&reader);
        const ls_segment segment = {record->place, head.state, head.state, head.reason};
        if (!reader.failed) return add_segment(index, segment, error);
    }
    return LS_FAIL(error, LS_ERROR_DAMAGED, "a keyframe or an asset is malformed or out of place");
}

static ls_result add_step_part(ls_index *index, uint32_t kind, ls_error *error)
{
    const bool begins = kind == LS_KIND_STEP;
    if (!index->segments.count || begins == index->within_step)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "a step's records are out of order");
    ls_segment *segment = &index->segments.items[index->segments.count - 1];
    if (begins) ++segment->last_state;
    if (kind == LS_KIND_FAILED) --segment->last_state;
    index->within_step = begins;
    return LS_OK;
}

ls_result ls_index_add(ls_index *index, const ls_record *record, ls_error *error)
{
    ++index->tallies[record->kind].count;
    index->tallies[record->kind].bytes += record->encoded_size;
    switch (record->kind) {
    case LS_KIND_KEYFRAME:
    case LS_KIND_ASSET: return add_placed(index, record, error);
    case LS_KIND_STEP:
    case LS_KIND_HASH:
    case LS_KIND_FAILED: return add_step_part(index, record->kind, error);
    default: return LS_OK;
    }
}

static void write_place(ls_writer *writer, ls_place place)
{
    ls_write_varint(writer, place.file);
    ls_write_varint(writer, place.stream);
}

static ls_place read_place(ls_reader *reader)
{
    ls_place place;
    place.file = ls_read_varint(reader);
    place.stream = ls_read_varint(reader);
    return place;
}

void ls_index_write(const ls_index *index, ls_writer *writer)
{
    for (size_t kind = 0; kind < LS_COUNT_OF(index->tallies); ++kind) {
        ls_write_varint(writer, index->tallies[kind].count);
        ls_write_varint(writer, index->tallies[kind].bytes);
    }
    for (uint32_t i = 0; i < index->segments.count; ++i) {
        const ls_segment *segment = &index->segments.items[i];
        write_place(writer, segment->place);
        ls_write_uint(writer, segment->reason, 1);
        ls_write_varint(writer, segment->first_state);
        ls_write_varint(writer, segment->last_state);
    }
    for (uint32_t i = 0; i < index->assets.count; ++i) {
        write_place(writer, index->assets.items[i].place);
        ls_write_uint(writer, index->assets.items[i].name.low, 8);
        ls_write_uint(writer, index->assets.items[i].name.high, 8);
    }
}

ls_result ls_index_read(ls_index *index, ls_span payload, ls_error *error)
{
    ls_reader reader = ls_reader_of(payload.bytes, payload.size);
    for (size_t kind = 0; kind < LS_COUNT_OF(index->tallies); ++kind) {
        index->tallies[kind].count = ls_read_varint(&reader);
        index->tallies[kind].bytes = ls_read_varint(&reader);
    }
    LS_TRY(check_counts(index->tallies[LS_KIND_KEYFRAME].count, index->tallies[LS_KIND_ASSET].count, error));
    for (uint64_t i = 0; i < index->tallies[LS_KIND_KEYFRAME].count && !reader.failed; ++i) {
        ls_segment segment = {.place = read_place(&reader)};
        segment.reason = (uint32_t)ls_read_uint(&reader, 1);
        segment.first_state = ls_read_varint(&reader);
        segment.last_state = ls_read_varint(&reader);
        if (!reader.failed) LS_TRY(add_segment(index, segment, error));
    }
    for (uint64_t i = 0; i < index->tallies[LS_KIND_ASSET].count && !reader.failed; ++i) {
        ls_indexed_asset entry = {.place = read_place(&reader)};
        entry.name = ls_read_asset_name(&reader);
        if (!reader.failed) LS_TRY(add_asset(index, entry, error));
    }
    return reader.failed || !index->segments.count ? LS_FAIL(error, LS_ERROR_DAMAGED, "the index is malformed") : LS_OK;
}
