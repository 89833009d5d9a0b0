/* Between the bookkeeping and the islands: the seam filter, belts, and the contacts that report. Each kernel has a
 * thread for each contact. */
#pragma once
#include "gpu/kernels/places.h"

#include "core/collision/hiding.h"
#include "core/collision/seam_geometry.h"
#include "core/world/watching.h"

enum { SEAM_HIDES = 1, SEAM_LEADS = 2 };

/* The place of the moving shape of a contact that has points and a static body; or else LS_NONE. */
LS_KERNEL uint32_t foot_of(const ls_step_work *work, ls_spot spot)
{
    if (spot.status != LS_ROW_AWAKE) return LS_NONE;
    const ls_constraint_link *link = constraint_link(spot.state, LS_CONTACTS, spot.id);
    if (!link->point_count) return LS_NONE;
    const uint32_t side = static_side(spot.state, link);
    if (body_link(spot.state, link->bodies[side])->type != LS_BODY_STATIC) return LS_NONE;
    return place_of(work, LS_MIRRORED_SHAPES, spot.member, link->shapes[1 - side]);
}

LS_KERNEL void list_footings(const ls_step_work *work, uint32_t thread)
{
    const uint32_t foot = foot_of(work, spot_at(work, LS_MIRRORED_CONTACTS, thread));
    work->verdicts[thread] = 0;
    if (foot != LS_NONE) join_list(work, foot, thread);
}

LS_KERNEL void find_seams(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    const ls_state *state = spot.state;
    const uint32_t foot = foot_of(work, spot), first = thread - spot.id;
    if (foot == LS_NONE || contact_is_hidden(read_contact(state, spot.id))) return;
    for (uint32_t other = work->list_heads[foot]; other != LS_NONE; other = work->list_nexts[other]) {
        const uint32_t support = other - first;
        if (other == thread || contact_is_hidden(read_contact(state, support)) ||
            !normals_may_make_a_seam(footing_normal(state, spot.id), footing_normal(state, support)) ||
            !is_seam(state, spot.id, support))
            continue;
        shared_or(&work->verdicts[thread], SEAM_HIDES);
        shared_or(&work->verdicts[first + mirrored_contact(state, spot.id)->leader], SEAM_LEADS);
        return;
    }
}

LS_KERNEL void survey_contacts(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    if (spot.status != LS_ROW_AWAKE) return;
    const ls_state *state = spot.state;
    ls_contact_record *contact = awake_contact(state, spot.id);
    ls_mirrored_contact *own = mirrored_contact(state, spot.id);
    const ls_constraint_link *link = &own->link;
    if (work->verdicts[thread] & SEAM_HIDES) hide_points(contact);
    if (work->verdicts[thread] & SEAM_LEADS) contact->slack = 0.0f;
    if (!(link->kind & LS_CONTACT_SPECIAL && link->point_count)) return;
    own->drift =
        drift_between(contact, read_shape(state, link->shapes[0]), read_shape(state, link->shapes[1]), own->belts);
    for (int side = 0; side < 2 && drift_keeps_awake(own->drift); ++side)
        if (body_link(state, link->bodies[side])->awake)
            shared_store((uint32_t *)(void *)&write_body(state, link->bodies[side])->rest_time, 0);
}

LS_KERNEL void watch_contacts(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_CONTACTS, thread);
    if (spot.status == LS_ROW_AWAKE &&
        constraint_link(spot.state, LS_CONTACTS, spot.id)->kind & (LS_CONTACT_REPORTS | LS_CONTACT_HITS))
        work->watched[thread] = watch_contact(spot.state, spot.id);
}
