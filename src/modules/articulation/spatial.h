/* Six-dimensional velocities, impulses and inertias, in the world's axes and about a point that their owner names. */
#pragma once
#include "core/base/vector.h"

typedef struct ls_spatial {
    ls_vec3 linear, angular;
} ls_spatial;

/* The linear impulse is `mass` v + `coupling` w, and the angular one is `coupling` transposed v + `moment` w. */
typedef struct ls_spatial_inertia {
    ls_sym3 mass, moment;
    ls_mat3 coupling;
} ls_spatial_inertia;

LS_KERNEL ls_spatial spatial_of(ls_vec3 linear, ls_vec3 angular)
{
    return (ls_spatial){linear, angular};
}

LS_KERNEL ls_spatial spatial_zero(void)
{
    return spatial_of(vec3_all(0.0f), vec3_all(0.0f));
}

LS_KERNEL ls_spatial spatial_add(ls_spatial a, ls_spatial b)
{
    return spatial_of(vec3_add(a.linear, b.linear), vec3_add(a.angular, b.angular));
}

LS_KERNEL ls_spatial spatial_sub(ls_spatial a, ls_spatial b)
{
    return spatial_of(vec3_sub(a.linear, b.linear), vec3_sub(a.angular, b.angular));
}

LS_KERNEL ls_spatial spatial_scale(ls_spatial a, float factor)
{
    return spatial_of(vec3_scale(a.linear, factor), vec3_scale(a.angular, factor));
}

LS_KERNEL float spatial_dot(ls_spatial a, ls_spatial b)
{
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

/* The velocity at `arm` from its point. */
LS_KERNEL ls_spatial velocity_moved(ls_spatial velocity, ls_vec3 arm)
{
    return spatial_of(vec3_add(velocity.linear, vec3_cross(velocity.angular, arm)), velocity.angular);
}

/* An impulse that acts at `arm` from a point, about that point. */
LS_KERNEL ls_spatial impulse_moved(ls_spatial impulse, ls_vec3 arm)
{
    return spatial_of(impulse.linear, vec3_add(impulse.angular, vec3_cross(arm, impulse.linear)));
}

LS_KERNEL float sym3_trace(ls_sym3 m)
{
    return m.xx + m.yy + m.zz;
}

LS_KERNEL ls_sym3 sym3_add(ls_sym3 a, ls_sym3 b)
{
    return (ls_sym3){a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
}

/* Takes away the product of two parallel vectors. */
LS_KERNEL ls_sym3 sym3_less_outer(ls_sym3 m, ls_vec3 a, ls_vec3 b)
{
    return (ls_sym3){m.xx - a.x * b.x, m.yy - a.y * b.y, m.zz - a.z * b.z,
                     m.xy - a.x * b.y, m.xz - a.x * b.z, m.yz - a.y * b.z};
}

/* Of a body whose centre of mass is at `c`. */
LS_KERNEL ls_spatial_inertia rigid_inertia(float mass, ls_sym3 inertia, ls_vec3 c)
{
    const ls_vec3 first = vec3_scale(c, mass);
    const ls_vec3 second = vec3_mul(first, c);
    const ls_sym3 offset = {second.y + second.z, second.x + second.z, second.x + second.y,
                            -first.x * c.y,      -first.x * c.z,      -first.y * c.z};
    return (ls_spatial_inertia){{mass, mass, mass, 0.0f, 0.0f, 0.0f},
                                sym3_add(inertia, offset),
                                {{0.0f, -first.z, first.y}, {first.z, 0.0f, -first.x}, {-first.y, first.x, 0.0f}}};
}

/* Adds an inertia whose point is at `arm` from that of `sum`. */
LS_KERNEL void add_moved_inertia(ls_spatial_inertia *sum, const ls_spatial_inertia *part, ls_vec3 arm)
{
    const ls_vec3 swept[3] = {{0.0f, -arm.z, arm.y}, {arm.z, 0.0f, -arm.x}, {-arm.y, arm.x, 0.0f}};
    const ls_vec3 columns[3] = {part->coupling.x, part->coupling.y, part->coupling.z};
    ls_vec3 coupling[3], moment[3];
    LS_UNROLL for (int i = 0; i < 3; ++i)
    {
        coupling[i] = vec3_add(columns[i], sym3_apply(part->mass, swept[i]));
        moment[i] = vec3_add(vec3_cross(arm, coupling[i]), mat3_apply_transposed(part->coupling, swept[i]));
    }
    const ls_sym3 more = {moment[0].x, moment[1].y, moment[2].z, moment[0].y, moment[0].z, moment[1].z};
    sum->mass = sym3_add(sum->mass, part->mass);
    sum->moment = sym3_add(sum->moment, sym3_add(part->moment, more));
    sum->coupling = (ls_mat3){vec3_add(sum->coupling.x, coupling[0]), vec3_add(sum->coupling.y, coupling[1]),
                              vec3_add(sum->coupling.z, coupling[2])};
}
