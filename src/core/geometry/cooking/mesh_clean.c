/* Welds a mesh's vertices and drops the triangles that physics has no use for. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/hash.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/mesh_draft.h"

#include <lockstep/cooking.h>

#define MAX_WELD_DISTANCE 100.0f

typedef struct owned_mesh {
    ls_clean_mesh shown;
    ls_allocator allocator;
    LS_ARRAY(ls_vec3) vertices;
    ls_u32_array indices, sources;
    ls_byte_array materials;
} owned_mesh;

typedef struct cleaner {
    const ls_mesh_def *def;
    owned_mesh *out;
    float distance;
    ls_fixed reach;      /* a little more than the distance; 0 to weld only equal vertices */
    uint32_t cell_bits;  /* a cell of the grid is 2^cell_bits of an ls_fixed's steps across */
    ls_u32_array table;  /* of kept vertices by their cell, and later of kept triangles by their corners */
    ls_u32_array merged; /* for each given vertex, the kept one that stands for it, or LS_NONE */
    ls_u32_array kept;   /* the given vertices that were not merged into another */
} cleaner;

static ls_vec3 given_vertex(const cleaner *clean, uint32_t index)
{
    return vec3_stored(clean->def->vertices[index]);
}

/* Round coordinates lie in the middle of cells, where no neighbour has to be searched. */
static uint64_t cell_along(const cleaner *clean, float coordinate, ls_fixed offset)
{
    const ls_fixed bias = (INT64_C(1) << 60) + (INT64_C(1) << clean->cell_bits) / 2;
    return (uint64_t)(fixed_from_float(coordinate) + offset + bias) >> clean->cell_bits;
}

static uint32_t cell_hash(uint64_t x, uint64_t y, uint64_t z)
{
    const uint64_t cell[3] = {x, y, z};
    return (uint32_t)XXH3_64bits(cell, sizeof cell);
}

static uint32_t place_hash(const cleaner *clean, ls_vec3 at)
{
    if (clean->reach == 0) return (uint32_t)XXH3_64bits(&at, sizeof at);
    return cell_hash(cell_along(clean, at.x, 0), cell_along(clean, at.y, 0), cell_along(clean, at.z, 0));
}

/* Lowers `first` to any kept vertex with that hash that is near enough. */
static uint32_t first_near_among(const cleaner *clean, uint32_t hash, ls_vec3 place, uint32_t first)
{
    for (uint32_t at = hash, found = 0; (found = *mesh_table_slot(&clean->table, at)) != LS_NONE; ++at) {
        const ls_vec3 apart = vec3_sub(given_vertex(clean, clean->kept.items[found]), place);
        const bool is_near = clean->reach ? vec3_length(apart) <= clean->distance
                                          : apart.x == 0.0f && apart.y == 0.0f && apart.z == 0.0f;
        if (is_near) first = u32_min(first, found);
    }
    return first;
}

static uint32_t first_near(const cleaner *clean, ls_vec3 at)
{
    const ls_fixed reach = clean->reach;
    if (reach == 0) return first_near_among(clean, place_hash(clean, at), at, LS_NONE);
    uint32_t first = LS_NONE;
    for (uint64_t x = cell_along(clean, at.x, -reach); x <= cell_along(clean, at.x, reach); ++x)
        for (uint64_t y = cell_along(clean, at.y, -reach); y <= cell_along(clean, at.y, reach); ++y)
            for (uint64_t z = cell_along(clean, at.z, -reach); z <= cell_along(clean, at.z, reach); ++z)
                first = first_near_among(clean, cell_hash(x, y, z), at, first);
    return first;
}

/* In the order of first use, so that the order of the vertex list changes nothing. */
static void weld(cleaner *clean)
{
    for (uint32_t i = 0; i < 3 * clean->def->triangle_count; ++i) {
        const uint32_t vertex = clean->def->indices[i];
        uint32_t *merged = &clean->merged.items[vertex];
        if (*merged != LS_NONE) continue;
        const ls_vec3 place = given_vertex(clean, vertex);
        *merged = first_near(clean, place);
        if (*merged != LS_NONE) {
            ++clean->out->shown.welded_vertices;
            continue;
        }
        uint32_t at = place_hash(clean, place);
        while (*mesh_table_slot(&clean->table, at) != LS_NONE) ++at;
        *merged = *mesh_table_slot(&clean->table, at) = clean->kept.count;
        clean->kept.items[clean->kept.count++] = vertex;
    }
}

/* The three corners are distinct. */
static void turn_lowest_first(const uint32_t corners[3], uint32_t turned[3])
{
    uint32_t at = corners[2] < u32_min(corners[0], corners[1]) ? 2 : corners[1] < corners[0];
    for (uint32_t k = 0; k < 3; ++k, at = next_corner(at)) turned[k] = corners[at];
}

/* Enters the next triangle in the table, unless its like is there. */
static bool is_new_triangle(cleaner *clean, const uint32_t corners[3])
{
    uint32_t wanted[3], found[3];
    turn_lowest_first(corners, wanted);
    for (uint32_t at = (uint32_t)XXH3_64bits(wanted, sizeof wanted);; ++at) {
        uint32_t *slot = mesh_table_slot(&clean->table, at);
        if (*slot == LS_NONE) {
            *slot = clean->out->sources.count;
            return true;
        }
        turn_lowest_first(clean->out->indices.items + 3 * (size_t)*slot, found);
        if (memcmp(wanted, found, sizeof wanted) == 0) return false;
    }
}

