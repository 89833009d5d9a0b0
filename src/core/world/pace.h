/* Whether a body moved far enough in a step to be swept. */
#pragma once
#include "core/state/links.h"

/* A shape that moves by less than this share of its inner radius is left to its contacts. */
#define LS_SAFE_SHARE 0.5f

/* In contact margins. What slides farther than this in a step could end deeper in a low kerb than that is high, and be
 * lifted onto it. */
#define LS_SAFE_SLIDE 1.5f

/* How far its origin moved, and at most how far it turned. */
typedef struct ls_stride {
    float shift, angle;
} ls_stride;

LS_KERNEL bool is_swept(const ls_body_record *body)
{
    return body->type == LS_BODY_DYNAMIC && !(body->options.flags & LS_BODY_NO_SWEEP);
}

LS_KERNEL ls_stride stride_of(const ls_body_record *body, ls_position from, ls_quat rotation, const ls_tuning *tuning)
{
    const ls_vec3 moved = vec3_of((float)(body->position.x - from.x), (float)(body->position.y - from.y),
                                  (float)(body->position.z - from.z));
    const float shift = vec3_length(moved) * (1.0f / (float)LS_FIXED_ONE);
    /* Up to a whole turn, the angle is at most pi times the distance between the quaternions. */
    const ls_quat chord =
        quat_of(vec3_sub(quat_vector(body->rotation), quat_vector(rotation)), body->rotation.w - rotation.w);
    const float seconds = 1.0f / (float)tuning->rate, square = quat_dot(chord, chord);
    const float angle =
        float_sqrt(float_max((square < 0.25f ? 4.1f : 9.9f) * square,
                             vec3_dot(body->angular_velocity, body->angular_velocity) * seconds * seconds));
    const ls_stride stride = {shift, angle};
    return stride;
}

LS_KERNEL float sweep_thickness(const ls_shape_link *shape, const ls_tuning *tuning)
{
    return shape->flags & LS_SHAPE_IS_OPEN ? contact_margin(tuning) : shape->thickness;
}

LS_KERNEL float travel_of(const ls_shape_link *shape, ls_stride stride)
{
    return stride.shift + stride.angle * shape->swing;
}

LS_KERNEL bool outruns_contacts(const ls_shape_link *shape, float travel, const ls_tuning *tuning)
{
    return travel > LS_SAFE_SHARE * sweep_thickness(shape, tuning);
}

/* It matters for a body that touches something static. */
LS_KERNEL bool slides_far(ls_stride stride, const ls_tuning *tuning)
{
    return stride.shift > LS_SAFE_SLIDE * contact_margin(tuning);
}
