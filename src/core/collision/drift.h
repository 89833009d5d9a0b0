#pragma once
#include "core/state/records.h"

/* The velocity of the rider's surface over the base's, along a manifold's tangents. A special contact has one beside
 * its record, for one step. */
typedef struct ls_drift {
    float u, v;
} ls_drift;

/* `belts` are the two shapes' surface velocities. */
LS_KERNEL ls_drift drift_between(const ls_contact_record *contact, const ls_shape_record *base,
                                 const ls_shape_record *rider, const ls_vec3 belts[2])
{
    const ls_quat rider_shape = quat_mul(contact->reference_rotation, rider->rotation);
    const ls_vec3 velocity = vec3_sub(quat_rotate(rider_shape, belts[1]), quat_rotate(base->rotation, belts[0]));
    const ls_mat3 axes = mat3_around(contact->normal);
    const ls_drift drift = {vec3_dot(velocity, axes.y), vec3_dot(velocity, axes.z)};
    return drift;
}

/* However slowly a belt runs, what it carries must not fall asleep. */
LS_KERNEL bool drift_keeps_awake(ls_drift drift)
{
    return drift.u != 0.0f || drift.v != 0.0f;
}
