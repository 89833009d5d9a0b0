/* Lawson and Hanson's active set. Every round lowers the energy, so it is safe to stop at any. */
#include "modules/articulation/manifold.h"

enum { MOST_ROUNDS = 2 * LS_MAX_POINTS };

/* The change that would stop the pushing points, and leave the impulses of the others. */
static void find_change(const ls_point_problem *problem, uint32_t pushing, float change[LS_MAX_POINTS])
{
    float rows[LS_MAX_POINTS][LS_MAX_POINTS], inverses[LS_MAX_POINTS];
    memcpy(rows, problem->response, sizeof rows);
    for (uint32_t i = 0; i < problem->count; ++i) change[i] = -problem->speeds[i];
    for (uint32_t i = 0; i < problem->count; ++i) {
        inverses[i] = pushing >> i & 1 ? float_inverse(float_max(rows[i][i], 1e-6f * problem->response[i][i])) : 0.0f;
        for (uint32_t k = i + 1; k < problem->count; ++k) {
            const float share = rows[i][k] * inverses[i];
            change[k] -= share * change[i];
            for (uint32_t n = k; n < problem->count; ++n) rows[k][n] -= share * rows[i][n];
        }
    }
    for (uint32_t i = problem->count; i-- > 0;) {
        for (uint32_t k = i + 1; k < problem->count; ++k) change[i] -= rows[i][k] * change[k];
        change[i] *= inverses[i];
    }
}

/* Makes as much of the change as leaves no impulse negative. Returns the point that stopped it, or LS_NONE. */
static uint32_t make_change(ls_point_problem *problem, const float change[LS_MAX_POINTS])
{
    uint32_t stopper = LS_NONE;
    float share = 1.0f;
    for (uint32_t i = 0; i < problem->count; ++i) {
        if (!(problem->impulses[i] + share * change[i] < 0.0f)) continue;
        share = problem->impulses[i] / -change[i];
        stopper = i;
    }
    for (uint32_t i = 0; i < problem->count; ++i) {
        problem->impulses[i] = i == stopper ? 0.0f : float_max(problem->impulses[i] + share * change[i], 0.0f);
        for (uint32_t k = 0; k < problem->count; ++k)
            problem->speeds[k] += problem->response[k][i] * (share * change[i]);
    }
    return stopper;
}

static uint32_t fastest_approaching(const ls_point_problem *problem, uint32_t pushing)
{
    uint32_t fastest = LS_NONE;
    for (uint32_t i = 0; i < problem->count; ++i)
        if (!(pushing >> i & 1) && problem->speeds[i] < (fastest == LS_NONE ? 0.0f : problem->speeds[fastest]))
            fastest = i;
    return fastest;
}

void ls_solve_points(ls_point_problem *problem)
{
    uint32_t pushing = 0;
    for (uint32_t i = 0; i < problem->count; ++i)
        pushing |= (uint32_t)(problem->impulses[i] > 0.0f || problem->speeds[i] < 0.0f) << i;
    for (uint32_t round = 0; round < MOST_ROUNDS && (round || pushing); ++round) {
        float change[LS_MAX_POINTS] = {0};
        find_change(problem, pushing, change);
        uint32_t point = make_change(problem, change);
        if (point == LS_NONE) point = fastest_approaching(problem, pushing);
        if (point == LS_NONE) return;
        pushing ^= 1U << point;
    }
}
