/* The narrow phase, in a launch for each ls_shape_class. */
#pragma once
#include "gpu/kernels/places.h"

#include "core/geometry/narrow_phase.h"
#include "core/geometry/solid/collide_solid.h"
#include "core/geometry/surface/collide_surface.h"

/* Apart, so that a solid mesh's stack does not lie on top of this one's. */
LS_KERNEL_APART uint32_t collide_open_surface(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                              const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                              float *gap)
{
    return collide_surface(a, pose_a, b, pose_b, margin, patches, gap);
}

/* As ls_collide_surface_fn. */
LS_KERNEL uint32_t collide_any_surface(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                       const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                       float *gap)
{
    if (b->type == LS_SHAPE_SOLID_MESH && solid_takes_pair(a, pose_a, b, pose_b))
        return collide_solid(a, pose_a, b, pose_b, margin, patches, gap);
    return collide_open_surface(a, pose_a, b, pose_b, margin, patches, gap);
}

#define LS_COLLIDE narrow_phase
#define LS_COLLIDE_SURFACE collide_any_surface
#include "core/collision/contact_kernel.h"

/* Any other verdict is the class of the pair. */
enum { KEEPS_MANIFOLD = LS_SHAPE_CLASSES };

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
    work->verdicts[thread] = u32_max(class_of_shape(&base->geometry), class_of_shape(&rider->geometry));
}

/* As refresh_convex, less what such pairs never reach. */
LS_KERNEL void refresh_plain_contacts(const ls_step_work *work, uint32_t thread)
{
    if (work->verdicts[thread] != LS_CLASS_PLAIN) return;
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    const ls_state *state = spot.state;
    ls_contact_record *contact = awake_contact(state, spot.id);
    ls_constraint_link *link = constraint_link(state, LS_CONTACTS, spot.id);
    const uint32_t a = link->base_is_b, b = 1 - a;
    ls_pose poses[2];
    ls_manifold manifold;
    pose_shapes(state, link, work->rides[thread], poses);
    collide_plain(&shape_link(state, link->shapes[a])->geometry, &poses[a],
                  &shape_link(state, link->shapes[b])->geometry, &poses[b], contact_margin(read_tuning(state)),
                  &contact->feature, &manifold);
    const ls_contact_record old = *contact;
    contact_reasons(work)[thread] = adopt(state, contact, link, &old, &manifold, work->rides[thread]);
}

LS_KERNEL void refresh_unusual_contacts(const ls_step_work *work, uint32_t thread)
{
    if (work->verdicts[thread] != LS_CLASS_UNUSUAL) return;
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    contact_reasons(work)[thread] =
        refresh_convex(spot.state, awake_contact(spot.state, spot.id),
                       constraint_link(spot.state, LS_CONTACTS, spot.id), work->rides[thread]);
}

LS_KERNEL void refresh_surface_contacts(const ls_step_work *work, uint32_t thread)
{
    if (work->verdicts[thread] != LS_CLASS_SURFACE) return;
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
