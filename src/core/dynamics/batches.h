/* Lays a group out for the kernels: its bodies as nodes, and its constraints as batches, colour by colour. */
#pragma once
#include "core/dynamics/islands.h"
#include "core/dynamics/solver_work.h"

typedef struct ls_group_layout {
    ls_solver_work work;
    ls_step_constants constants;
    uint32_t node_batches, member_batches;
    bool has_joints;
    /* Where each colour's batches begin; then the overflow's, which have one constraint each; then the end. */
    uint32_t colour_starts[LS_COLOUR_OVERFLOW + 2];
} ls_group_layout;

/* The bytes of memory that laying out such a group needs, at most. */
uint64_t ls_group_memory(const ls_group *group, const ls_solver_kernels *kernels);

/* `memory` is aligned to LS_ALIGNMENT. The caller sets the constants and the extras. */
void ls_lay_out_group(ls_group_layout *layout, const ls_group *group, const ls_islands *islands, const ls_state *state,
                      const ls_solver_kernels *kernels, unsigned char *memory);
