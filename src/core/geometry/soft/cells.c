/* From grains to cells and points. Parts that pass through one box of the lattice without touching each get a cell
 * there, so that fingers are not webbed (after Teran, Sifakis and others). */
#include "core/base/error.h"
#include "core/geometry/soft/draft.h"

/* A cell that the surface only nicks is given this much, so that its points are not too light. */
#define LEAST_FILL (1.0f / 32.0f)

/* The grains that touch these, in the box `step` away along the axis: -1, 0 or 1. */
static uint64_t reach_along(uint64_t grains, uint32_t axis, int step)
{
    static const uint64_t first_layers[3] = {0x1111111111111111U, 0x000f000f000f000fU, 0xffffU};
    const uint32_t stride = 1U << 2 * axis, across = (LS_CELL_GRAINS - 1) * stride;
    const uint64_t first = first_layers[axis], last = first << across;
    if (step) return step > 0 ? (grains & last) >> across : (grains & first) << across;
    return grains | (grains & ~last) << stride | (grains & ~first) >> stride;
}

static uint64_t reach(uint64_t grains, const int steps[3])
{
    for (uint32_t axis = 0; axis < 3; ++axis) grains = reach_along(grains, axis, steps[axis]);
    return grains;
}

static bool split_box(ls_soft_draft *draft, uint32_t box)
{
    const uint32_t row = box / draft->counts[0];
    const uint32_t place = place_in_lattice(box % draft->counts[0], row % draft->counts[1], row / draft->counts[1]);
    for (uint64_t left = draft->touched.items[box]; left;) {
        uint64_t grains = left & (0 - left);
        for (uint64_t before = 0; before != grains; grains = left & reach(grains, (const int[]){0, 0, 0}))
            before = grains;
        const uint64_t inside = grains & draft->inside.items[box];
        const float fill = (float)(count_bits((uint32_t)inside) + count_bits((uint32_t)(inside >> 32))) / 64.0f;
        if (!LS_PUSH(draft->allocator, draft->cells, ((ls_draft_cell){place, float_max(fill, LEAST_FILL), grains})))
            return false;
        left &= ~grains;
    }
    return true;
}

static void join_cells(const ls_soft_draft *draft, uint32_t a, uint32_t b)
{
    for (uint32_t i = 0; i < LS_CELL_CORNERS; ++i)
        for (uint32_t k = 0; k < LS_CELL_CORNERS; ++k)
            if (draft->cells.items[a].place + corner_place(i) == draft->cells.items[b].place + corner_place(k))
                sets_join(&draft->corners, LS_CELL_CORNERS * a + i, LS_CELL_CORNERS * b + k);
}

static void join_to_later_cells(const ls_soft_draft *draft, uint32_t number)
{
    const ls_draft_cell *cell = &draft->cells.items[number];
    for (int neighbour = 14; neighbour < 27; ++neighbour) {
        const int steps[3] = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
        uint32_t at[3];
        for (uint32_t axis = 0; axis < 3; ++axis) at[axis] = place_along(cell->place, axis) + (uint32_t)steps[axis];
        if (at[0] >= draft->counts[0] || at[1] >= draft->counts[1] || at[2] >= draft->counts[2]) continue;
        const uint32_t *starts = draft->cell_starts.items + box_at(draft, at[0], at[1], at[2]);
        for (uint32_t other = starts[0]; other < starts[1]; ++other)
            if (reach(cell->grains, steps) & draft->cells.items[other].grains) join_cells(draft, number, other);
    }
}

static bool make_points(ls_soft_draft *draft)
{
    if (!sets_start(draft->allocator, &draft->corners, LS_CELL_CORNERS * draft->cells.count)) return false;
    for (uint32_t i = 0; i < draft->cells.count; ++i) join_to_later_cells(draft, i);
    /* A set's members all point to lower ones, which by then hold its point. */
    uint32_t *corners = draft->corners.items;
    for (uint32_t i = 0; i < draft->corners.count; ++i) {
        const bool is_new = corners[i] == i;
        const uint32_t place = draft->cells.items[i / LS_CELL_CORNERS].place + corner_place(i % LS_CELL_CORNERS);
        corners[i] = is_new ? draft->point_places.count : corners[corners[i]];
        if (is_new && !LS_PUSH(draft->allocator, draft->point_places, place)) return false;
    }
    return true;
}

/* The fills were counted in grains. This makes them add up to the solid's volume. */
static void scale_fills(const ls_soft_draft *draft)
{
    uint32_t grains = 0;
    for (uint32_t i = 0; i < draft->cells.count; ++i) grains += (uint32_t)(64.0f * draft->cells.items[i].fill);
    const ls_vec3 side = draft->spacing;
    const float scale = draft->solid.surface->solid.volume / (side.x * side.y * side.z * ((float)grains / 64.0f));
    for (ls_draft_cell *cell = draft->cells.items; cell < draft->cells.items + draft->cells.count; ++cell)
        cell->fill = float_clamp(cell->fill * scale, LS_MIN_CELL_FILL, LS_MAX_CELL_FILL);
}

ls_result ls_soft_make_cells(ls_soft_draft *draft, ls_error *error)
{
    if (!LS_RESIZE(draft->allocator, draft->cell_starts, box_count(draft) + 1)) return LS_OUT_OF_MEMORY(error);
    draft->cell_starts.items[0] = 0;
    for (uint32_t box = 0; box < box_count(draft); ++box) {
        if (!split_box(draft, box)) return LS_OUT_OF_MEMORY(error);
        if (draft->cells.count > LS_MAX_SOFT_CELLS)
            return LS_FAIL(error, LS_ERROR_LIMIT, "there would be over %d tetrahedra: lower the resolution",
                           LS_MAX_SOFT_MESH_TETRAHEDRA);
        draft->cell_starts.items[box + 1] = draft->cells.count;
    }
    scale_fills(draft);
    return make_points(draft) ? LS_OK : LS_OUT_OF_MEMORY(error);
}
