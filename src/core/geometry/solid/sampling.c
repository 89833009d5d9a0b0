/* The distance field of a closed mesh. Signs come from winding numbers along the three axes, by majority. Distances are
 * exact beside the triangles, and are handed on from there as nearest points (Danielsson, 1980). */
#include "core/geometry/simplex.h"
#include "core/geometry/solid/draft.h"
#include "core/geometry/solid/winding.h"

enum { SWEEPS = 2 };

/* In cells: farther than any sample is from the surface. */
#define NOWHERE 1e4f

typedef struct sampler {
    ls_geometry mesh;
    const ls_solid *solid;
    uint32_t count, strides[3];
    int8_t *windings;
    ls_vec3 *ways; /* by sample: in cells, to the nearest point so far */
} sampler;

static void lay_out(ls_solid *solid, ls_box bounds, uint32_t resolution)
{
    const ls_vec3 size = vec3_sub(bounds.upper, bounds.lower);
    solid->cell_size = vec3_highest(size) / (float)resolution;
    for (uint32_t axis = 0; axis < 3; ++axis)
        solid->counts[axis] = (uint32_t)(vec3_from_axis(size, axis).x / solid->cell_size + 0.5f) + LS_FIELD_BORDER;
    solid->origin = vec3_stored(vec3_add_scaled(vec3_scale(vec3_add(bounds.lower, bounds.upper), 0.5f),
                                                field_last(solid), -0.5f * solid->cell_size));
}

static bool starts_line(const sampler *grid, uint32_t sample, uint32_t axis)
{
    return sample / grid->strides[axis] % grid->solid->counts[axis] == 0;
}

static void wind_line(const sampler *grid, uint32_t first, uint32_t axis, int8_t *windings)
{
    const uint32_t count = grid->solid->counts[axis];
    const ls_vec3 start = field_sample_place(grid->solid, first);
    int32_t changes[LS_MAX_SOLID_MESH_RESOLUTION + LS_FIELD_BORDER + 1] = {0}, winding = 0;
    ls_walk walk;
    walk_start(&walk, &grid->mesh, line_box(grid->mesh.surface, start, axis));
    for (ls_triangle triangle; mesh_walk_next(&walk, &triangle);) {
        const ls_piercing piercing = line_pierces(&triangle, start, axis);
        changes[(uint32_t)float_clamp(piercing.at / grid->solid->cell_size + 1.0f, 0.0f, (float)count)] +=
            piercing.entries;
    }
    for (uint32_t i = 0; i < count; ++i) {
        winding += changes[i];
        windings[first + i * grid->strides[axis]] = (int8_t)(winding < -127 ? -127 : winding > 127 ? 127 : winding);
    }
}

/* `windings` has room for three grids, and the first gets their median. */
static void wind(const sampler *grid)
{
    int8_t *along[3] = {grid->windings, grid->windings + grid->count, grid->windings + 2 * (size_t)grid->count};
    for (uint32_t axis = 0; axis < 3; ++axis)
        for (uint32_t sample = 0; sample < grid->count; ++sample)
            if (starts_line(grid, sample, axis)) wind_line(grid, sample, axis, along[axis]);
    for (uint32_t i = 0; i < grid->count; ++i) {
        const ls_vec3 votes = {along[0][i], along[1][i], along[2][i]};
        along[0][i] = (int8_t)(vec3_sum(votes) - vec3_lowest(votes) - vec3_highest(votes));
    }
}

static void offer(ls_vec3 *best, ls_vec3 way)
{
    if (vec3_dot(way, way) < vec3_dot(*best, *best)) *best = way;
}

