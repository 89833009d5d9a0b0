/* What the parts of the module share. */
#pragma once
#include "modules/deformable/kind.h"
#include "modules/soft_body/law.h"

static inline const ls_soft_body_record *find_soft_body(const ls_state *state, uint64_t key)
{
    return find_record(state, LS_SECTION_SOFT_BODIES, &key);
}

static inline const ls_soft_mesh *soft_mesh_of(const ls_state *state, const ls_deformable_record *record)
{
    return ls_asset_soft_mesh(ls_deformable_asset(state, record));
}

/* That of a full cell, which is the record's `point_mass`. */
static inline float cell_mass(const ls_soft_mesh *mesh, float density)
{
    return float_clamp(density * mesh->spacing.x * mesh->spacing.y * mesh->spacing.z, LS_MIN_POINT_MASS,
                       LS_MAX_POINT_MASS);
}

static inline float full_cells_of(const ls_soft_mesh *mesh)
{
    return mesh->volume / (mesh->spacing.x * mesh->spacing.y * mesh->spacing.z);
}

/* The block with that number, which is all of the body's own material if the state lacks it. */
ls_material_block ls_material_block_of(const ls_state *state, const ls_soft_body_record *body, uint32_t number);
/* The greatest `square` of its cells' moduli. */
float ls_soft_body_fastest(const ls_state *state, const ls_deformable_record *record);
uint32_t ls_soft_body_substeps(const ls_state *state, const ls_deformable_record *record);

void ls_simulate_soft_body(struct ls_point_run *run);
/* It stays awake until it is known whether it is stuck. */
void ls_soft_body_after_step(ls_state *state, ls_deformable_record *record);