static void keep_triangles(cleaner *clean)
{
    const ls_mesh_def *def = clean->def;
    owned_mesh *out = clean->out;
    for (uint32_t number = 0; number < def->triangle_count; ++number) {
        uint32_t *corners = out->indices.items + out->indices.count;
        ls_vec3 places[3];
        for (size_t k = 0; k < 3; ++k) {
            corners[k] = clean->merged.items[def->indices[3 * (size_t)number + k]];
            places[k] = given_vertex(clean, clean->kept.items[corners[k]]);
        }
        if (!triangle_has_area(places)) {
            ++out->shown.degenerate_triangles;
        } else if (!is_new_triangle(clean, corners)) {
            ++out->shown.duplicate_triangles;
        } else {
            if (def->materials) out->materials.items[out->sources.count] = def->materials[number];
            out->sources.items[out->sources.count++] = number;
            out->indices.count += 3;
        }
    }
}

static void keep_used_vertices(cleaner *clean)
{
    owned_mesh *out = clean->out;
    uint32_t *renumbered = clean->merged.items;
    memset(renumbered, 0xff, clean->kept.count * sizeof *renumbered);
    for (uint32_t *index = out->indices.items; index < out->indices.items + out->indices.count; ++index) {
        if (renumbered[*index] == LS_NONE) {
            renumbered[*index] = out->vertices.count;
            out->vertices.items[out->vertices.count++] = given_vertex(clean, clean->kept.items[*index]);
        }
        *index = renumbered[*index];
    }
    out->shown.unused_vertices = clean->def->vertex_count - out->shown.welded_vertices - out->vertices.count;
}

static ls_result clean_into(cleaner *clean, ls_error *error)
{
    const ls_mesh_def *def = clean->def;
    owned_mesh *out = clean->out;
    const ls_allocator *allocator = &out->allocator;
    const uint32_t corner_count = 3 * def->triangle_count, most = u32_min(def->vertex_count, corner_count);
    if (!LS_RESIZE(allocator, clean->merged, def->vertex_count) || !LS_RESERVE_EXACTLY(allocator, clean->kept, most) ||
        !ls_mesh_table_make(allocator, &clean->table, most))
        return LS_OUT_OF_MEMORY(error);
    memset(clean->merged.items, 0xff, def->vertex_count * sizeof(uint32_t));
    weld(clean);

    if (!LS_RESERVE_EXACTLY(allocator, out->vertices, clean->kept.count) ||
        !LS_RESERVE_EXACTLY(allocator, out->indices, corner_count) ||
        !LS_RESERVE_EXACTLY(allocator, out->sources, def->triangle_count) ||
        (def->materials && !LS_RESERVE_EXACTLY(allocator, out->materials, def->triangle_count)) ||
        !ls_mesh_table_make(allocator, &clean->table, def->triangle_count))
        return LS_OUT_OF_MEMORY(error);
    keep_triangles(clean);
    if (out->sources.count == 0)
        return LS_FAIL(error, LS_ERROR_INVALID, "none of the mesh's triangles has any area%s",
                       clean->reach && out->shown.welded_vertices ? " once its vertices are welded" : "");
    keep_used_vertices(clean);
    out->shown.mesh = (ls_mesh_def){sizeof(ls_mesh_def), out->vertices.count,  out->vertices.items,
                                    out->indices.items,  out->materials.items, out->sources.count};
    out->shown.source_triangles = out->sources.items;
    return LS_OK;
}

static LS_NOINLINE ls_result clean_mesh(const ls_mesh_def *def, float distance, const ls_allocator *allocator,
                                        ls_clean_mesh **cleaned, ls_error *error)
{
    if (!(distance >= 0.0f && distance <= MAX_WELD_DISTANCE))
        return LS_FAIL(error, LS_ERROR_INVALID, "the weld distance is not from 0 to 100 m");
    LS_TRY(ls_check_mesh(def, error));
    cleaner clean = {.def = def, .out = ls_allocate_zeroed(allocator, 1, sizeof(owned_mesh)), .distance = distance};
    if (!clean.out) return LS_OUT_OF_MEMORY(error);
    clean.out->allocator = ls_allocator_or_default(allocator);
    clean.reach = fixed_from_float(distance * 1.001f);
    if (clean.reach) clean.reach += 2;
    while (INT64_C(1) << clean.cell_bits < 8 * clean.reach) ++clean.cell_bits;

    const ls_result result = clean_into(&clean, error);
    LS_FREE(allocator, clean.table);
    LS_FREE(allocator, clean.merged);
    LS_FREE(allocator, clean.kept);
    if (result == LS_OK)
        *cleaned = &clean.out->shown;
    else
        ls_clean_mesh_destroy(&clean.out->shown);
    return result;
}

ls_result ls_mesh_clean(const ls_mesh_def *def, float weld_distance, const ls_allocator *allocator,
                        ls_clean_mesh **cleaned, ls_error *error)
{
    if (!cleaned) return LS_FAIL(error, LS_ERROR_INVALID, "the pointer that receives the mesh is NULL");
    *cleaned = NULL;
    ls_mesh_def whole = {0};
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_mesh_def", error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = clean_mesh(&whole, weld_distance, allocator, cleaned, error);
    ls_float_mode_leave(mode);
    return result;
}

void ls_clean_mesh_destroy(ls_clean_mesh *cleaned)
{
    if (!cleaned) return;
    owned_mesh *mesh = (owned_mesh *)cleaned;
    const ls_allocator allocator = mesh->allocator;
    LS_FREE(&allocator, mesh->vertices);
    LS_FREE(&allocator, mesh->indices);
    LS_FREE(&allocator, mesh->sources);
    LS_FREE(&allocator, mesh->materials);
    ls_release(&allocator, mesh, 1, sizeof *mesh);
}
