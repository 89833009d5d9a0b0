/* Whether a contact has something to report. */
#pragma once
#include "core/state/view.h"
#include "core/world/watched.h"

/* `offset` is from the body's origin. */
LS_KERNEL ls_vec3 velocity_at_offset(const ls_body_record *body, ls_vec3 offset)
{
    const ls_vec3 arm = vec3_sub(offset, quat_rotate(body->rotation, body->center));
    return vec3_add(body->velocity, vec3_cross(body->angular_velocity, arm));
}

LS_KERNEL_ROUTINE ls_watched watch_contact(const ls_state *state, uint32_t id)
{
    const ls_contact_record *contact = read_contact(state, id);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    ls_watched watched = {id, 0.0f, {0, 0, 0}, {0.0f, 0.0f, 0.0f}};
    for (uint32_t i = 0; link->kind & LS_CONTACT_HITS && i < contact->point_count; ++i) {
        const ls_body_record *base = read_body(state, link->bodies[0]), *rider = read_body(state, link->bodies[1]);
        const ls_mat3 axes = mat3_around(contact->normal);
        const ls_vec3 local =
            vec3_add(contact->center, mat3_apply(axes, vec3_of(0.0f, contact->point_u[i], contact->point_v[i])));
        const ls_vec3 point = quat_rotate(base->rotation, local), normal = quat_rotate(base->rotation, contact->normal);
        const ls_vec3 from_base = vec3_add(point, position_difference(rider->position, base->position));
        const float speed =
            vec3_dot(vec3_sub(velocity_at_offset(base, from_base), velocity_at_offset(rider, point)), normal);
        if (!(speed > watched.speed)) continue;
        watched.speed = speed;
        watched.point = position_plus(rider->position, point);
        watched.normal = link->base_is_b ? vec3_neg(normal) : normal;
    }
    return watched;
}

/* Points within the margin are not enough: one must have closed, or have borne load. */
LS_KERNEL bool has_met(const ls_contact_record *contact)
{
    bool met = contact->step_impulse > 0.0f;
    for (uint32_t i = 0; i < contact->point_count; ++i) met = met || contact->separation[i] <= 0.0f;
    return met;
}

LS_KERNEL bool is_touching(const ls_contact_record *contact, const ls_contact_record *leader)
{
    if (contact->flags & LS_CONTACT_PASSIVE) return contact->flags & LS_CONTACT_OVERLAPS;
    return leader->flags & LS_CONTACT_BEGUN ? leader->point_count > 0 : has_met(contact);
}

LS_KERNEL bool is_hit(const ls_contact_record *contact, const ls_watched *watched, const ls_tuning *tuning)
{
    return watched->speed > tuning->hit_threshold && contact->step_impulse > 0.0f;
}