/* To the corners of the cells that the triangle passes through. */
static bool seed_from(void *context, const ls_triangle *triangle)
{
    const sampler *grid = context;
    ls_vec3 corners[3];
    for (uint32_t i = 0; i < 3; ++i) corners[i] = field_place(grid->solid, triangle->corners[i]);
    const ls_box box = triangle_bounds(corners);
    const ls_vec3 area = triangle_area(corners);
    const ls_vec3 first = vec3_max(box.lower, vec3_all(0.0f));
    const ls_vec3 last = vec3_min(vec3_add(box.upper, vec3_all(1.0f)), field_last(grid->solid));
    const float band = vec3_sum(vec3_abs(area));
    for (uint32_t z = (uint32_t)first.z; (float)z <= last.z; ++z)
        for (uint32_t y = (uint32_t)first.y; (float)y <= last.y; ++y)
            for (uint32_t x = (uint32_t)first.x; (float)x <= last.x; ++x) {
                const ls_vec3 at = vec3_of((float)x, (float)y, (float)z);
                const ls_vec3 seen[3] = {vec3_sub(corners[0], at), vec3_sub(corners[1], at), vec3_sub(corners[2], at)};
                if (float_abs(vec3_dot(seen[0], area)) > band) continue;
                offer(&grid->ways[x + y * grid->strides[1] + z * grid->strides[2]],
                      nearest_on_triangle(seen, 0, 1, 2).point);
            }
    return true;
}

/* Where parts overlap, some triangles lie within the solid, and are no way out of it. */
static void forget_buried_seeds(const sampler *grid)
{
    for (uint32_t i = grid->strides[2]; i + grid->strides[2] < grid->count; ++i) {
        bool is_buried = grid->windings[i];
        for (uint32_t axis = 0; axis < 3; ++axis)
            is_buried = is_buried && grid->windings[i - grid->strides[axis]] && grid->windings[i + grid->strides[axis]];
        if (is_buried) grid->ways[i] = vec3_all(NOWHERE);
    }
}

static void spread_along(const sampler *grid, uint32_t axis)
{
    const uint32_t stride = grid->strides[axis], slab = stride * grid->solid->counts[axis];
    const ls_vec3 step = vec3_from_axis(vec3_of(1.0f, 0.0f, 0.0f), (3 - axis) % 3);
    for (uint32_t first = 0; first < grid->count; first += slab) {
        ls_vec3 *ways = grid->ways + first;
        for (uint32_t i = stride; i < slab; ++i) offer(&ways[i], vec3_sub(ways[i - stride], step));
        for (uint32_t i = slab - stride; i-- > 0;) offer(&ways[i], vec3_add(ways[i + stride], step));
    }
}

/* Rounds toward zero, so that a distance is never overstated. */
static void quantise(const sampler *grid, ls_field_draft *field)
{
    float farthest = 1.0f;
    for (uint32_t i = 0; i < grid->count; ++i) farthest = float_max(farthest, vec3_length(grid->ways[i]));
    const float unit = farthest / (127.0f * 127.0f);
    field->solid.unit = unit * field->solid.cell_size;
    for (uint32_t i = 0; i < grid->count; ++i) {
        const int size = (int)float_min(float_sqrt(vec3_length(grid->ways[i]) / unit), 127.0f);
        field->samples.items[i] = (int8_t)(grid->windings[i] ? -size : size);
    }
}

bool ls_solid_sample(const ls_allocator *allocator, const ls_surface *mesh, uint32_t resolution, ls_field_draft *field)
{
    lay_out(&field->solid, mesh->bounds, resolution);
    const uint32_t *counts = field->solid.counts;
    sampler grid = {.mesh = {.type = LS_SHAPE_MESH, .surface = mesh},
                    .solid = &field->solid,
                    .count = field_sample_count(&field->solid),
                    .strides = {1, counts[0], counts[0] * counts[1]}};
    if (!LS_RESIZE(allocator, field->samples, grid.count) ||
        !LS_RESIZE(allocator, field->windings, 3 * (uint64_t)grid.count))
        return false;
    grid.windings = field->windings.items;
    grid.ways = ls_allocate(allocator, grid.count, sizeof *grid.ways);
    if (!grid.ways) return false;
    wind(&grid);
    for (uint32_t i = 0; i < grid.count; ++i) grid.ways[i] = vec3_all(NOWHERE);
    ls_surface_visit_box(&grid.mesh, mesh->bounds, seed_from, &grid);
    forget_buried_seeds(&grid);
    for (uint32_t pass = 0; pass < 3 * SWEEPS; ++pass) spread_along(&grid, pass % 3);
    quantise(&grid, field);
    ls_release(allocator, grid.ways, grid.count, sizeof *grid.ways);
    return true;
}
