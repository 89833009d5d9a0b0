/* A shape's exact bounds, from its body's pose. */
#pragma once
#include "core/collision/bounds.h"
#include "core/geometry/turned_bounds.h"
#include "core/state/view.h"

LS_KERNEL_APART void update_any_bounds(const ls_state *state, uint32_t shape, const ls_body_record *body,
                                       float half_margin)
{
    ls_shape_link *link = shape_link(state, shape);
    ls_pose pose = pose_of(vec3_all(0.0f), body->rotation);
    if (!(link->flags & LS_SHAPE_IS_CENTERED)) pose = pose_mul(pose, shape_pose(read_shape(state, shape)));
    if (link->flags & LS_SHAPE_IS_PLANE) {
        link->bounds.lower = position_plus(body->position, pose.position);
        link->enlarged.lower = mat3_from_quat(pose.rotation).y;
        link->enlarged.upper = vec3_all(half_margin);
    } else {
        link->bounds =
            bounds_around(body->position, pose.position, turned_bounds(&link->geometry, pose.rotation), half_margin);
    }
}

LS_KERNEL void update_bounds(const ls_state *state, uint32_t shape, const ls_body_record *body)
{
    ls_shape_link *link = shape_link(state, shape);
    const float half_margin = 0.5f * contact_margin(read_tuning(state));
    if (link->flags & LS_SHAPE_IS_CENTERED && link->type < LS_SHAPE_HULL)
        link->bounds = bounds_centered(body->position, primitive_extents(&link->geometry, body->rotation), half_margin);
    else
        update_any_bounds(state, shape, body, half_margin);
}
