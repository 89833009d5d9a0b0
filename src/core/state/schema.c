#include "core/state/schema.h"

#include <string.h>

void ls_layout_write(ls_writer *writer, const ls_layout *layout)
{
    ls_write_name(writer, layout->name);
    ls_write_uint(writer, layout->key_count, 1);
    ls_write_uint(writer, layout->field_count, 1);
    for (uint32_t i = 0; i < layout->field_count; ++i) {
        ls_write_name(writer, layout->fields[i].name);
        ls_write_uint(writer, layout->fields[i].type, 1);
        ls_write_uint(writer, layout->fields[i].count, 1);
    }
}

size_t ls_layout_written_size(const ls_layout *layout)
{
    size_t size = strlen(layout->name) + 3;
    for (uint32_t i = 0; i < layout->field_count; ++i) size += strlen(layout->fields[i].name) + 3;
    return size;
}

static const char *read_short_name(ls_reader *reader, char name[64])
{
    char whole[256];
    ls_read_name(reader, whole);
    const size_t length = strlen(whole);
    if (length == 0 || length >= 64) reader->failed = true;
    name[0] = '\0';
    if (!reader->failed) memcpy(name, whole, length + 1);
    return name;
}

static const ls_field *find_field(const ls_layout *layout, uint32_t count, const char *name)
{
    for (uint32_t i = 0; i < count; ++i)
        if (strcmp(layout->fields[i].name, name) == 0) return &layout->fields[i];
    return NULL;
}

/* Marks one of 256 bits for the name. False if that was clear, as it spares most names a search for their twin. */
static bool may_have_been_seen(uint64_t seen[4], const char *name)
{
    uint8_t mark = 0;
    for (; *name; ++name) mark = (uint8_t)(mark * 31 + *name);
    const uint64_t bit = UINT64_C(1) << mark % 64, before = seen[mark / 64];
    seen[mark / 64] |= bit;
    return before & bit;
}

ls_result ls_layout_read(ls_reader *reader, ls_stored_layout *stored, ls_error *error)
{
    ls_layout *layout = &stored->layout;
    *layout = (ls_layout){.name = read_short_name(reader, stored->names[LS_MAX_FIELDS]), .fields = stored->fields};
    layout->key_count = (uint32_t)ls_read_uint(reader, 1);
    layout->field_count = (uint32_t)ls_read_uint(reader, 1);
    bool sound = layout->field_count > 0 && layout->field_count <= LS_MAX_FIELDS;
    sound = sound && layout->key_count <= layout->field_count;
    uint64_t seen[4] = {0};
    for (uint32_t i = 0; sound && i < layout->field_count; ++i) {
        const char *name = read_short_name(reader, stored->names[i]);
        const uint64_t type = ls_read_uint(reader, 1), count = ls_read_uint(reader, 1);
        const bool repeated = may_have_been_seen(seen, name) && find_field(layout, i, name);
        sound = type < LS_FIELD_TYPE_COUNT && count > 0 && !repeated && (type != LS_FIELD_ASSET || count == 2) &&
                (i >= layout->key_count || (type <= LS_FIELD_U64 && count == 1));
        if (!sound) break;
        stored->fields[i] = (ls_field){name, (ls_field_type)type, (uint16_t)layout->size, (uint16_t)count, 0, 0};
        layout->size += (uint32_t)ls_field_size(&stored->fields[i]);
        sound = layout->size <= LS_MAX_RECORD_SIZE;
    }
    if (sound && !reader->failed) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the field table \"%s\" is malformed", layout->name);
}

ls_result ls_mapping_make(const ls_layout *stored, const ls_layout *layout, ls_mapping *mapping, ls_error *error)
{
    mapping->layout = layout;
    mapping->stored_size = stored->size;
    memset(mapping->stored_offsets, 0xff, sizeof mapping->stored_offsets);
    for (uint32_t i = 0; i < stored->field_count; ++i) {
        const ls_field *theirs = &stored->fields[i];
        const bool in_place = i < layout->field_count && strcmp(layout->fields[i].name, theirs->name) == 0;
        const ls_field *ours = in_place ? &layout->fields[i] : find_field(layout, layout->field_count, theirs->name);
        if (!ours || ours->type != theirs->type || ours->count != theirs->count)
            return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "this release does not know the field %s.%s; a later one may",
                           stored->name, theirs->name);
        mapping->stored_offsets[ours - layout->fields] = theirs->offset;
    }
    return LS_OK;
}

void ls_mapping_decode(const ls_mapping *mapping, const void *bytes, void *record)
{
    const ls_layout *layout = mapping->layout;
    ls_record_swap(layout, record, record);
    for (uint32_t i = 0; i < layout->field_count; ++i)
        if (mapping->stored_offsets[i] != UINT16_MAX)
            memcpy((unsigned char *)record + layout->fields[i].offset,
                   (const unsigned char *)bytes + mapping->stored_offsets[i], ls_field_size(&layout->fields[i]));
    ls_record_swap(layout, record, record);
}
