/* From materials to what a cell's kernel multiplies by, and to the substep that they need.
 *
 * Elastic forces are explicit, which is exact at rest but is stable only while a substep is short against the cell's
 * fastest vibration. No mode of the whole body is faster than that of a lone cell. */
#pragma once
#include "core/geometry/convex.h"
#include "modules/soft_body/records.h"

/* With w that vibration and h the substep, (w h)^2 (1 + 2 damping / h) must stay under 4. */
#define LS_STABLE_LIMIT 3.8f
#define LS_STIFFNESS_LIMIT 3.4f
/* In substeps: the damping that every tetrahedron has at least. */
#define LS_LEAST_DAMPING 0.05f

enum { LS_CELL_BENDS = 4 };

/* A cell resists a change of shape, and one of its whole volume: one by one, nearly incompressible tetrahedra would
 * lock. Each of the two has three terms. */
enum { LS_ELASTIC, LS_VISCOUS, LS_EXCESS, LS_RESISTANCE_TERMS };
enum {
    LS_LAW_SHAPE = 0,
    LS_LAW_VOLUME = LS_RESISTANCE_TERMS,
    LS_LAW_SURPLUS = 2 * LS_RESISTANCE_TERMS, /* by tetrahedron: its elastic term less its share of the cell's */
    LS_LAW_OWN_SHARE = LS_LAW_SURPLUS + (int)LS_CELL_TETRAHEDRA, /* the only one that a cell's fill does not scale */
    LS_LAW_TERMS
};

/* For a full cell, in square metres: times a strain over a side, each term gives a displacement. The viscous one is for
 * the change of strain in a substep, and the excess is the viscosity that would be unstable: see kernels/calming.h. */
typedef struct ls_cell_law {
    float terms[LS_LAW_TERMS];
} ls_cell_law;

typedef struct ls_resistance {
    float modulus, viscosity; /* Pa and Pa s */
} ls_resistance;

typedef struct ls_cell_moduli {
    ls_resistance shape, volume; /* twice the shear modulus, and Lame's first */
    float surpluses[LS_CELL_TETRAHEDRA];
    /* A linear tetrahedron is several times too stiff in bending. So its deformation is taken to differ from its cell's
     * mean by only this share of what it does. */
    float own_share;
    float square; /* a bound on that of the fastest vibration, times the density */
} ls_cell_moduli;

LS_KERNEL float share_of_cell(uint32_t tetrahedron)
{
    return tetrahedron == LS_CENTRAL_TETRAHEDRON ? 1.0f / 3.0f : 1.0f / 6.0f;
}

LS_KERNEL ls_vec3 over_sides(ls_vec3 spacing)
{
    return vec3_of(1.0f / spacing.x, 1.0f / spacing.y, 1.0f / spacing.z);
}

/* Of the cell whose first tetrahedron is at `first` in the block. */
LS_KERNEL ls_cell_moduli moduli_of(const ls_material_block *block, uint32_t first, ls_vec3 spacing)
{
    ls_cell_moduli moduli = {{0.0f, 0.0f}, {0.0f, 0.0f}, {0.0f}, 0.0f, 0.0f};
    float own[LS_CELL_TETRAHEDRA], least = FLT_MAX, most = 0.0f, most_ratio = 0.0f;
    for (uint32_t i = 0; i < LS_CELL_TETRAHEDRA; ++i) {
        const float ratio = block->poissons_ratio[first + i], damping = block->damping[first + i];
        own[i] = block->youngs_modulus[first + i] / (1.0f + ratio);
        const float shape = share_of_cell(i) * own[i], volume = shape * ratio / (1.0f - 2.0f * ratio);
        moduli.shape.modulus += shape;
        moduli.shape.viscosity += shape * damping;
        moduli.volume.modulus += volume;
        moduli.volume.viscosity += volume * damping;
        least = float_min(least, own[i]);
        most = float_max(most, own[i]);
        most_ratio = float_max(most_ratio, ratio);
    }
    for (uint32_t i = 0; least < most && i < LS_CELL_TETRAHEDRA; ++i)
        moduli.surpluses[i] = share_of_cell(i) * (own[i] - moduli.shape.modulus);
    moduli.own_share = 0.5f + 1.2f * most_ratio * most_ratio;
    /* The modes of a cell are orthogonal, and the fastest is its swelling or its last bend. */
    const ls_vec3 squares = vec3_scale(vec3_mul(over_sides(spacing), over_sides(spacing)), 4.0f);
    const float shape = most * vec3_highest(squares);
    moduli.square = float_max(shape + moduli.volume.modulus * vec3_sum(squares),
                              2.0f * moduli.own_share * moduli.own_share * shape);
    return moduli;
}

/* The share of its moduli that a cell with that `square` can have. */
LS_KERNEL float stable_share(float square, float density, float substep)
{
    return float_min(LS_STIFFNESS_LIMIT / (square * (substep * substep / density)), 1.0f);
}

/* `room` is the most damping, in substeps, that is stable. */
LS_KERNEL void set_terms(float *terms, ls_resistance resistance, float scale, float room, float substep)
{
    const float wanted =
        float_max(resistance.viscosity * float_inverse(resistance.modulus) / substep, LS_LEAST_DAMPING);
    terms[LS_ELASTIC] = resistance.modulus * scale;
    terms[LS_VISCOUS] = terms[LS_ELASTIC] * float_min(wanted, room);
    terms[LS_EXCESS] = terms[LS_ELASTIC] * float_max(wanted - room, 0.0f);
}

LS_KERNEL ls_cell_law law_of(const ls_cell_moduli *moduli, float density, float substep)
{
    const float scale = substep * substep / density * stable_share(moduli->square, density, substep);
    const float room = 0.5f * (LS_STABLE_LIMIT / (moduli->square * scale) - 1.0f);
    ls_cell_law law;
    set_terms(law.terms + LS_LAW_SHAPE, moduli->shape, scale, room, substep);
    set_terms(law.terms + LS_LAW_VOLUME, moduli->volume, scale, room, substep);
    for (uint32_t i = 0; i < LS_CELL_TETRAHEDRA; ++i) law.terms[LS_LAW_SURPLUS + i] = moduli->surpluses[i] * scale;
    law.terms[LS_LAW_OWN_SHARE] = moduli->own_share;
    return law;
}

/* By how much each bend's square counts in the sum, by volume, of the squares of the tetrahedra's differences from the
 * mean. */
LS_KERNEL void weigh_bends(ls_vec3 scale, float weights[LS_CELL_BENDS])
{
    const ls_vec3 squares = vec3_scale(vec3_mul(scale, scale), 2.0f / 3.0f);
    weights[0] = squares.x / 3.0f + squares.y + squares.z;
    weights[1] = squares.y / 3.0f + squares.x + squares.z;
    weights[2] = squares.z / 3.0f + squares.x + squares.y;
    weights[3] = vec3_sum(squares);
}
