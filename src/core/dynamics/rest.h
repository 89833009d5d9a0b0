/* When a body may sleep. */
#pragma once
#include "core/state/records.h"

/* What an island has constraints with, besides its own bodies. */
enum { LS_HELD_BY_STILL = 1, LS_HELD_BY_CARRIER = 2, LS_HELD_BY_GUEST = 4 /* of an island: see guest.h */ };

LS_KERNEL bool is_ready_to_sleep(const ls_body_record *body, const ls_tuning *tuning)
{
    if (body->type == LS_BODY_KINEMATIC) return !body_has_velocity(body) && body->wake_counter == 0.0f;
    return body->wake_counter == 0.0f && body->rest_time > 0.0f && body->rest_time >= tuning->sleep_time;
}

/* However weak the gravity, what falls freely is not at rest. */
LS_KERNEL bool is_falling(const ls_body_record *body, const ls_tuning *tuning)
{
    return body->type == LS_BODY_DYNAMIC &&
           vec3_dot(body->acceleration, tuning->gravity) * body->options.gravity_scale > 0.0f;
}
