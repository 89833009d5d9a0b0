/* How many substeps a dynamic body asks of its island. */
#pragma once
#include "core/state/records.h"

/* The highest bits of a ragdoll's bones' keys: see part_keys.h, which is no kernel. */
enum { LS_BONE_KEY_SHIFT = 60, LS_BONE_KEY_BITS = 0xd };

/* One pass in a substep carries a blow only to the next joint, so a ragdoll's joints give by about the square of what a
 * bone travels in one. A bone that has substeps of its own therefore takes up to four times as many while it is fast or
 * has just been struck. */
LS_KERNEL uint32_t substeps_asked(const ls_body_record *body, const ls_tuning *tuning)
{
    const uint32_t own = body->options.substeps;
    if (own == 1 || body->key >> LS_BONE_KEY_SHIFT != LS_BONE_KEY_BITS || !(body->reach > 0.0f)) return own;
    /* In reaches a step: for a limb at 60 hertz, about 0.7 and 4 m/s. */
    const float blow_for_more = 0.067f, speed_for_more = 0.4f;
    const float step = 1.0f / (float)tuning->rate;
    const float blow = vec3_length(body->acceleration) * step, speed = vec3_length(body->velocity);
    const float more = step * float_max(blow / blow_for_more, speed / speed_for_more) / body->reach;
    return u32_min(own * (1 + (uint32_t)float_min(more, 3.0f)), LS_MAX_SOLVER_COUNT);
}
