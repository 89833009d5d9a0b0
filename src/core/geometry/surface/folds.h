/* Which triangles count, and which of their edges can be struck. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface/layout.h"

/* Triangles that fold by a smaller sine than this lie in one plane. */
#define LS_FLAT_FOLD 1e-3f

/* False if it is thinner than a millionth of its length, or too small to compute with. */
static inline bool triangle_has_area(const ls_vec3 corners[3])
{
    float longest = 0.0f;
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_vec3 edge = vec3_sub(corners[next_corner(i)], corners[i]);
        longest = float_max(longest, vec3_dot(edge, edge));
    }
    const ls_vec3 area = triangle_area(corners);
    return vec3_dot(area, area) > float_max(1e-12f * longest * longest, 1e-30f);
}

/* `beyond` is the third corner of the triangle across the edge. One that lies back to back with this makes a rim. */
static inline bool edge_is_sharp(const ls_vec3 corners[3], uint32_t edge, ls_vec3 beyond)
{
    const ls_vec3 other[3] = {corners[next_corner(edge)], corners[edge], beyond};
    const ls_vec3 area = triangle_area(corners), other_area = triangle_area(other),
                  along = vec3_sub(other[0], other[1]);
    const float fold = vec3_dot(vec3_cross(area, other_area), along);
    const float flat = LS_FLAT_FOLD * vec3_length(area) * vec3_length(other_area) * vec3_length(along);
    return fold > (vec3_dot(area, other_area) > 0.0f ? flat : -flat);
}
