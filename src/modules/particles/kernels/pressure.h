/* Position-based fluids (Macklin and Müller, 2013): a constraint on each particle's density, which only pushes. A gas
 * has an ordinary pressure, no greater than such a constraint would give. Each pair's shoves are equal and opposite. */
#pragma once
#include "modules/deformable/kernels/contacts.h"
#include "modules/particles/kernels/neighbours.h"

/* The share of its error that a constraint undoes. All act at once, and above about a half they would overshoot. */
#define LS_PRESSURE_RELAXATION 0.42f
/* A greater excess of density counts as this, so that particles put on top of each other do not explode. */
#define LS_MAX_COMPRESSION 0.25f
/* One layer is never dense enough to press, so it is given the pressure of its own weight, and runs off what it is on.
 */
#define LS_FILM_PRESSURE 0.47f

/* From 1 where the particle touches the wall to 0 at LS_WALL_REACH. */
LS_KERNEL lane wall_nearness(const ls_particle_work *job, uint32_t at, uint32_t index, const lane_point *point,
                             lane_touch *touch)
{
    read_touch(&job->work, at, index, point->position, touch);
    const lane gap = touch->gap + lane3_dot(touch->normal, lane3_sub(point->moved, touch->carried));
    return lane_select(touch->exists,
                       lane_clamp(1.0f - gap * (1.0f / (LS_WALL_REACH * job->spacing)), lane_of(0.0f), lane_of(1.0f)),
                       lane_of(0.0f));
}

LS_KERNEL void find_pressures(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    const lane_point own = read_points(work->points + at);
    const lane3 place = lane3_add(own.position, own.moved);
    lane density = lane_of(0.0f), give = lane_of(0.0f), borne = lane_of(0.0f), matter[8];
    lane_pair next = pair_with(job->aims, sizeof *job->aims, first_neighbours(job, at), place);
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        const lane near = nearness(job, next.distance), slope = near * near;
        density += slope * near;
        give += slope * slope * next.weight;
        next = pair_with(job->aims, sizeof *job->aims, entries + LS_LIST_STRIDE, place);
    }
    const uint32_t walls = most_in_lanes(work->contact_counts + at);
    lane_touch touches[LS_POINT_CONTACTS];
    lane slopes[LS_POINT_CONTACTS];
    for (uint32_t i = 0; i < walls; ++i) {
        const lane near = wall_nearness(job, at, i, &own, &touches[i]);
        slopes[i] = LS_WALL_SLOPE * near * near;
        density += LS_WALL_DENSITY * near * near * near;
        borne = lane_max(borne, -near * lane3_dot(touches[i].normal, lane3_spread(work->gain)));
        give += 2.0f * slopes[i] * slopes[i] * (own.inverse_mass + give_along(work, &touches[i], touches[i].normal));
    }
    gather_matter(job, at, 0, matter);
    density *= 1.0f / LS_REST_DENSITY;
    const lane firmness = (LS_PRESSURE_RELAXATION * LS_REST_DENSITY / LS_REST_SENSITIVITY * job->spacing) *
                          lane_inverse(lane_max(give, LS_REST_SLOPES * own.inverse_mass));
    const lane excess = lane_clamp(density - LS_MATTER(matter, densest), lane_of(0.0f), lane_of(LS_MAX_COMPRESSION));
    const lane_mask is_fluid =
        mask_and(lane_less_equal(LS_MATTER(matter, densest), lane_of(1.0f)), lane_positive(own.inverse_mass));
    const lane film = lane_select(is_fluid, LS_FILM_PRESSURE * borne * lane_inverse(own.inverse_mass), lane_of(0.0f));
    const lane gas = lane_min(LS_MATTER(matter, gas_shove), 0.25f * firmness) * lane_min(density, lane_of(4.0f));
    const lane shove = lane_max(firmness * excess + job->is_first * gas, job->is_first * film);
    const lane drag = LS_MATTER(matter, viscous_mass) * job->is_first / lane_max(density, lane_of(1.0f));
    write_faces(job, at, shown_place(job, at, own.position), shove, own.moved, drag);
    if (job->squeezes)
        tally_squeeze(&job->squeezes[worker], LS_PARTICLE_FLUID, is_fluid, excess * (1.0f / LS_REST_SENSITIVITY));

    /* A wall pushes back as the particle's mirror image would, and drags it as a layer of the fluid would. */
    for (uint32_t i = 0; i < walls; ++i) {
        float pressed[LS_LANES], dragged[LS_LANES];
        lane_store(pressed, 2.0f * shove * slopes[i] * own.inverse_mass);
        lane_store(dragged,
                   (LS_WALL_DRAG / LS_WALL_SLOPE) * lane_max(drag, lane_of(0.0f)) * slopes[i] * own.inverse_mass);
        for (uint32_t bits = mask_bits(touches[i].exists); bits; bits &= bits - 1) {
            ls_point_contact *contact = &work->contacts[touches[i].contacts[lowest_bit(bits)]];
            contact->pressed = pressed[lowest_bit(bits)];
            contact->drag = dragged[lowest_bit(bits)];
        }
    }
}

/* With viscosity, for which a pair takes the lesser of its two. The directions are those of the substep's start: those
 * of its end would feed any shear, and the fluid would boil. */
LS_KERNEL void apply_pressures(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_face own = read_faces(job, at);
    const lane own_drag = lane_abs(own.drag);
    const lane_mask is_grain = lane_less(own.drag, lane_of(0.0f));
    lane3 shove = lane3_zero();
    (void)worker;
    lane_pair next = pair_with(job->faces, sizeof *job->faces, first_neighbours(job, at), own.place);
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        const lane_pair pair = next;
        next = pair_with(job->faces, sizeof *job->faces, entries + LS_LIST_STRIDE, own.place);
        const lane_face other = gather_faces(job, entries);
        const lane near = nearness(job, pair.distance), slope = near * near;
        const lane drag =
            lane_min(own_drag, lane_select(is_grain, lane_max(other.drag, lane_of(0.0f)), lane_abs(other.drag)));
        shove =
            lane3_add(shove, lane3_add_scaled(lane3_scale(pair.way, (own.shove + pair.weight) / pair.distance * slope),
                                              lane3_sub(other.moved, own.moved), drag * slope));
    }
    add_to_moved(job, at, shove);
}
