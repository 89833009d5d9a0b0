/* What follows from a soft mesh's cells and embeddings. */
#include "core/base/error.h"
#include "core/geometry/soft/soft_mesh.h"

/* Turns counts into the ends of their runs. Filling each run backward then leaves its start. */
static void sum_up(uint32_t *counts, uint32_t count)
{
    for (uint32_t i = 1; i <= count; ++i) counts[i] += counts[i - 1];
}

static ls_result find_uses(ls_soft_mesh *mesh, ls_error *error)
{
    const size_t padded = padded_to_batch(mesh->cell_count);
    const uint32_t count = LS_CELL_CORNERS * mesh->cell_count;
    for (uint32_t use = 0; use < count; ++use) {
        const uint32_t cell = use / LS_CELL_CORNERS, point = mesh->corners[use % LS_CELL_CORNERS * padded + cell];
        ++mesh->use_starts[point];
        mesh->inverse_shares[point] += mesh->fills[cell] / (float)LS_CELL_CORNERS;
    }
    uint64_t full_cells = 0; /* in fixed point, as a sum of so many floats would drift */
    for (uint32_t cell = 0; cell < mesh->cell_count; ++cell)
        full_cells += (uint64_t)fixed_from_float(mesh->fills[cell]);
    mesh->volume = float_from_fixed((ls_fixed)full_cells) * mesh->spacing.x * mesh->spacing.y * mesh->spacing.z;
    for (uint32_t point = 0; point < mesh->point_count; ++point) {
        if (!mesh->use_starts[point])
            return LS_FAIL(error, LS_ERROR_DAMAGED, "point %u is in no cell", (unsigned)point);
        mesh->inverse_shares[point] = 1.0f / mesh->inverse_shares[point];
    }
    sum_up(mesh->use_starts, mesh->point_count);
    for (uint32_t use = count; use-- > 0;)
        mesh->uses[--mesh->use_starts[mesh->corners[use % LS_CELL_CORNERS * padded + use / LS_CELL_CORNERS]]] = 3 * use;
    return LS_OK;
}

static uint32_t point_at(const ls_soft_mesh *mesh, uint32_t cell, uint32_t corner)
{
    return mesh
        ->corners[(size_t)(corner ^ place_is_mirrored(mesh->places[cell])) * padded_to_batch(mesh->cell_count) + cell];
}

/* The corners are without mirroring. Few cells meet at a point of a cooked mesh, so only the first few are tried. */
static void find_neighbour(ls_soft_mesh *mesh, uint32_t cell, uint32_t axis)
{
    enum { MOST_TRIED = 32 };
    const uint32_t step = 1U << axis, point = point_at(mesh, cell, step), first = mesh->use_starts[point];
    for (uint32_t i = first; i < u32_min(mesh->use_starts[point + 1], first + MOST_TRIED); ++i) {
        const uint32_t other = mesh->uses[i] / (3 * LS_CELL_CORNERS);
        uint32_t *back = &mesh->neighbours[LS_CELL_FACES * other + 2 * axis];
        if (*back != other || point_at(mesh, other, 0) != point ||
            point_at(mesh, other, 7 - step) != point_at(mesh, cell, 7))
            continue;
        *back = cell;
        mesh->neighbours[LS_CELL_FACES * cell + 2 * axis + 1] = other;
        return;
    }
}

static void find_neighbours(ls_soft_mesh *mesh)
{
    for (uint32_t i = 0; i < LS_CELL_FACES * mesh->cell_count; ++i) mesh->neighbours[i] = i / LS_CELL_FACES;
    for (uint32_t i = 0; i < 3 * mesh->cell_count; ++i) find_neighbour(mesh, i / 3, i % 3);
}

static void find_links(ls_soft_mesh *mesh)
{
    uint32_t *starts = mesh->link_starts;
    for (uint32_t i = 0; i < 4 * mesh->vertex_count; ++i)
        starts[mesh->embeddings[i / 4].points[i % 4]] += mesh->embeddings[i / 4].weights[i % 4] > 0.0f;
    sum_up(starts, mesh->point_count);
    mesh->link_count = starts[mesh->point_count];
    for (uint32_t i = 4 * mesh->vertex_count; i-- > 0;) {
        const ls_vertex_link link = {i / 4, mesh->embeddings[i / 4].weights[i % 4]};
        if (link.weight > 0.0f) mesh->links[--starts[mesh->embeddings[i / 4].points[i % 4]]] = link;
    }
    for (uint32_t point = 0; point < mesh->point_count; ++point) {
        if (starts[point] == starts[point + 1]) continue;
        mesh->bearers[mesh->bearer_count] = point;
        starts[mesh->bearer_count++] = starts[point];
    }
    starts[mesh->bearer_count] = mesh->link_count;
}

static void measure_surface(ls_soft_mesh *mesh)
{
    mesh->bounds = box_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; ++i) {
        const ls_embedding *embedding = &mesh->embeddings[i];
        ls_vec3 *vertex = &mesh->vertices[i];
        for (uint32_t k = 0; k < 4; ++k)
            *vertex = vec3_add_scaled(*vertex, mesh->points[embedding->points[k]], embedding->weights[k]);
        mesh->bounds = box_joined(mesh->bounds, box_between(*vertex, *vertex));
    }
    for (const uint32_t *at = mesh->triangles; at < mesh->triangles + 3 * (size_t)mesh->triangle_count; at += 3) {
        const ls_vec3 corners[3] = {mesh->vertices[at[0]], mesh->vertices[at[1]], mesh->vertices[at[2]]};
        const ls_vec3 middle = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
        for (uint32_t k = 0; k < 3; ++k)
            mesh->widest = float_max(mesh->widest, vec3_length(vec3_sub(corners[k], middle)));
    }
}

ls_result ls_soft_mesh_derive(ls_soft_mesh *mesh, ls_error *error)
{
    LS_TRY(find_uses(mesh, error));
    for (uint32_t i = 0; i < LS_CELL_CORNERS * padded_to_batch(mesh->cell_count); ++i)
        mesh->corner_rows[i] = LS_POINT_BYTES * mesh->corners[i];
    find_neighbours(mesh);
    find_links(mesh);
    measure_surface(mesh);
    return LS_OK;
}
