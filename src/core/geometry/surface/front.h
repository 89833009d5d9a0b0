#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface.h"

/* Unit and toward its front, or zero if the triangle is too small to have one. */
LS_KERNEL_ROUTINE ls_vec3 ls_triangle_front(const ls_triangle *triangle)
{
    const ls_vec3 *at = triangle->corners;
    const ls_vec3 area = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
    return vec3_dot(area, area) > 1e-35f ? vec3_unit(area) : vec3_all(0.0f);
}
