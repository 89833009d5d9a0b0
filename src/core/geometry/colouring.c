#include "core/geometry/colouring.h"

/* One round gives out 64 colours, and leaves the constraints that found none for the next. Returns how many are left.
 */
static uint32_t colour_round(const uint32_t *points, uint32_t arity, uint32_t count, uint32_t first_colour,
                             uint64_t *taken, uint32_t *colours)
{
    uint32_t left = 0;
    for (size_t i = 0; i < count; ++i) {
        if (colours[i] != LS_NONE) continue;
        uint64_t used = 0;
        for (size_t k = 0; k < arity; ++k) used |= taken[points[arity * i + k]];
        left += used == UINT64_MAX;
        if (used == UINT64_MAX) continue;
        colours[i] = first_colour + lowest_bit(~used);
        for (size_t k = 0; k < arity; ++k) taken[points[arity * i + k]] |= ~used & (used + 1);
    }
    return left;
}

static bool lay_out(const uint32_t *colours, uint32_t count, const ls_allocator *allocator, ls_u32_array *order,
                    ls_u32_array *starts)
{
    uint32_t colour_count = 0, total = 0;
    for (uint32_t i = 0; i < count; ++i) colour_count = u32_max(colour_count, colours[i] + 1);
    if (!LS_RESIZE(allocator, *starts, colour_count + 1)) return false;
    uint32_t *next = memset(starts->items, 0, starts->count * sizeof *next);
    for (uint32_t i = 0; i < count; ++i) ++next[colours[i]];
    for (uint32_t colour = 0; colour < colour_count; ++colour) {
        next[colour] += total;
        total = padded_to_batch(next[colour]);
    }
    next[colour_count] = total;
    if (!LS_RESIZE(allocator, *order, total)) return false;
    for (uint32_t place = 0; place < total; ++place) order->items[place] = LS_NONE;
    for (uint32_t i = count; i-- > 0;) order->items[--next[colours[i]]] = i;
    return true;
}

bool ls_colour_constraints(const uint32_t *points, uint32_t arity, uint32_t count, uint32_t point_count,
                           const ls_allocator *allocator, ls_u32_array *order, ls_u32_array *starts)
{
    uint32_t *colours = ls_allocate(allocator, count + 1, sizeof *colours);
    uint64_t *taken = ls_allocate(allocator, point_count + 1, sizeof *taken);
    if (colours) memset(colours, 0xff, count * sizeof *colours);
    for (uint32_t first = 0, left = count; colours && taken && left; first += 64)
        left = colour_round(points, arity, count, first, memset(taken, 0, point_count * sizeof *taken), colours);
    const bool done = colours && taken && lay_out(colours, count, allocator, order, starts);
    ls_release(allocator, colours, count + 1, sizeof *colours);
    ls_release(allocator, taken, point_count + 1, sizeof *taken);
    return done;
}
