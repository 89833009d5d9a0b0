#include "core/collision/broad_phase.h"

void ls_pruning_free(ls_pruning *pruning, const ls_allocator *allocator)
{
    for (uint32_t i = 0; i < pruning->lists.count; ++i) LS_FREE(allocator, pruning->lists.items[i].boxes);
    LS_FREE(allocator, pruning->lists);
    LS_FREE(allocator, pruning->arrivals);
}

static bool boxes_overlap(const ls_box *a, const ls_box *b)
{
    return a->lower.y <= b->upper.y && b->lower.y <= a->upper.y && a->lower.z <= b->upper.z &&
           b->lower.z <= a->upper.z && a->lower.x <= b->upper.x && b->lower.x <= a->upper.x;
}

/* Two boxes that overlap do so in some region, or else neither lies within one. */
static bool belongs(const ls_broad_phase *broad_phase, uint32_t list, const ls_box *box)
{
    const ls_pruning_list *lists = broad_phase->pruning.lists.items;
    const uint32_t regions = broad_phase->pruning.lists.count - 1;
    if (list < regions) {
        const ls_box region = tree_box(broad_phase, &lists[list].region);
        return boxes_overlap(&region, box);
    }
    for (uint32_t i = 0; i < regions; ++i) {
        const ls_box region = tree_box(broad_phase, &lists[i].region);
        if (box_contains(&region, box)) return false;
    }
    return true;
}

/* An integer that sorts as the float does. */
static uint32_t rank_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

static bool sort_arrivals(ls_broad_phase *broad_phase, const ls_state *state)
{
    ls_pruning *pruning = &broad_phase->pruning;
    pruning->arrivals.count = 0;
    if (!LS_RESERVE(state_allocator(state), pruning->arrivals, 2 * (uint64_t)broad_phase->unpaired.count)) return false;
    for (uint32_t i = 0; i < broad_phase->unpaired.count; ++i) {
        const uint32_t shape = broad_phase->unpaired.items[i];
        const ls_shape_link *link = shape_link(state, shape);
        if (state->tables[LS_SECTION_SHAPES].slot_of[shape] != LS_NONE &&
            !(link->flags & (LS_SHAPE_IS_INERT | LS_SHAPE_IS_PLANE)))
            pruning->arrivals.items[pruning->arrivals.count++] =
                (ls_sort_item){{rank_of(link->enlarged.lower.x)}, shape};
    }
    ls_sort(pruning->arrivals.items, pruning->arrivals.items + pruning->arrivals.count, pruning->arrivals.count);
    return true;
}

static bool update_list(ls_broad_phase *broad_phase, const ls_state *state, uint32_t index)
{
    const ls_pruning *pruning = &broad_phase->pruning;
    ls_pruning_list *list = &pruning->lists.items[index];
    uint32_t kept = 0, coming = 0;
    for (uint32_t i = 0; i < list->boxes.count; ++i) {
        list->boxes.items[kept] = list->boxes.items[i];
        list->boxes.items[kept].fresh = false;
        kept += !(shape_link(state, list->boxes.items[kept].shape)->flags & LS_SHAPE_IS_UNPAIRED);
    }
    list->boxes.count = kept;
    /* Those that belong here go in the spare half of the array, in order. */
    ls_sort_item *mine = pruning->arrivals.items + pruning->arrivals.count;
    for (uint32_t i = 0; i < pruning->arrivals.count; ++i)
        if (belongs(broad_phase, index, &shape_link(state, (uint32_t)pruning->arrivals.items[i].value)->enlarged))
            mine[coming++] = pruning->arrivals.items[i];
    if (!LS_RESIZE(state_allocator(state), list->boxes, kept + coming)) return false;
    while (coming) {
        const uint32_t shape = (uint32_t)mine[coming - 1].value, at = kept + coming - 1;
        const ls_pruned arrival = {shape_link(state, shape)->enlarged, shape, true};
        if (kept && list->boxes.items[kept - 1].box.lower.x > arrival.box.lower.x) {
            list->boxes.items[at] = list->boxes.items[--kept];
        } else {
            list->boxes.items[at] = arrival;
            --coming;
        }
    }
    return true;
}

bool ls_pruning_update(ls_broad_phase *broad_phase, const ls_state *state)
{
    if (!sort_arrivals(broad_phase, state)) return false;
    for (uint32_t i = 0; i < broad_phase->pruning.lists.count; ++i)
        if (!update_list(broad_phase, state, i)) return false;
    return true;
}

void ls_pruning_sweep(const ls_pruning_list *list, void (*visit)(void *context, uint32_t shape, uint32_t other),
                      void *context)
{
    for (uint32_t i = 0; i < list->boxes.count; ++i) {
        const ls_pruned *a = &list->boxes.items[i];
        for (uint32_t k = i + 1; k < list->boxes.count && list->boxes.items[k].box.lower.x <= a->box.upper.x; ++k) {
            const ls_pruned *b = &list->boxes.items[k];
            if (!(a->fresh | b->fresh) || !boxes_overlap(&a->box, &b->box)) continue;
            const bool a_first = a->fresh && (!b->fresh || a->shape < b->shape);
            visit(context, a_first ? a->shape : b->shape, a_first ? b->shape : a->shape);
        }
    }
}
