/* How a group's effort and the world's settings become substeps and stiffness. */
#pragma once
#include "core/dynamics/solver_work.h"

typedef struct ls_effort {
    uint8_t substeps, iterations;
} ls_effort;

LS_KERNEL ls_softness soften(float hertz, float damping, float substep)
{
    const float frequency = 6.28318531f * hertz, drag = 2.0f * damping + substep * frequency;
    const float firmness = substep * frequency * drag;
    const ls_softness soft = {frequency / drag, firmness / (1.0f + firmness)};
    return soft;
}

LS_KERNEL_ROUTINE ls_step_constants ls_step_constants_for(const ls_tuning *tuning, ls_effort effort)
{
    const bool small_steps = tuning->solver == LS_SOLVER_TGS;
    const uint32_t substeps = small_steps ? effort.substeps : 1;
    const float rate = (float)(tuning->rate * substeps), substep = 1.0f / rate;
    /* More substeps than the world's are spent on stiffness. */
    const float stiffening = (float)effort.substeps / (float)tuning->substeps;
    /* A large box rocks for ever on a small one above about 0.15 of the substep rate, and a long chain of joints gains
     * energy above 0.32; iterations raise both by about their root. Contacts with what cannot move are stiffer, so that
     * a load does not press a body into the ground. */
    const uint32_t iterations = effort.iterations * (small_steps ? 1U : effort.substeps);
    const float pace = rate * float_sqrt((float)iterations);
    const float contact_hertz = float_min(stiffening * tuning->contact_hertz, 0.15f * pace);
    /* Near that limit a chain has almost no damping left, and a beam of fixed joints would ring for ever. */
    const float joint_hertz = float_min(stiffening * tuning->joint_hertz, 0.3f * pace);
    const ls_step_constants constants = {
        .tuning = *tuning,
        .substeps = substeps,
        .iterations = iterations,
        .step = 1.0f / (float)tuning->rate,
        .substep = substep,
        .substep_rate = rate,
        .from_record = (float)tuning->substeps / (float)substeps,
        .to_record = (float)substeps / (float)tuning->substeps,
        .contact = soften(contact_hertz, tuning->contact_damping, substep),
        .anchored_contact = soften(2.0f * contact_hertz, tuning->contact_damping, substep),
        .joint = soften(joint_hertz, tuning->joint_damping, substep),
        .rigid_joint = soften(float_min(joint_hertz, 0.26f * pace), 2.5f * tuning->joint_damping, substep)};
    return constants;
}
