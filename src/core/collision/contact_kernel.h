/* Brings one contact up to date. The includer names its narrow phase as LS_COLLIDE and LS_COLLIDE_SURFACE. */
#pragma once
#include "core/collision/bounds.h"
#include "core/collision/manifold_kernel.h"
#include "core/collision/news.h"
#include "core/geometry/surface.h"
#include "core/state/view.h"

LS_KERNEL bool is_sleeping_dynamic(uint32_t flags)
{
    return (flags & (LS_SHAPE_IS_AWAKE | LS_SHAPE_IS_DYNAMIC)) == LS_SHAPE_IS_DYNAMIC;
}

LS_KERNEL bool disturbs_a_sleeper(const ls_state *state, const ls_constraint_link *link)
{
    const uint32_t first = shape_link(state, link->shapes[0])->flags,
                   second = shape_link(state, link->shapes[1])->flags;
    if (!(is_sleeping_dynamic(first) || is_sleeping_dynamic(second)) || !link->point_count) return false;
    return first & second & LS_SHAPE_IS_DYNAMIC ||
           body_has_velocity(read_body(state, link->bodies[first & LS_SHAPE_IS_AWAKE ? 0 : 1]));
}

/* What there is to tell of a contact that keeps its manifold. */
LS_KERNEL unsigned char news_of_review(const ls_state *state, const ls_constraint_link *link, bool overlap)
{
    return !overlap ? LS_CONTACT_ENDED : disturbs_a_sleeper(state, link) ? LS_CONTACT_WAKES : 0;
}

LS_KERNEL ls_pose pose_of_shape(const ls_state *state, uint32_t shape, ls_pose body)
{
    if (shape_link(state, shape)->flags & LS_SHAPE_IS_CENTERED) return body;
    return pose_mul(body, shape_pose(read_shape(state, shape)));
}

LS_KERNEL unsigned char adopt(const ls_state *state, ls_contact_record *contact, ls_constraint_link *link,
                              const ls_contact_record *old, const ls_manifold *manifold, ls_pose ride)
{
    const float margin = contact_margin(read_tuning(state));
    if (link->kind & LS_CONTACT_PASSIVE) {
        adopt_overlap(contact, manifold, ride, margin);
        return 0;
    }
    adopt_manifold(contact, old, manifold, ride, shape_link(state, link->shapes[1])->reach, margin);
    const bool touched = link->point_count > 0, touches = manifold->point_count > 0;
    link->point_count = contact->point_count;
    return (unsigned char)((touches & !touched) * LS_CONTACT_STARTED | (touched & !touches) * LS_CONTACT_STOPPED |
                           disturbs_a_sleeper(state, link) * LS_CONTACT_WAKES);
}

/* The old part that faces most like the patch, if it is not taken, hands on its impulses. */
LS_KERNEL const ls_contact_record *take_likest(const ls_contact_record *olds, uint32_t count, uint32_t *taken,
                                               const ls_patch *patch)
{
    uint32_t best = count;
    float most = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const float alike = (olds[i].base_is_b ? -1.0f : 1.0f) * vec3_dot(olds[i].normal, patch->manifold.normal);
        if (*taken >> i & 1 || !(alike > most)) continue;
        most = alike;
        best = i;
    }
    *taken |= 1U << best;
    return &olds[best];
}

LS_KERNEL float deepest_of(const ls_manifold *manifold)
{
    float deepest = FLT_MAX;
    for (uint32_t i = 0; i < manifold->point_count; ++i) deepest = float_min(deepest, manifold->separations[i]);
    return deepest;
}

/* The base's and the rider's, in the base's axes and about the rider's origin. */
LS_KERNEL void pose_shapes(const ls_state *state, const ls_constraint_link *link, ls_pose ride, ls_pose poses[2])
{
    poses[0] = pose_of_shape(state, link->shapes[0], pose_of(vec3_neg(ride.position), quat_identity()));
    poses[1] = pose_of_shape(state, link->shapes[1], pose_of(vec3_all(0.0f), ride.rotation));
}

LS_KERNEL bool contact_has_parts(const ls_state *state, const ls_constraint_link *link)
{
    return geometry_is_surface(&shape_link(state, link->shapes[1 - link->base_is_b])->geometry);
}

/* `ids` are the contact's parts, in order. Returns how many of them it gave `news`. */
LS_KERNEL uint32_t refresh_on_surface(const ls_state *state, const uint32_t *ids, uint32_t parts, ls_pose ride,
                                      unsigned char news[LS_MAX_PATCHES])
{
    ls_constraint_link *leader = constraint_link(state, LS_CONTACTS, ids[0]);
    ls_pose poses[2];
    ls_patch patches[LS_MAX_PATCHES];
    float gap;
    pose_shapes(state, leader, ride, poses);
    const uint32_t a = leader->base_is_b, b = 1 - a;
    uint32_t found = LS_COLLIDE_SURFACE(&shape_link(state, leader->shapes[a])->geometry, &poses[a],
                                        &shape_link(state, leader->shapes[b])->geometry, &poses[b],
                                        contact_margin(read_tuning(state)), patches, &gap);
    for (; leader->kind & LS_CONTACT_PASSIVE && found > 1; --found)
        if (deepest_of(&patches[found - 1].manifold) < deepest_of(&patches[0].manifold))
            patches[0] = patches[found - 1];
    if (found > parts) {
        leader->wanted_parts = (uint8_t)found;
        news[0] = LS_CONTACT_GROWS;
        return 1;
    }

    ls_contact_record olds[LS_MAX_PATCHES + 1];
    for (uint32_t i = 0; i < parts; ++i) olds[i] = *read_contact(state, ids[i]);
    olds[parts].point_count = 0;
    for (uint32_t i = 0, taken = 0; i < parts; ++i) {
        if (i >= found) {
            memset(&patches[i], 0, sizeof patches[i]);
            patches[i].manifold.gap = found ? 0.0f : gap;
            patches[i].material = olds[i].material;
        }
        ls_contact_record *contact = awake_contact(state, ids[i]);
        contact->feature = patches[i].triangle;
        contact->material = (uint8_t)patches[i].material;
        news[i] = (unsigned char)(adopt(state, contact, constraint_link(state, LS_CONTACTS, ids[i]),
                                        take_likest(olds, parts, &taken, &patches[i]), &patches[i].manifold, ride) |
                                  (contact->material != olds[i].material) * LS_CONTACT_REMIXED);
    }
    /* A solid mesh can hang from a point, and a kept manifold's lag would then keep it rocking. */
    if (leader->point_count && shape_link(state, leader->shapes[b])->type == LS_SHAPE_SOLID_MESH)
        awake_contact(state, ids[0])->slack *= LS_SOLID_RECYCLE_SHARE;
    return parts;
}

/* For a contact with no further parts. Returns its news. */
LS_KERNEL unsigned char refresh_convex(const ls_state *state, ls_contact_record *contact, ls_constraint_link *link,
                                       ls_pose ride)
{
    const uint32_t a = link->base_is_b, b = 1 - a;
    ls_pose poses[2];
    ls_manifold manifold;
    pose_shapes(state, link, ride, poses);
    LS_COLLIDE(&shape_link(state, link->shapes[a])->geometry, &poses[a], &shape_link(state, link->shapes[b])->geometry,
               &poses[b], contact_margin(read_tuning(state)), &contact->feature, &manifold);
    const ls_contact_record old = *contact;
    return adopt(state, contact, link, &old, &manifold, ride);
}
