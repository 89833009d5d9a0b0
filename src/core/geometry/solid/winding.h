/* Counting how often a line along an axis enters a mesh. All here is unscaled. */
#pragma once
#include "core/geometry/surface/walk.h"

typedef struct ls_piercing {
    int32_t entries; /* 1 through the front, -1 through the back, 0 for a miss */
    float at;        /* along the axis, from the line's point */
} ls_piercing;

/* With that axis as x, and the same handedness. */
LS_KERNEL ls_vec3 vec3_from_axis(ls_vec3 v, uint32_t axis)
{
    return axis == 0 ? v : axis == 1 ? vec3_of(v.y, v.z, v.x) : vec3_of(v.z, v.x, v.y);
}

LS_KERNEL ls_box line_box(const ls_surface *mesh, ls_vec3 point, uint32_t axis)
{
    const float length = 2.0f * (vec3_highest(box_farthest(mesh->bounds)) + vec3_highest(vec3_abs(point)));
    return box_widened(box_between(point, point), vec3_from_axis(vec3_of(length, 0.0f, 0.0f), (3 - axis) % 3));
}

/* A line through the edge itself is taken to pass beside it, so that just one of the two faces there is pierced. */
LS_KERNEL bool passes_left(ls_vec3 tail, ls_vec3 head, float area)
{
    return area != 0.0f ? area > 0.0f : tail.z != head.z ? tail.z > head.z : head.y > tail.y;
}

LS_KERNEL ls_piercing line_pierces(const ls_triangle *triangle, ls_vec3 point, uint32_t axis)
{
    ls_vec3 at[3];
    for (uint32_t i = 0; i < 3; ++i) at[i] = vec3_from_axis(vec3_sub(triangle->corners[i], point), axis);
    float total = 0.0f, weighted = 0.0f;
    uint32_t lefts = 0;
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_vec3 tail = at[next_corner(i)], head = at[next_corner(next_corner(i))];
        const float area = tail.y * head.z - tail.z * head.y;
        lefts += passes_left(tail, head, area);
        total += area;
        weighted += area * at[i].x;
    }
    const bool hits = lefts % 3 == 0 && total != 0.0f;
    const ls_piercing piercing = {!hits ? 0 : lefts ? -1 : 1, hits ? weighted / total : 0.0f};
    return piercing;
}

LS_KERNEL_ROUTINE bool mesh_encloses(const ls_geometry *mesh, ls_vec3 point)
{
    ls_box before = line_box(mesh->surface, point, 0);
    before.upper.x = point.x;
    ls_walk walk;
    walk_start(&walk, mesh, before);
    int32_t winding = 0;
    for (ls_triangle triangle; mesh_walk_next(&walk, &triangle);) {
        const ls_piercing piercing = line_pierces(&triangle, point, 0);
        winding += piercing.at < 0.0f ? piercing.entries : 0;
    }
    return winding > 0;
}
