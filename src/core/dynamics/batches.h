/* Lays a group out for the kernels: its bodies as nodes, and each portion's constraints as batches, colour by colour.
 */
#pragma once
#include "core/dynamics/islands.h"
#include "core/dynamics/solver_work.h"

typedef struct ls_portion_layout {
    ls_solver_work work;
    uint32_t first_carrier; /* among the group's nodes, less one */
    uint32_t sink;
    bool has_joints;
    /* Where each colour's batches begin; then the overflow's, which have one constraint each; then the end. */
    uint32_t colour_starts[LS_COLOUR_OVERFLOW + 2];
    ls_sort_item *overflow_order;
} ls_portion_layout;

/* Memory is dealt out in aligned pieces. With no base, they are only counted. */
typedef struct ls_dealer {
    unsigned char *base;
    uint64_t used;
} ls_dealer;

static inline void *ls_deal(ls_dealer *dealer, uint64_t size)
{
    void *piece = dealer->base ? dealer->base + dealer->used : NULL;
    dealer->used += (size + LS_ALIGNMENT - 1) / LS_ALIGNMENT * LS_ALIGNMENT;
    return piece;
}

/* Repeats its last constraint in the lanes that are left, and sets its sinks. */
static inline void ls_pad_batch(ls_batch *batch, uint32_t width, uint32_t sink)
{
    for (uint32_t at = batch->count, last = batch->count - 1; at < width; ++at) {
        batch->slots[at] = batch->slots[last];
        for (int side = 0; side < 2; ++side) {
            batch->nodes[side][at] = batch->nodes[side][last];
            batch->body_slots[side][at] = batch->body_slots[side][last];
        }
    }
    for (int side = 0; side < 2; ++side)
        for (uint32_t at = 0; at < width; ++at)
            batch->sinks[side][at] = batch->nodes[side][at] | (batch->nodes[side][at] ? 0 : sink);
}

/* These set the pointers of the work or the layout, and write nothing through them. */
void ls_deal_nodes(ls_solver_work *work, uint32_t node_batches, uint32_t sinks, const ls_solver_kernels *kernels,
                   ls_dealer *dealer);
void ls_deal_batches(ls_portion_layout *layout, const ls_portion *portion, const ls_solver_kernels *kernels,
                     ls_dealer *dealer);

/* Readies those batches of members, whose slots are given from the group's first. Node 0 goes with batch 0. */
void ls_lay_out_members(const ls_solver_work *work, const uint32_t *slots, uint32_t begin, uint32_t end,
                        uint32_t width);

/* Also readies the nodes of its carriers. */
void ls_lay_out_portion(ls_portion_layout *layout, const ls_portion *portion, const ls_actives *actives,
                        const ls_state *state, const ls_solver_kernels *kernels);
