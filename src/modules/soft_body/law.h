/* From materials to what a cell's kernel multiplies by, and to the substep that they need.
 *
 * Elastic forces are explicit, which is exact at rest but is stable only while a substep is short against the cell's
 * fastest vibration. No mode of the whole body is faster than that of a lone cell, whose square was bounded from the
 * eigenvalues of its stiffness matrix, for cells from cubes to plates. */
#pragma once
#include "core/geometry/convex.h"
#include "modules/soft_body/records.h"

/* With w that vibration and h the substep, (w h)^2 (1 + 2 damping / h) must stay under 4. */
#define LS_STABLE_LIMIT 3.8f
#define LS_STIFFNESS_LIMIT 3.4f
/* In substeps: the damping that every tetrahedron has at least. */
#define LS_LEAST_DAMPING 0.05f

/* A cell resists the strain of each tetrahedron, and then the change of its whole volume. One by one, the tetrahedra
 * would lock when nearly incompressible. */
#define LS_VOLUME_TERM ((int)LS_CELL_TETRAHEDRA)
#define LS_CELL_TERMS (LS_VOLUME_TERM + 1)

/* For a full cell, in square metres: times a strain over a side, each gives a displacement. */
typedef struct ls_cell_law {
    float elastic[LS_CELL_TERMS];
    float viscous[LS_CELL_TERMS]; /* for the change of strain in a substep */
    float excess[LS_CELL_TERMS];  /* the viscosity that would be unstable: see kernels/calming.h */
} ls_cell_law;

typedef struct ls_cell_moduli {
    float terms[LS_CELL_TERMS]; /* Pa */
    float dampings[LS_CELL_TERMS];
    float square; /* of the fastest vibration, times the density */
} ls_cell_moduli;

/* Of the cell whose first tetrahedron is at `first` in the block. */
LS_KERNEL ls_cell_moduli moduli_of(const ls_material_block *block, uint32_t first, ls_vec3 spacing)
{
    ls_cell_moduli moduli;
    float most_shear = 0.0f, lame = 0.0f, viscosity = 0.0f;
    for (uint32_t i = 0; i < LS_CELL_TETRAHEDRA; ++i) {
        const float share = i == LS_CENTRAL_TETRAHEDRON ? 1.0f / 3.0f : 1.0f / 6.0f;
        const float ratio = block->poissons_ratio[first + i];
        const float shear = block->youngs_modulus[first + i] / (2.0f + 2.0f * ratio);
        const float own_lame = share * 2.0f * shear * ratio / (1.0f - 2.0f * ratio);
        moduli.terms[i] = share * 2.0f * shear;
        moduli.dampings[i] = block->damping[first + i];
        most_shear = float_max(most_shear, shear);
        lame += own_lame;
        viscosity += own_lame * moduli.dampings[i];
    }
    const ls_vec3 inverse = vec3_of(1.0f / spacing.x, 1.0f / spacing.y, 1.0f / spacing.z);
    const ls_vec3 squares = vec3_mul(inverse, inverse);
    moduli.terms[LS_VOLUME_TERM] = lame;
    moduli.dampings[LS_VOLUME_TERM] = viscosity * float_inverse(lame);
    const float sum = vec3_sum(squares), most = vec3_highest(squares);
    const float without_lame = float_max(most_shear - lame / 1.5f, 0.0f);
    moduli.square = most_shear * (0.9f * sum + 8.3f * most) + 4.45f * lame * sum + without_lame * 2.0f * (sum - most);
    return moduli;
}

/* The share of its moduli that a cell with that `square` can have. */
LS_KERNEL float stable_share(float square, float density, float substep)
{
    return float_min(LS_STIFFNESS_LIMIT / (square * (substep * substep / density)), 1.0f);
}

LS_KERNEL ls_cell_law law_of(const ls_cell_moduli *moduli, float density, float substep)
{
    const float scale = substep * substep / density * stable_share(moduli->square, density, substep);
    const float room = 0.5f * (LS_STABLE_LIMIT / (moduli->square * scale) - 1.0f);
    ls_cell_law law;
    for (uint32_t i = 0; i < LS_CELL_TERMS; ++i) {
        const float wanted = float_max(moduli->dampings[i] / substep, LS_LEAST_DAMPING);
        law.elastic[i] = moduli->terms[i] * scale;
        law.viscous[i] = law.elastic[i] * float_min(wanted, room);
        law.excess[i] = law.elastic[i] * float_max(wanted - room, 0.0f);
    }
    return law;
}
