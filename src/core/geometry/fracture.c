/* A fracture's bytes, which are untrusted when read. */
#include "core/geometry/fracture.h"

#include "core/base/error.h"
#include "core/geometry/asset_format.h"

enum { KIND_AT = 6, KIND_SIZE = 2, BOND_SIZE = 20 };

static void write_point(ls_writer *writer, ls_vec3 point)
{
    ls_write_float(writer, point.x);
    ls_write_float(writer, point.y);
    ls_write_float(writer, point.z);
}

void ls_fracture_write(const ls_fracture *fracture, ls_writer *writer)
{
    ls_asset_write_header(writer, LS_ASSET_FRACTURE);
    ls_write_uint(writer, fracture->chunk_count, 2);
    ls_write_uint(writer, fracture->bond_count, 2);
    for (uint32_t i = 0; i < fracture->chunk_count; ++i) {
        size_t size;
        const void *bytes = ls_asset_bytes(fracture->chunks[i].hull, &size);
        write_point(writer, fracture->chunks[i].position);
        ls_write_uint(writer, size, 2);
        ls_write_bytes(writer, bytes, size);
    }
    for (uint32_t i = 0; i < fracture->bond_count; ++i) {
        const ls_bond *bond = &fracture->bonds[i];
        ls_write_uint(writer, bond->chunk_a, 2);
        ls_write_uint(writer, bond->chunk_b, 2);
        write_point(writer, bond->center);
        ls_write_float(writer, bond->area);
    }
}

ls_result ls_fracture_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    const size_t chunks = (size_t)ls_read_uint(&reader, 2), bonds = (size_t)ls_read_uint(&reader, 2);
    if (reader.failed || chunks < 1 || chunks > LS_MAX_CHUNKS || bonds > LS_MAX_BONDS)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "no fracture has %zu chunks and %zu bonds", chunks, bonds);
    *memory_size = chunks * sizeof(ls_chunk) + bonds * sizeof(ls_bond);
    return LS_OK;
}

static bool read_point(ls_reader *reader, ls_vec3 *point)
{
    point->x = ls_read_float(reader);
    point->y = ls_read_float(reader);
    point->z = ls_read_float(reader);
    return coordinate_is_canonical(point->x) && coordinate_is_canonical(point->y) && coordinate_is_canonical(point->z);
}

static ls_result read_chunk(ls_reader *reader, const ls_allocator *allocator, ls_chunk *chunk, ls_error *error)
{
    /* Within half the limit, so that one chunk is within the limit of any other. */
    if (!read_point(reader, &chunk->position) || vec3_length(chunk->position) > 0.5f * LS_MAX_SHAPE_SIZE)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "its position is not finite or is beyond 5 km");
    const size_t size = (size_t)ls_read_uint(reader, 2);
    const unsigned char *bytes = ls_read_bytes(reader, size);
    if (!bytes) return LS_FAIL(error, LS_ERROR_DAMAGED, "its bytes are cut short");
    /* The kind is looked at first, so that fractures cannot nest. */
    ls_reader header = ls_reader_of(bytes, size);
    ls_read_bytes(&header, KIND_AT);
    if (ls_read_uint(&header, KIND_SIZE) != LS_ASSET_HULL) return LS_FAIL(error, LS_ERROR_DAMAGED, "it is no hull");
    LS_TRY(ls_asset_load(bytes, size, allocator, &chunk->hull, error));
    chunk->volume = ls_asset_hull(chunk->hull)->volume;
    return LS_OK;
}

static ls_result read_bonds(ls_reader *reader, const ls_fracture *fracture, ls_error *error)
{
    if (reader->left != (size_t)fracture->bond_count * BOND_SIZE)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the fracture's length does not match its counts");
    for (uint32_t i = 0, last = 0; i < fracture->bond_count; ++i) {
        ls_bond *bond = &fracture->bonds[i];
        bond->chunk_a = (uint32_t)ls_read_uint(reader, 2);
        bond->chunk_b = (uint32_t)ls_read_uint(reader, 2);
        const bool placed = read_point(reader, &bond->center);
        bond->area = ls_read_float(reader);
        const uint32_t rank = bond->chunk_a << 16 | bond->chunk_b;
        if (!bond->chunk_a || bond->chunk_a >= bond->chunk_b || bond->chunk_b > fracture->chunk_count || rank <= last)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "bond %u names a missing chunk, or is out of order", (unsigned)i);
        if (!placed || !(bond->area >= LS_MIN_BOND_AREA && bond->area <= LS_MAX_BOND_AREA))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "bond %u has a centre or an area out of range", (unsigned)i);
        last = rank;
    }
    return LS_OK;
}

ls_result ls_fracture_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_fracture *fracture,
                           ls_error *error)
{
    fracture->chunk_count = (uint32_t)ls_read_uint(&reader, 2);
    fracture->bond_count = (uint32_t)ls_read_uint(&reader, 2);
    fracture->chunks = memory;
    fracture->bonds = (ls_bond *)(fracture->chunks + fracture->chunk_count);
    for (uint32_t i = 0; i < fracture->chunk_count; ++i) {
        const ls_result result = read_chunk(&reader, allocator, &fracture->chunks[i], error);
        if (result == LS_OK) continue;
        ls_error_prefix(error, "chunk %u", (unsigned)i + 1);
        return result;
    }
    return read_bonds(&reader, fracture, error);
}

void ls_fracture_release(const ls_fracture *fracture)
{
    for (uint32_t i = 0; i < fracture->chunk_count; ++i) ls_asset_release(fracture->chunks[i].hull);
}

const ls_chunk *ls_fracture_chunks(const ls_asset *asset, uint32_t *count)
{
    const ls_fracture *fracture = ls_asset_fracture(asset);
    if (count) *count = fracture ? fracture->chunk_count : 0;
    return fracture ? fracture->chunks : NULL;
}

const ls_bond *ls_fracture_bonds(const ls_asset *asset, uint32_t *count)
{
    const ls_fracture *fracture = ls_asset_fracture(asset);
    if (count) *count = fracture ? fracture->bond_count : 0;
    return fracture ? fracture->bonds : NULL;
}
