/* A soft mesh's bytes, which are untrusted. */
#include "core/base/error.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/convex.h"

enum { LATTICE_BYTES = 24, POINT_BYTES = 6, CELL_BYTES = 44, VERTEX_BYTES = 20, TRIANGLE_BYTES = 12 };

static ls_result read_counts(ls_reader *reader, ls_soft_mesh *mesh, ls_error *error)
{
    const uint64_t points = ls_read_uint(reader, 4), cells = ls_read_uint(reader, 4);
    const uint64_t vertices = ls_read_uint(reader, 4), triangles = ls_read_uint(reader, 4);
    if (!cells || cells > LS_MAX_SOFT_CELLS || points < LS_CELL_CORNERS || points > LS_CELL_CORNERS * cells ||
        !triangles || triangles > LS_MAX_SOFT_MESH_TRIANGLES || vertices < 3 || vertices > 3 * triangles)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "no soft mesh has %u points, %u cells, %u vertices and %u triangles",
                       (unsigned)points, (unsigned)cells, (unsigned)vertices, (unsigned)triangles);
    if (reader->left != LATTICE_BYTES + points * POINT_BYTES + cells * CELL_BYTES + vertices * VERTEX_BYTES +
                            triangles * TRIANGLE_BYTES)
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the soft mesh's length does not match its counts");
    mesh->point_count = (uint32_t)points;
    mesh->cell_count = (uint32_t)cells;
    mesh->vertex_count = (uint32_t)vertices;
    mesh->triangle_count = (uint32_t)triangles;
    return LS_OK;
}

static void *take(unsigned char *memory, size_t *used, size_t size)
{
    void *taken = memory ? memory + *used : NULL;
    *used += (size + LS_ALIGNMENT - 1) / LS_ALIGNMENT * LS_ALIGNMENT;
    return taken;
}

/* Returns the size. With no memory it only measures. */
static size_t lay_out(ls_soft_mesh *mesh, unsigned char *memory)
{
    const size_t points = mesh->point_count, cells = padded_to_batch(mesh->cell_count), vertices = mesh->vertex_count;
    size_t used = 0;
#define TAKE(array, count) (mesh->array = take(memory, &used, (count) * sizeof *mesh->array))
    TAKE(points, points), TAKE(inverse_shares, points);
    TAKE(corners, LS_CELL_CORNERS * cells), TAKE(corner_rows, LS_CELL_CORNERS * cells);
    TAKE(fills, cells), TAKE(hands, cells);
    TAKE(places, cells), TAKE(grains, cells), TAKE(neighbours, LS_CELL_FACES * cells);
    TAKE(use_starts, points + 1), TAKE(uses, LS_CELL_CORNERS * cells);
    TAKE(embeddings, (size_t)padded_to_batch(mesh->vertex_count)), TAKE(vertices, vertices);
    TAKE(triangles, 3 * (size_t)mesh->triangle_count);
    TAKE(bearers, points), TAKE(link_starts, points + 1), TAKE(links, 4 * vertices);
    TAKE(skin_memory, ls_skin_size(mesh->triangle_count));
#undef TAKE
    return used;
}

ls_result ls_soft_mesh_measure(ls_reader reader, size_t *memory_size, ls_error *error)
{
    ls_soft_mesh mesh = {0};
    LS_TRY(read_counts(&reader, &mesh, error));
    *memory_size = lay_out(&mesh, NULL);
    return LS_OK;
}

static bool read_vector(ls_reader *reader, ls_vec3 *v)
{
    v->x = ls_read_float(reader);
    v->y = ls_read_float(reader);
    v->z = ls_read_float(reader);
    return float_is_finite(v->x) && float_is_finite(v->y) && float_is_finite(v->z);
}

