/* The air, surface tension and vorticity. */
#pragma once
#include "modules/particles/kernels/neighbours.h"

LS_KERNEL void blow_particles(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    lane_point point = read_points(job->work.points + at);
    lane matter[8];
    (void)worker;
    gather_matter(job, at, offsetof(ls_matter, wind_share), matter);
    const lane3 lifted = lane3_add_scaled(point.moved, lane3_spread(job->work.gain), -LS_MATTER(matter, buoyancy));
    const lane3 blown =
        lane3_add_scaled(lifted, lane3_sub(lane3_spread(job->wind), lifted), LS_MATTER(matter, wind_share));
    point.moved = lane3_select(lane_positive(point.inverse_mass), blown, point.moved);
    write_points(job->work.points + at, &point);
}

/* With the material in place of the drag. */
LS_KERNEL void show_points(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_point own = read_points(job->work.points + at);
    (void)worker;
    write_faces(job, at, shown_place(job, at, own.position), lane_of(0.0f), own.moved, own.material);
}

/* Particles of one material attract from afar and repel from near, so as to add no pressure within the fluid: a
 * pairwise force, after Tartakovsky and Meakin. */
LS_KERNEL void cohere_particles(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_face own = read_faces(job, at);
    lane3 pull = lane3_zero();
    lane matter[8];
    (void)worker;
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        const lane_face other = gather_faces(job, entries);
        const lane3 way = lane3_sub(other.place, own.place);
        const lane distance = distance_along(way), near = nearness(job, distance);
        const lane_mask alike = lane_less(lane_abs(other.drag - own.drag), lane_of(0.5f));
        pull = lane3_add_scaled(pull, way,
                                lane_select(alike, near * near * (3.0f / 7.0f - near) / distance, lane_of(0.0f)));
    }
    gather_matter(job, at, 0, matter);
    add_to_moved(job, at, lane3_scale(pull, LS_MATTER(matter, cohesion)));
}

/* In radians for each substep. */
LS_KERNEL void find_curls(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const lane_face own = read_faces(job, at);
    lane3 curl = lane3_zero();
    (void)worker;
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        const lane_face other = gather_faces(job, entries);
        const lane3 way = lane3_sub(other.place, own.place);
        const lane distance = distance_along(way), near = nearness(job, distance);
        curl = lane3_add_scaled(curl, lane3_cross(way, lane3_sub(other.moved, own.moved)), near * near / distance);
    }
    curl = lane3_stored(lane3_scale(curl, lane_of(1.0f / (LS_REST_MOMENT * job->spacing))));
    const lane row[8] = {own.place.x, own.place.y, own.place.z, lane3_length(curl),
                         curl.x,      curl.y,      curl.z,      lane_of(0.0f)};
    uint32_t numbers[LS_LANES];
    numbers_from(at, numbers);
    scatter_items(job->curls, sizeof(ls_particle_row), numbers, 0, row);
}

/* Vorticity confinement (Fedkiw, Stam and Jensen, 2001): a push round the nearest eddy's core. It is gentle, so it acts
 * once for each sorting. */
LS_KERNEL void confine_curls(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    lane own[8], other[8], matter[8];
    uint32_t selves[LS_LANES];
    lane3 inward = lane3_zero();
    (void)worker;
    numbers_from(at, selves);
    gather_items(job->curls, sizeof(ls_particle_row), selves, 0, own);
    LS_EACH_NEIGHBOUR(entries, job, at)
    {
        gather_listed(job->curls, sizeof(ls_particle_row), entries, other);
        const lane3 way = lane3_sub(lane3_at(other), lane3_at(own));
        const lane distance = distance_along(way), near = nearness(job, distance);
        inward = lane3_add_scaled(inward, way, (other[3] - own[3]) * near * near / distance);
    }
    gather_matter(job, at, 0, matter);
    const lane scale = LS_MATTER(matter, vorticity) * job->span * lane_inverse(lane3_length(inward) + 0.05f * own[3]);
    add_to_moved(job, at, lane3_scale(lane3_cross(inward, lane3_at(own + 4)), scale));
}
