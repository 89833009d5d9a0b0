/* The device's broad phase: shapes sorted by world and along a Morton curve, under a tree with no pointers whose boxes
 * are fitted afresh in each step. Like the host's trees it only proposes, so an old order is as right as a new one. */
#pragma once
#include "gpu/kernels/places.h"

#include "core/collision/shape_bounds.h"

LS_KERNEL void bound_shapes(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_SHAPES, thread);
    if (spot.status == LS_ROW_FREE) return;
    ls_row *row = &spot.state->tables[LS_MIRRORED_SHAPES].rows[spot.id];
    const ls_shape_link *link = shape_link(spot.state, spot.id);
    if (link->flags & LS_SHAPE_IS_ABSENT || !(row->pending || link->flags & LS_SHAPE_IS_AWAKE)) return;
    row->pending = 0;
    update_bounds(spot.state, spot.id, read_body(spot.state, link->body));
}

LS_KERNEL bool is_in_tree(ls_spot shape)
{
    return shape.status != LS_ROW_FREE && !(shape_link(shape.state, shape.id)->flags & LS_SHAPE_IS_INERT);
}

/* The cell of an interval's middle, with two zeros after each bit. The grid repeats, and the origin is mid-grid. */
LS_KERNEL uint64_t spread_cell(const ls_step_work *work, const ls_state *state, ls_fixed lower, ls_fixed upper,
                               ls_fixed origin)
{
    const uint64_t cell =
        ((uint64_t)(lower / 2 + upper / 2 - origin) >> state->cell_shift) ^ 1U << work->cell_bits >> 1;
    uint64_t spread = 0;
    for (uint32_t bit = 0; bit < work->cell_bits; ++bit) spread |= (cell >> bit & 1) << 3 * bit;
    return spread;
}

LS_KERNEL void key_shapes(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_SHAPES, thread);
    const ls_state *state = spot.state;
    uint64_t cell = (UINT64_C(1) << 3 * work->cell_bits) - 1;
    if (is_in_tree(spot) && !(shape_link(state, spot.id)->flags & LS_SHAPE_IS_PLANE)) {
        const ls_bounds *bounds = &shape_link(state, spot.id)->bounds;
        cell = spread_cell(work, state, bounds->lower.x, bounds->upper.x, state->origin.x) |
               spread_cell(work, state, bounds->lower.y, bounds->upper.y, state->origin.y) << 1 |
               spread_cell(work, state, bounds->lower.z, bounds->upper.z, state->origin.z) << 2;
    }
    work->keys[thread] = (uint64_t)spot.member << 3 * work->cell_bits | cell;
    work->sorted_shapes[thread] = thread;
}

LS_KERNEL ls_box box_of_bounds(const ls_state *state, const ls_bounds *bounds)
{
    const ls_box box = {point_from(state->origin, bounds->lower), point_from(state->origin, bounds->upper)};
    return box;
}

LS_KERNEL void fit_leaves(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_SHAPES, work->sorted_shapes[thread]);
    const ls_box everywhere = {vec3_all(-1e30f), vec3_all(1e30f)};
    ls_box box = box_empty();
    if (is_in_tree(spot)) {
        const ls_shape_link *link = shape_link(spot.state, spot.id);
        box = link->flags & LS_SHAPE_IS_PLANE ? everywhere : box_of_bounds(spot.state, &link->bounds);
    }
    work->boxes[thread] = box;
}

/* `work->pass` is the level. */
LS_KERNEL void fit_branches(const ls_step_work *work, uint32_t thread)
{
    const uint32_t level_first = work->level_firsts[work->pass];
    const uint32_t first = work->level_firsts[work->pass - 1] + (thread << LS_BOX_TREE_BITS);
    ls_box box = box_empty();
    for (uint32_t at = first; at < u32_min(first + (1U << LS_BOX_TREE_BITS), level_first); ++at)
        box = box_joined(box, work->boxes[at]);
    work->boxes[level_first + thread] = box;
}

/* A way through one world's part of the tree, which needs no stack. */
typedef struct box_search {
    ls_box box;
    uint32_t first, end; /* places */
    uint32_t level, index;
} box_search;

LS_KERNEL box_search search_for_box(const ls_step_work *work, uint32_t member, ls_box box)
{
    const uint32_t first = place_of(work, LS_MIRRORED_SHAPES, member, 0);
    const box_search search = {box, first, place_of(work, LS_MIRRORED_SHAPES, member + 1, 0), work->top_level,
                               first >> LS_BOX_TREE_BITS * work->top_level};
    return search;
}

LS_KERNEL bool boxes_touch(const ls_box *a, const ls_box *b)
{
    return a->lower.x <= b->upper.x && a->lower.y <= b->upper.y && a->lower.z <= b->upper.z &&
           b->lower.x <= a->upper.x && b->lower.y <= a->upper.y && b->lower.z <= a->upper.z;
}

/* The id of the next shape whose box meets the search's, or LS_NONE. */
LS_KERNEL uint32_t next_shape_near(const ls_step_work *work, box_search *search)
{
    const uint32_t last_child = (1U << LS_BOX_TREE_BITS) - 1;
    for (;;) {
        const uint32_t level = search->level, index = search->index, bits = LS_BOX_TREE_BITS * level;
        if (index > (search->end - 1) >> bits) return LS_NONE;
        const bool met = index >= search->first >> bits &&
                         boxes_touch(&work->boxes[work->level_firsts[level] + index], &search->box);
        if (met && level > 0) {
            --search->level;
            search->index <<= LS_BOX_TREE_BITS;
            continue;
        }
        for (++search->index; !(search->index & last_child) && search->level < work->top_level; ++search->level)
            search->index >>= LS_BOX_TREE_BITS;
        if (met) return work->sorted_shapes[index] - search->first;
    }
}
