/* Finding places in a soft mesh, and reading it. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/walk.h"

/* Along each axis, from that corner into the cell. */
static ls_vec3 depths_from(uint32_t corner, ls_vec3 at)
{
    return vec3_of(corner & 1 ? 1.0f - at.x : at.x, corner & 2 ? 1.0f - at.y : at.y, corner & 4 ? 1.0f - at.z : at.z);
}

uint32_t ls_weigh_in_cell(uint32_t place, ls_vec3 point, float weights[4])
{
    const ls_vec3 at = depths_from(place_is_mirrored(place), vec3_sub(point, place_vector(place)));
    const ls_vec3 within = vec3_clamp(at, vec3_all(0.0f), vec3_all(1.0f));
    for (uint32_t tetrahedron = 0; tetrahedron < LS_CENTRAL_TETRAHEDRON; ++tetrahedron) {
        const uint32_t corner = tetrahedron_corner(tetrahedron, 0);
        if (vec3_sum(depths_from(corner, within)) > 1.0f) continue;
        const ls_vec3 depths = depths_from(corner, at);
        memcpy(weights, (const float[]){1.0f - vec3_sum(depths), depths.x, depths.y, depths.z}, 4 * sizeof *weights);
        return tetrahedron;
    }
    for (uint32_t i = 0; i < 4; ++i)
        weights[i] = 1.0f - 0.5f * vec3_sum(depths_from(tetrahedron_corner(LS_CENTRAL_TETRAHEDRON, i), at));
    return LS_CENTRAL_TETRAHEDRON;
}

typedef struct nearest_cell {
    ls_vec3 point; /* in cells */
    uint32_t cell;
    float square;
} nearest_cell;

static float square_to_cube(ls_vec3 point, ls_vec3 lower, float side)
{
    const ls_vec3 way = vec3_sub(point, vec3_clamp(point, lower, vec3_add(lower, vec3_all(side))));
    return vec3_dot(way, way);
}

/* By its grains, as two cells at one place may hold different parts of the solid. */
static void offer_cell(const ls_soft_mesh *mesh, uint32_t cell, nearest_cell *nearest)
{
    const ls_vec3 lower = place_vector(mesh->places[cell]);
    const float side = 1.0f / (float)LS_CELL_GRAINS;
    if (square_to_cube(nearest->point, lower, 1.0f) >= nearest->square) return;
    for (uint64_t grains = mesh->grains[cell]; grains; grains &= grains - 1) {
        const uint32_t bit = lowest_bit(grains);
        const ls_vec3 grain = vec3_of((float)(bit & 3), (float)(bit >> 2 & 3), (float)(bit >> 4));
        const float square = square_to_cube(nearest->point, vec3_add_scaled(lower, grain, side), side);
        if (square < nearest->square) *nearest = (nearest_cell){nearest->point, cell, square};
    }
}

static void offer_row(const ls_soft_mesh *mesh, uint32_t first_place, uint32_t last_place, nearest_cell *nearest)
{
    uint32_t cell = 0;
    for (uint32_t end = mesh->cell_count; cell < end;) {
        const uint32_t middle = cell + (end - cell) / 2;
        if (mesh->places[middle] < first_place)
            cell = middle + 1;
        else
            end = middle;
    }
    for (; cell < mesh->cell_count && mesh->places[cell] <= last_place; ++cell) offer_cell(mesh, cell, nearest);
}

static uint32_t find_cell(const ls_soft_mesh *mesh, ls_vec3 point)
{
    nearest_cell nearest = {point, 0, FLT_MAX};
    const ls_vec3 most = vec3_all((float)LS_MAX_SOFT_MESH_RESOLUTION), half = vec3_all(0.5f);
    const ls_vec3 low = vec3_clamp(vec3_sub(point, half), vec3_all(0.0f), most);
    const ls_vec3 high = vec3_clamp(vec3_add(point, half), vec3_all(0.0f), most);
    for (uint32_t z = (uint32_t)low.z; z <= (uint32_t)high.z; ++z)
        for (uint32_t y = (uint32_t)low.y; y <= (uint32_t)high.y; ++y)
            offer_row(mesh, place_in_lattice((uint32_t)low.x, y, z), place_in_lattice((uint32_t)high.x, y, z),
                      &nearest);
    if (nearest.square > 0.25f) offer_row(mesh, 0, UINT32_MAX, &nearest);
    return nearest.cell;
}

static LS_NOINLINE ls_result embed(const ls_soft_mesh *mesh, const ls_vec3 *places, uint32_t count,
                                   ls_embedding *embeddings, ls_error *error)
{
    for (uint32_t i = 0; i < count; ++i)
        if (!coordinate_is_in_range(places[i].x) || !coordinate_is_in_range(places[i].y) ||
            !coordinate_is_in_range(places[i].z))
            return LS_FAIL(error, LS_ERROR_INVALID, "place %u is not finite, or is beyond 10 km", (unsigned)i);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 point = vec3_divide(vec3_sub(places[i], mesh->origin), mesh->spacing);
        const uint32_t cell = find_cell(mesh, point);
        const uint32_t tetrahedron = ls_weigh_in_cell(mesh->places[cell], point, embeddings[i].weights);
        for (uint32_t k = 0; k < 4; ++k)
            embeddings[i].points[k] = tetrahedron_point(mesh, LS_CELL_TETRAHEDRA * cell + tetrahedron, k);
    }
    return LS_OK;
}

ls_result ls_soft_mesh_embed(const ls_asset *soft_mesh, const ls_vec3 *places, uint32_t count, ls_embedding *embeddings,
                             ls_error *error)
{
    const ls_soft_mesh *mesh = ls_asset_soft_mesh(soft_mesh);
    if (!mesh) return LS_FAIL(error, LS_ERROR_INVALID, "the asset is missing, or is no soft mesh");
    if (count && (!places || !embeddings)) return LS_FAIL(error, LS_ERROR_INVALID, "places or embeddings is NULL");
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = embed(mesh, places, count, embeddings, error);
    ls_float_mode_leave(mode);
    return result;
}

const ls_vec3 *ls_soft_mesh_points(const ls_asset *soft_mesh, uint32_t *count)
{
    const ls_soft_mesh *mesh = ls_asset_soft_mesh(soft_mesh);
    if (count) *count = mesh ? mesh->point_count : 0;
    return mesh ? mesh->points : NULL;
}

uint32_t ls_soft_mesh_tetrahedra(const ls_asset *soft_mesh, uint32_t *points, uint32_t capacity)
{
    const ls_soft_mesh *mesh = ls_asset_soft_mesh(soft_mesh);
    const uint32_t count = mesh ? LS_CELL_TETRAHEDRA * mesh->cell_count : 0;
    for (uint32_t i = 0; points && i < u32_min(count, capacity); ++i)
        for (uint32_t k = 0; k < 4; ++k)
            *points++ =
                tetrahedron_point(mesh, i, k < 2 ? k : k ^ place_is_mirrored(mesh->places[i / LS_CELL_TETRAHEDRA]));
    return count;
}
