/* Which grains of the lattice hold any of the solid. */
#include "core/geometry/soft/draft.h"
#include "core/geometry/solid/winding.h"

/* In grains: how far a sample of the surface is moved into the solid, so that a face which lies on a wall of the
 * lattice claims nothing beyond it. */
#define INSET 4e-3f

static ls_grain grain_at(const ls_soft_draft *draft, uint32_t x, uint32_t y, uint32_t z)
{
    const uint32_t side = LS_CELL_GRAINS;
    return (ls_grain){box_at(draft, x / side, y / side, z / side), (z % side * side + y % side) * side + x % side};
}

static void fill_row(const ls_soft_draft *draft, uint32_t y, uint32_t z)
{
    const uint32_t count = LS_CELL_GRAINS * draft->counts[0];
    const ls_vec3 grain = vec3_scale(draft->spacing, 1.0f / (float)LS_CELL_GRAINS);
    const ls_vec3 start = vec3_add(draft->origin, vec3_mul(vec3_of(0.5f, (float)y + 0.5f, (float)z + 0.5f), grain));
    int32_t changes[LS_CELL_GRAINS * LS_MAX_SOFT_MESH_RESOLUTION + 1], winding = 0;
    memset(changes, 0, (count + 1) * sizeof *changes);
    ls_walk walk;
    walk_start(&walk, &draft->solid, line_box(draft->solid.surface, start, 0));
    for (ls_triangle triangle; mesh_walk_next(&walk, &triangle);) {
        const ls_piercing piercing = line_pierces(&triangle, start, 0);
        changes[(uint32_t)float_clamp(piercing.at / grain.x + 1.0f, 0.0f, (float)count)] += piercing.entries;
    }
    for (uint32_t x = 0; x < count; ++x) {
        const ls_grain here = grain_at(draft, x, y, z);
        winding += changes[x];
        draft->inside.items[here.box] |= (uint64_t)(winding > 0) << here.bit;
    }
}

static ls_grain touch(const ls_soft_draft *draft, ls_vec3 point)
{
    const ls_vec3 counts = vec3_of((float)draft->counts[0], (float)draft->counts[1], (float)draft->counts[2]);
    const ls_vec3 at =
        vec3_clamp(point, vec3_all(0.0f), vec3_add_scaled(vec3_all(-0.5f), counts, (float)LS_CELL_GRAINS));
    const ls_grain grain = grain_at(draft, (uint32_t)at.x, (uint32_t)at.y, (uint32_t)at.z);
    draft->touched.items[grain.box] |= UINT64_C(1) << grain.bit;
    return grain;
}

/* With samples under a grain apart, so that a part too thin to hold the middle of any still hangs together. */
static void touch_triangle(const ls_soft_draft *draft, const uint32_t vertices[3])
{
    ls_vec3 corners[3];
    for (uint32_t i = 0; i < 3; ++i)
        corners[i] = vec3_scale(in_cells(draft, draft->vertices.items[vertices[i]]), (float)LS_CELL_GRAINS);
    const ls_box bounds = triangle_bounds(corners);
    const ls_vec3 middle = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
    const ls_vec3 area = triangle_area(corners), inward = vec3_scale(area, -INSET * float_inverse(vec3_length(area)));
    for (uint32_t i = 0; i < 3; ++i) {
        corners[i] = vec3_add_scaled(vec3_add(corners[i], inward), vec3_sub(middle, corners[i]), INSET);
        draft->holds.items[vertices[i]] = touch(draft, corners[i]);
    }
    const uint32_t steps = 1 + (uint32_t)(1.5f * vec3_highest(vec3_sub(bounds.upper, bounds.lower)));
    const ls_vec3 along = vec3_scale(vec3_sub(corners[1], corners[0]), 1.0f / (float)steps);
    const ls_vec3 across = vec3_scale(vec3_sub(corners[2], corners[0]), 1.0f / (float)steps);
    for (uint32_t i = 0; i <= steps; ++i)
        for (uint32_t k = 0; i + k <= steps; ++k)
            touch(draft, vec3_add_scaled(vec3_add_scaled(corners[0], along, (float)i), across, (float)k));
}

bool ls_soft_find_grains(ls_soft_draft *draft)
{
    const uint32_t boxes = box_count(draft);
    if (!LS_RESIZE(draft->allocator, draft->inside, boxes) || !LS_RESIZE(draft->allocator, draft->touched, boxes) ||
        !LS_RESIZE(draft->allocator, draft->holds, draft->vertices.count))
        return false;
    memset(draft->inside.items, 0, boxes * sizeof(uint64_t));
    for (uint32_t z = 0; z < LS_CELL_GRAINS * draft->counts[2]; ++z)
        for (uint32_t y = 0; y < LS_CELL_GRAINS * draft->counts[1]; ++y) fill_row(draft, y, z);
    memcpy(draft->touched.items, draft->inside.items, boxes * sizeof(uint64_t));
    for (uint32_t i = 0; i < draft->indices.count; i += 3) touch_triangle(draft, draft->indices.items + i);
    return true;
}
