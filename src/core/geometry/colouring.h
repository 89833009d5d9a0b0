/* Sorts constraints on points into colours, so that no two of a colour share a point. */
#pragma once
#include "core/base/memory.h"
#include "core/geometry/geometry.h"

/* Each colour is padded to a multiple of this, which is the widest back end's. */
enum { LS_CONSTRAINT_BATCH = 16 };

typedef struct ls_colouring {
    uint32_t colour_count;
    const uint32_t *starts; /* the first place of each, and one more for the end */
} ls_colouring;

LS_KERNEL uint32_t padded_to_batch(uint32_t count)
{
    return u32_divide_up(count, LS_CONSTRAINT_BATCH) * LS_CONSTRAINT_BATCH;
}

/* What a constraint that only pads a colour is put on. It has no inverse mass, and no other of the colour has it. */
LS_KERNEL uint32_t spare_point(uint32_t point_count, uint32_t place)
{
    return padded_to_batch(point_count) + place % LS_CONSTRAINT_BATCH;
}

/* Constraint i is on the `arity` points from points[arity * i] on, which are below `point_count`. Each in turn takes
 * the lowest colour that is free on them. `order` gets the constraint at each place, or LS_NONE for padding, and
 * `starts` what an ls_colouring points to. The caller frees both, even after false, which is out of memory. */
bool ls_colour_constraints(const uint32_t *points, uint32_t arity, uint32_t count, uint32_t point_count,
                           const ls_allocator *allocator, ls_u32_array *order, ls_u32_array *starts);
