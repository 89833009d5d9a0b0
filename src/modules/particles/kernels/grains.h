/* Grains are balls that do not spin (but see wedging_of). Friction that only resists this substep's slip would let a
 * heap creep flat, so each contact is also a spring along its surface, which slips at Coulomb's limit (Cundall and
 * Strack, 1979). Contacts come and go, so the springs are kept as one strain for each grain, from which a pair reads
 * its own. */
#pragma once
#include "modules/particles/kernels/neighbours.h"

/* Of a pair's overlap, and of its shear, the share undone in a substep: as much as twelve contacts at once allow. */
#define LS_GRAIN_FIRMNESS 0.28f
#define LS_GRAIN_SHEAR 0.07f
/* Of a change in one contact's spring, the share that goes into the strain. */
#define LS_GRAIN_MEMORY 0.3f
/* Of a change in how a grain is wedged, the share that it takes up in a substep. */
#define LS_WEDGING_RATE 0.1f
/* In spacings: a deeper overlap counts as this. */
#define LS_MAX_GRAIN_OVERLAP 0.25f

LS_KERNEL void show_grains(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_point own = read_points(job->work.points + at);
    lane matter[8];
    (void)worker;
    gather_matter(job, at, 0, matter);
    write_faces(job, at, shown_place(job, at, lane3_add(own.position, own.moved)), own.inverse_mass, own.moved,
                LS_MATTER(matter, friction));
}

/* Adds the symmetric part of a times b transposed. */
LS_KERNEL void add_product(lane_sym3 *sum, lane3 a, lane3 b)
{
    sum->xx += a.x * b.x;
    sum->yy += a.y * b.y;
    sum->zz += a.z * b.z;
    sum->xy += 0.5f * (a.x * b.y + a.y * b.x);
    sum->xz += 0.5f * (a.x * b.z + a.z * b.x);
    sum->yz += 0.5f * (a.y * b.z + a.z * b.y);
}

/* A real grain that is pressed along one line would roll away, so this one then has no friction. Without that, a
 * lattice would stand like brickwork. `fabric` sums each contact's overlap times the square of its normal. */
LS_KERNEL lane wedging_of(lane_sym3 fabric)
{
    const lane trace = fabric.xx + fabric.yy + fabric.zz;
    const lane minors = fabric.xx * fabric.yy + fabric.xx * fabric.zz + fabric.yy * fabric.zz -
                        (fabric.xy * fabric.xy + fabric.xz * fabric.xz + fabric.yz * fabric.yz);
    /* From 0 along a line, by a quarter in a plane, to a third when it is pressed from all round. */
    const lane spread = minors * lane_inverse(trace * trace);
    return lane_clamp((spread - 0.08f) * 10.0f, lane_of(0.0f), lane_of(1.0f));
}

LS_KERNEL void rub_grains(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_face own = read_faces(job, at);
    const lane zero = lane_of(0.0f);
    lane strain[8], theirs[8], touches = zero;
    lane_sym3 change = {zero, zero, zero, zero, zero, zero}, fabric = change;
    uint32_t selves[LS_LANES];
    lane3 shove = lane3_zero();
    numbers_from(at, selves);
    gather_items(job->old_strains, sizeof(ls_particle_row), selves, 0, strain);
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        const lane_face other = gather_faces(job, entries);
        const lane3 way = lane3_sub(own.place, other.place);
        const lane distance = distance_along(way), friction = lane_min(own.drag, other.drag);
        const lane overlap = lane_min(job->spacing - distance, lane_of(LS_MAX_GRAIN_OVERLAP * job->spacing));
        const lane_mask touching = mask_and(lane_positive(overlap), lane_less_equal(zero, friction));
        if (!mask_any(touching)) continue;
        gather_listed(job->old_strains, sizeof(ls_particle_row), entries, theirs);
        const lane3 normal = lane3_scale(way, 1.0f / distance);
        const lane_sym3 both = {strain[0] + theirs[0], strain[1] + theirs[1], strain[2] + theirs[2],
                                strain[3] + theirs[3], strain[4] + theirs[4], strain[5] + theirs[5]};
        lane3 held = lane3_scale(lane_sym3_apply(both, normal), lane_of(0.5f)),
              slip = lane3_sub(own.moved, other.moved);
        held = lane3_add_scaled(held, normal, -lane3_dot(held, normal));
        slip = lane3_add_scaled(slip, normal, -lane3_dot(slip, normal));
        const lane3 wanted = lane3_add(held, slip);
        const lane limit = friction * 0.5f * (strain[6] + theirs[6]) * overlap * (LS_GRAIN_FIRMNESS / LS_GRAIN_SHEAR);
        const lane3 spring = lane3_scale(wanted, lane_min(limit / distance_along(wanted), lane_of(1.0f)));

        const lane3 correction =
            lane3_add_scaled(lane3_scale(normal, LS_GRAIN_FIRMNESS * overlap), spring, lane_of(-LS_GRAIN_SHEAR));
        shove = lane3_select(touching, lane3_add_scaled(shove, correction, 1.0f / (own.shove + other.shove)), shove);
        add_product(&change, lane3_select(touching, lane3_sub(spring, held), lane3_zero()), normal);
        add_product(&fabric, lane3_scale(normal, lane_select(touching, overlap, zero)), normal);
        touches += lane_select(touching, lane_of(1.0f), zero);
    }
    /* More than twelve contacts are grains put inside each other. */
    const lane gain = job->is_first * (12.0f * LS_GRAIN_MEMORY) / lane_max(touches, lane_of(12.0f));
    const lane changes[6] = {change.xx, change.yy, change.zz, change.xy, change.xz, change.yz};
    for (uint32_t i = 0; i < 6; ++i)
        strain[i] = lane_select(lane_positive(touches), lane_stored(strain[i] + gain * changes[i]), zero);
    strain[6] = lane_stored(strain[6] + LS_WEDGING_RATE * (wedging_of(fabric) - strain[6]));
    if (job->squeezes)
        tally_squeeze(&job->squeezes[worker], LS_PARTICLE_GRANULAR, lane_positive(touches),
                      (fabric.xx + fabric.yy + fabric.zz) / (lane_max(touches, lane_of(1.0f)) * job->spacing));
    scatter_items(job->strains, sizeof(ls_particle_row), selves, 0, strain);
    add_to_moved(job, at, shove);
}
