/* The module's innermost loop, in the lanes that every processor of the target has. Each lane is one coordinate. */
#include "modules/articulation/freedom.h"

#include "core/base/lane.h"

_Static_assert(LS_PADDED_COORDINATES % LS_LANES == 0, "a row is loaded in whole lanes");

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared */
#define EACH_BATCH(at) LS_UNROLL for (int at = 0; at < LS_COORDINATES; at += LS_LANES)

LS_KERNEL void add_to(float *sums, lane more)
{
    lane_store(sums, lane_load(sums) + more);
}

void ls_cross_joint(ls_freedom *freedoms, uint32_t count, ls_vec3 span, ls_unit_impulses *units,
                    float response[LS_COORDINATES][LS_PADDED_COORDINATES], float speeds[LS_PADDED_COORDINATES])
{
    EACH_BATCH (at) {
        lane parts[6];
        LS_UNROLL for (int k = 0; k < 6; ++k) parts[k] = lane_load(units->parts[k] + at);
        for (ls_freedom *freedom = freedoms; freedom < freedoms + count; ++freedom) {
            const ls_vec3 axis = freedom->axis, linear = freedom->share.linear, angular = freedom->share.angular;
            const float share[6] = {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
            const lane leverage = freedom->slides ? axis.x * parts[0] + axis.y * parts[1] + axis.z * parts[2]
                                                  : axis.x * parts[3] + axis.y * parts[4] + axis.z * parts[5];
            LS_UNROLL for (int k = 0; k < 6; ++k) parts[k] -= share[k] * leverage;
            lane_store(freedom->leverage + at, leverage);
        }
        parts[3] += span.y * parts[2] - span.z * parts[1];
        parts[4] += span.z * parts[0] - span.x * parts[2];
        parts[5] += span.x * parts[1] - span.y * parts[0];
        LS_UNROLL for (int k = 0; k < 6; ++k) lane_store(units->parts[k] + at, parts[k]);
    }
    for (const ls_freedom *freedom = freedoms; freedom < freedoms + count; ++freedom)
        EACH_BATCH (at) {
            const lane speed = lane_load(freedom->leverage + at) * freedom->inverse_inertia;
            add_to(speeds + at, speed * freedom->impulse);
            LS_UNROLL for (int i = at; i < LS_COORDINATES; ++i) add_to(response[i] + at, speed * freedom->leverage[i]);
        }
}
