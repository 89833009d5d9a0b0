/* Symmetric tensors, for mass properties. */
#pragma once
#include "core/base/vector.h"

static inline ls_sym3 sym3_outer(ls_vec3 v)
{
    return (ls_sym3){v.x * v.x, v.y * v.y, v.z * v.z, v.x * v.y, v.x * v.z, v.y * v.z};
}

static inline ls_sym3 sym3_add_scaled(ls_sym3 a, ls_sym3 b, float factor)
{
    return (ls_sym3){a.xx + b.xx * factor, a.yy + b.yy * factor, a.zz + b.zz * factor,
                     a.xy + b.xy * factor, a.xz + b.xz * factor, a.yz + b.yz * factor};
}

/* The inertia tensor of `factor` times the second moments. */
static inline ls_sym3 sym3_inertia(ls_sym3 second, float factor)
{
    const ls_sym3 inertia = {
        second.yy + second.zz, second.xx + second.zz, second.xx + second.yy, -second.xy, -second.xz, -second.yz};
    return sym3_add_scaled((ls_sym3){0}, inertia, factor);
}
