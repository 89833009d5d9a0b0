/* Finds the pairs that should have a contact and do not. */
#pragma once
#include "gpu/kernels/box_tree.h"

#include "core/collision/pair_rules.h"

/* Two places of shapes, or of bodies, in either order. It is never 0, which is an empty entry of the set. */
LS_KERNEL uint64_t pair_code(const ls_step_work *work, uint32_t table, uint32_t member, uint32_t a, uint32_t b)
{
    const uint64_t first = place_of(work, table, member, 0);
    return (uint64_t)(table == LS_MIRRORED_BODIES) << 63 | (first + u32_min(a, b)) << 32 | (first + u32_max(a, b));
}

LS_KERNEL uint32_t home_of_code(const ls_step_work *work, uint64_t code)
{
    const uint64_t mixed = (code ^ code >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 32) & work->barred_mask;
}

/* Where a pair lies in the set depends on the order of the threads. Whether it is there does not. */
LS_KERNEL void bar_pair(const ls_step_work *work, uint64_t code)
{
    for (uint32_t at = home_of_code(work, code);; at = (at + 1) & work->barred_mask) {
        const uint64_t held = shared_replace_64(&work->barred[at], 0, code);
        if (held == 0 || held == code) return;
    }
}

LS_KERNEL bool is_barred(const ls_step_work *work, uint64_t code)
{
    uint32_t at = home_of_code(work, code);
    while (work->barred[at] != 0 && work->barred[at] != code) at = (at + 1) & work->barred_mask;
    return work->barred[at] != 0;
}

/* A thread for each joint, ignored pair or contact, as `work->table` says. */
LS_KERNEL void bar_pairs(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, work->table, thread);
    const bool ignored = work->table == LS_MIRRORED_IGNORED;
    if (spot.status != (ignored ? LS_ROW_RESTING : LS_ROW_AWAKE)) return;
    if (work->table == LS_MIRRORED_CONTACTS) {
        const uint32_t *shapes = constraint_link(spot.state, LS_CONTACTS, spot.id)->shapes;
        bar_pair(work, pair_code(work, LS_MIRRORED_SHAPES, spot.member, shapes[0], shapes[1]));
    } else if (ignored || !(read_joint(spot.state, spot.id)->collide || read_joint(spot.state, spot.id)->broken)) {
        const uint32_t *bodies =
            ignored ? owners_of(spot.state, LS_MIRRORED_IGNORED, spot.id) : joint_link(spot.state, spot.id)->bodies;
        bar_pair(work, pair_code(work, LS_MIRRORED_BODIES, spot.member, bodies[0], bodies[1]));
    }
}

LS_KERNEL bool is_new_pair(const ls_step_work *work, ls_spot own, uint32_t other)
{
    const ls_state *state = own.state;
    const ls_shape_link *a = shape_link(state, own.id), *b = shape_link(state, other);
    const bool found_twice = b->flags & LS_SHAPE_IS_AWAKE && other < own.id;
    if (found_twice || !shapes_can_pair(a, b) || !shapes_overlap(a, b) ||
        is_barred(work, pair_code(work, LS_MIRRORED_SHAPES, own.member, own.id, other)))
        return false;
    const ls_shape_record *first = read_shape(state, own.id), *second = read_shape(state, other);
    return filters_agree(state->flags & LS_MIRROR_HAS_LAYERS ? &state->layers : NULL, first, second) &&
           kind_of_pair(first, second, a->flags | b->flags) != LS_NONE &&
           !is_barred(work, pair_code(work, LS_MIRRORED_BODIES, own.member, a->body, b->body));
}

/* Returns how many the shape at that leaf has, and lists them unless `pairs` is NULL. */
LS_KERNEL_ROUTINE uint32_t search_pairs(const ls_step_work *work, uint32_t leaf, ls_found_pair *pairs)
{
    const ls_spot own = spot_at(work, LS_MIRRORED_SHAPES, work->sorted_shapes[leaf]);
    if (!is_in_tree(own) || !(shape_link(own.state, own.id)->flags & LS_SHAPE_IS_AWAKE)) return 0;
    box_search search = search_for_box(work, own.member, work->boxes[leaf]);
    uint32_t count = 0;
    for (uint32_t other; (other = next_shape_near(work, &search)) != LS_NONE;) {
        if (!is_new_pair(work, own, other)) continue;
        const ls_found_pair pair = {own.member, {own.id, other}};
        if (pairs) pairs[count] = pair;
        ++count;
    }
    return count;
}

/* With one more thread than there are shapes, for the scan's total. The sum in 64 bits shows when the scan's wraps. */
LS_KERNEL void count_pairs(const ls_step_work *work, uint32_t thread)
{
    const uint32_t count = thread < work->totals[LS_MIRRORED_SHAPES] ? search_pairs(work, thread, NULL) : 0;
    work->pair_counts[thread] = count;
    if (count) shared_add_64(work->pair_total, count);
}

/* The counts have been scanned. */
LS_KERNEL void list_pairs(const ls_step_work *work, uint32_t thread)
{
    const uint32_t first = work->pair_counts[thread];
    if (work->pair_counts[thread + 1] > first) search_pairs(work, thread, work->pairs + first);
}
