/* The narrow phase. Meshes have a launch of their own, as their threads need far more stack than the rest. */
#pragma once
#include "gpu/kernels/places.h"

#include "core/geometry/narrow_phase.h"
#include "core/geometry/solid/collide_solid.h"
#include "core/geometry/surface/collide_surface.h"

/* As ls_collide_surface_fn. */
LS_KERNEL uint32_t collide_any_surface(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                       const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                       float *gap)
{
    if (b->type == LS_SHAPE_SOLID_MESH && solid_takes_pair(a, pose_a, b, pose_b))
        return collide_solid(a, pose_a, b, pose_b, margin, patches, gap);
    return collide_surface(a, pose_a, b, pose_b, margin, patches, gap);
}

#define LS_COLLIDE narrow_phase
#define LS_COLLIDE_SURFACE collide_any_surface
#include "core/collision/contact_kernel.h"

enum { KEEPS_MANIFOLD, NEEDS_CONVEX, NEEDS_SURFACE };

/* Pass 0 is of all awake contacts, and any further one of those that are new or have been given more parts. */
LS_KERNEL void review_contacts(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    const ls_state *state = spot.state;
    work->verdicts[thread] = KEEPS_MANIFOLD;
    contact_reasons(work)[thread] = 0;
    if (spot.status != LS_ROW_AWAKE) return;
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, spot.id);
    ls_row *row = &state->tables[LS_MIRRORED_CONTACTS].rows[spot.id];
    if (link->part) join_list(work, thread - spot.id + mirrored_contact(state, spot.id)->leader, thread);
    if (link->part || (work->pass > 0 && !row->pending)) return;
    row->pending = 0;

    const ls_shape_link *base = shape_link(state, link->shapes[0]), *rider = shape_link(state, link->shapes[1]);
    const bool overlap = shapes_overlap(base, rider);
    contact_reasons(work)[thread] = news_of_review(state, link, overlap);
    const void *contact = read_contact(state, spot.id);
    const void *bodies[2] = {read_body(state, link->bodies[0]), read_body(state, link->bodies[1])};
    float ride[8];
    void *place = ride;
    if (!overlap || !find_stale_contacts(&contact, &bodies[0], &bodies[1], &rider->swing, &place)) return;
    work->rides[thread] =
        pose_of(vec3_of(ride[0], ride[1], ride[2]), quat_of(vec3_of(ride[3], ride[4], ride[5]), ride[6]));
    work->verdicts[thread] = contact_has_parts(state, link) ? NEEDS_SURFACE : NEEDS_CONVEX;
}

LS_KERNEL void refresh_convex_contacts(const ls_step_work *work, uint32_t thread)
{
    if (work->verdicts[thread] != NEEDS_CONVEX) return;
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    contact_reasons(work)[thread] =
        refresh_convex(spot.state, awake_contact(spot.state, spot.id),
                       constraint_link(spot.state, LS_CONTACTS, spot.id), work->rides[thread]);
}

LS_KERNEL void refresh_surface_contacts(const ls_step_work *work, uint32_t thread)
{
    if (work->verdicts[thread] != NEEDS_SURFACE) return;
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    const uint32_t first = thread - spot.id;
    uint32_t ids[LS_MAX_PATCHES] = {spot.id}, parts = 1;
    unsigned char news[LS_MAX_PATCHES];
    for (uint32_t part = work->list_heads[thread]; part != LS_NONE; part = work->list_nexts[part], ++parts)
        ids[constraint_link(spot.state, LS_CONTACTS, part - first)->part] = part - first;
    const uint32_t written = refresh_on_surface(spot.state, ids, parts, work->rides[thread], news);
    for (uint32_t i = 0; i < written; ++i) contact_reasons(work)[first + ids[i]] = news[i];
    spot.state->tables[LS_MIRRORED_CONTACTS].rows[spot.id].pending = news[0] == LS_CONTACT_GROWS;
}