static ls_result read_points(ls_reader *reader, ls_soft_mesh *mesh, uint32_t *places, ls_error *error)
{
    /* The lattice may reach a little past the mesh. */
    const float most = 1.6f * LS_MAX_SHAPE_SIZE;
    if (!read_vector(reader, &mesh->origin) || !read_vector(reader, &mesh->spacing) ||
        vec3_lowest(mesh->spacing) < LS_MIN_CELL_SIDE ||
        vec3_highest(mesh->spacing) > 16.0f * vec3_lowest(mesh->spacing))
        return LS_FAIL(error, LS_ERROR_DAMAGED, "the lattice is not finite, or its cells are too small or too flat");
    for (uint32_t i = 0; i < mesh->point_count; ++i) {
        uint32_t at[3];
        for (uint32_t axis = 0; axis < 3; ++axis) at[axis] = (uint32_t)ls_read_uint(reader, 2);
        places[i] = place_in_lattice(at[0], at[1], at[2]);
        const ls_vec3 point = vec3_add(mesh->origin, vec3_mul(place_vector(places[i]), mesh->spacing));
        if (u32_max(at[0], u32_max(at[1], at[2])) > LS_MAX_SOFT_MESH_RESOLUTION || vec3_highest(vec3_abs(point)) > most)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "point %u is out of range", (unsigned)i);
        mesh->points[i] = vec3_stored(point);
    }
    return LS_OK;
}

static bool read_cell(ls_reader *reader, const ls_soft_mesh *mesh, const uint32_t *point_places, uint32_t cell)
{
    const size_t padded = padded_to_batch(mesh->cell_count);
    uint32_t place = 0;
    for (uint32_t corner = 0; corner < LS_CELL_CORNERS; ++corner) {
        const uint32_t point = (uint32_t)ls_read_uint(reader, 4);
        if (point >= mesh->point_count) return false;
        if (!corner) place = point_places[point];
        if (point_places[point] != place + corner_place(corner)) return false;
        mesh->corners[(corner ^ place_is_mirrored(place)) * padded + cell] = point;
    }
    mesh->places[cell] = place;
    mesh->hands[cell] = place_is_mirrored(place) ? -1.0f : 1.0f;
    mesh->fills[cell] = ls_read_float(reader);
    mesh->grains[cell] = ls_read_uint(reader, 8);
    return mesh->fills[cell] >= LS_MIN_CELL_FILL && mesh->fills[cell] <= LS_MAX_CELL_FILL && mesh->grains[cell] &&
           (!cell || mesh->places[cell - 1] <= place);
}

static bool read_vertex(ls_reader *reader, const ls_soft_mesh *mesh, ls_embedding *embedding)
{
    const uint32_t tetrahedron = (uint32_t)ls_read_uint(reader, 4);
    float sum = 0.0f;
    if (tetrahedron / LS_CELL_TETRAHEDRA >= mesh->cell_count) return false;
    for (uint32_t i = 0; i < 4; ++i) {
        const float weight = ls_read_float(reader);
        if (!coordinate_is_canonical(weight) || weight < 0.0f) return false;
        embedding->points[i] = tetrahedron_point(mesh, tetrahedron, i);
        embedding->weights[i] = weight;
        sum += weight;
    }
    return float_abs(sum - 1.0f) <= 1e-6f;
}

ls_result ls_soft_mesh_read(ls_reader reader, void *memory, const ls_allocator *allocator, ls_soft_mesh *mesh,
                            ls_error *error)
{
    LS_TRY(read_counts(&reader, mesh, error));
    lay_out(mesh, memory);
    uint32_t *point_places = mesh->bearers; /* which are derived later */
    LS_TRY(read_points(&reader, mesh, point_places, error));
    for (uint32_t i = 0; i < mesh->cell_count; ++i)
        if (!read_cell(&reader, mesh, point_places, i))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "cell %u is no box of the lattice, is empty or is out of order",
                           (unsigned)i);
    for (uint32_t i = 0; i < mesh->vertex_count; ++i)
        if (!read_vertex(&reader, mesh, &mesh->embeddings[i]))
            return LS_FAIL(error, LS_ERROR_DAMAGED, "vertex %u does not lie in a tetrahedron", (unsigned)i);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; ++i) {
        mesh->triangles[i] = (uint32_t)ls_read_uint(&reader, 4);
        if (mesh->triangles[i] >= mesh->vertex_count)
            return LS_FAIL(error, LS_ERROR_DAMAGED, "triangle %u names a missing vertex", (unsigned)i / 3);
    }
    LS_TRY(ls_soft_mesh_derive(mesh, error));
    const bool built = ls_skin_build(mesh->vertices, mesh->vertex_count, mesh->triangles, mesh->triangle_count,
                                     mesh->skin_memory, allocator, &mesh->skin);
    return built ? LS_OK : LS_OUT_OF_MEMORY(error);
}
