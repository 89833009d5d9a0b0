/* Keeps whole triangles clear of shapes that could pass between the points. The nearest place on a triangle is found by
 * descending the shape's distance (Macklin and others, 2020). */
#pragma once
#include "modules/deformable/kernels/nearest.h"
#include "modules/deformable/kernels/stencils.h"

LS_KERNEL ls_vec3 into_collider(const ls_collider *collider, ls_vec3 place)
{
    return quat_unrotate(collider->pose.rotation, vec3_sub(place, collider->pose.position));
}

/* Beyond `reach`, the distance from a mesh may be FLT_MAX. */
LS_KERNEL_ROUTINE ls_clearance clear_of_shape(const ls_geometry *shape, ls_vec3 at, float reach, float depth)
{
    if (!geometry_is_surface(shape)) return clear_of_convex(shape, at);
    ls_clearance best = clearance_of(vec3_all(0.0f), FLT_MAX);
    ls_walk walk;
    walk_start(&walk, shape, box_unscaled(shape, box_grown(box_between(at, at), reach)));
    for (ls_triangle triangle; walk_next(&walk, &triangle);) {
        triangle_scale(&triangle, shape);
        const ls_clearance found = clear_of_triangle(&triangle, at, depth);
        if (found.distance < best.distance) best = found;
    }
    return best;
}

/* Whether the shape's normal changes by over `most` within the box. If not, the points' own contacts are enough. */
LS_KERNEL_ROUTINE bool bends_within(const ls_collider *collider, ls_box box, float reach, float most)
{
    const ls_geometry *shape = &collider->geometry;
    ls_box own = box_empty(), normals = box_empty();
    for (uint32_t i = 0; i < 8; ++i) {
        const ls_vec3 at =
            into_collider(collider, vec3_of(i & 1 ? box.upper.x : box.lower.x, i & 2 ? box.upper.y : box.lower.y,
                                            i & 4 ? box.upper.z : box.lower.z));
        own = box_joined(own, box_between(at, at));
        if (geometry_is_surface(shape)) continue;
        const ls_clearance found = clear_of_convex(shape, at);
        if (found.distance > reach + vec3_length(vec3_sub(box.upper, box.lower))) return false;
        normals = box_joined(normals, box_between(found.normal, found.normal));
        if (vec3_highest(vec3_sub(normals.upper, normals.lower)) > most) return true;
    }
    if (!geometry_is_surface(shape)) return false;
    ls_walk walk;
    walk_start(&walk, shape, box_unscaled(shape, box_grown(own, reach)));
    for (ls_triangle triangle; walk_next(&walk, &triangle);) {
        triangle_scale(&triangle, shape);
        const ls_vec3 front = ls_triangle_front(&triangle);
        normals = box_joined(normals, box_between(front, front));
        if (vec3_highest(vec3_sub(normals.upper, normals.lower)) > most) return true;
    }
    return false;
}

LS_KERNEL ls_vec3 weights_nearest(const ls_vec3 corners[3], ls_vec3 to)
{
    return nearest_weights(vec3_sub(corners[0], to), vec3_sub(corners[1], to), vec3_sub(corners[2], to));
}

LS_KERNEL float longest_side(const ls_vec3 corners[3])
{
    const ls_vec3 a = vec3_sub(corners[1], corners[0]), b = vec3_sub(corners[2], corners[1]), c = vec3_add(a, b);
    return float_sqrt(vec3_highest(vec3_of(vec3_dot(a, a), vec3_dot(b, b), vec3_dot(c, c))));
}

/* The corners are in the collider's frame. */
LS_KERNEL ls_clearance triangle_clearance(const ls_collider *collider, const ls_vec3 corners[3], float reach,
                                          float radius, ls_vec3 *weights)
{
    enum { MOST_STEPS = 10 };
    const ls_geometry *shape = &collider->geometry;
    const float size = longest_side(corners);
    *weights =
        weights_nearest(corners, vec3_scale(vec3_add(collider->own_bounds.lower, collider->own_bounds.upper), 0.5f));
    ls_vec3 at = weighted_place(corners, *weights);
    ls_clearance best = clear_of_shape(shape, at, reach + size, radius);
    if (shape->type == LS_SHAPE_SPHERE || best.distance > reach + size) return best;
    float stride = size;
    for (uint32_t step = 0; step < MOST_STEPS; ++step) {
        /* The shape lies behind this plane, if it is convex. */
        const ls_vec3 rises = vec3_of(vec3_dot(best.normal, corners[0]), vec3_dot(best.normal, corners[1]),
                                      vec3_dot(best.normal, corners[2]));
        const float most_gained = vec3_dot(best.normal, at) + vec3_highest(vec3_neg(rises));
        if (most_gained < 0.01f * radius || (!geometry_is_surface(shape) && best.distance - most_gained > reach)) break;
        const ls_vec3 tried =
            weights_nearest(corners, vec3_add_scaled(at, best.normal, -float_max(stride, best.distance)));
        const ls_vec3 there = weighted_place(corners, tried);
        const ls_clearance found = clear_of_shape(shape, there, float_max(best.distance, radius), radius);
        if (found.distance < best.distance)
            best = found, at = there, *weights = tried;
        else if (stride <= best.distance)
            break;
        else
            stride *= 0.35f;
    }
    return best;
}

/* Those with what is still come last. */
LS_KERNEL bool is_grounded(const ls_point_work *work, uint32_t point)
{
    const uint32_t count = work->contact_counts[point];
    return count && work->contacts[(count - 1) * work->padded + point].proxy == 0;
}

/* The nearest place is not found exactly, so a triangle that was pushed firmly out of its cushion would chatter. */
LS_KERNEL float press_shortfall(const ls_skin_work *job, float gap, float approach, float most_push)
{
    if (job->looks_ahead) return (job->cushion > 0.0f ? 0.5f : 1.0f) * float_min(-gap, approach);
    return approach - allowance_for(gap > 0.0f ? gap : float_min(0.1f * gap, gap + job->cushion), most_push);
}

LS_KERNEL_ROUTINE void press_triangle(const ls_skin_work *job, const ls_collider *collider, uint32_t triangle,
                                      float reach, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    const uint32_t *vertices = job->skin.triangles[triangle].corners, patch = triangle / LS_PATCH_TRIANGLES;
    const ls_proxy *proxy = &work->proxies[collider->proxy];
    ls_vec3 corners[3], local[3], weights;
    /* A body that stands on the ground has sunk through what lies there, which has nowhere to go. */
    if (proxy->prop_count && is_grounded(work, vertices[0]) && is_grounded(work, vertices[1]) &&
        is_grounded(work, vertices[2]))
        return;
    for (uint32_t k = 0; k < 3; ++k) corners[k] = skin_position(job, vertices[k]);
    const ls_box box = box_grown(triangle_bounds(corners), reach);
    if (!boxes_touch(&box, &collider->bounds) || job->press_counts[patch] == LS_PATCH_PRESSES) return;
    for (uint32_t k = 0; k < 3; ++k) {
        const ls_vec3 ahead =
            vec3_sub(skin_motion(job, vertices[k]), proxy_motion_at(proxy, vec3_sub(corners[k], proxy->center)));
        local[k] = into_collider(collider, job->looks_ahead ? vec3_add(corners[k], ahead) : corners[k]);
    }
    const ls_clearance found = triangle_clearance(collider, local, reach + collider->travel, work->radius, &weights);
    if (found.distance > reach + collider->travel || vec3_highest(weights) > 0.99f) return;

    const ls_stencil stencil = {{vertices[0], vertices[1], vertices[2], vertices[2]},
                                {weights.x, weights.y, weights.z, 0.0f}};
    const ls_vec3 normal = quat_rotate(collider->pose.rotation, found.normal);
    const ls_vec3 arm = vec3_sub(weighted_place(corners, weights), proxy->center);
    const ls_vec3 relative = vec3_sub(stencil_motion(job, &stencil), proxy_motion_at(proxy, arm));
    const float most_push = float_max(work->max_push, job->insistence * (reach - work->radius + collider->travel));
    const float shortfall =
        press_shortfall(job, found.distance - job->clearance, -vec3_dot(normal, relative), most_push);
    if (!(shortfall > 1e-9f)) return;
    const ls_skin_press press = {stencil, normal, arm, relative, shortfall, collider->friction, collider->proxy};
    job->presses[(size_t)patch * LS_PATCH_PRESSES + job->press_counts[patch]++] = press;
    stencil_demand(job, &stencil, shortfall);
    if (proxy->inverse_mass > 0.0f) LS_TALLY_ADD(&tally_of(work, collider->proxy, worker)->sharers, 1);
}

LS_KERNEL void seek_skin_presses(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    const uint32_t first = at * LS_PATCH_TRIANGLES, end = skin_patch_end(&job->skin, at);
    ls_box box = box_empty();
    float longest = 0.0f, fastest = 0.0f;
    job->press_counts[at] = 0;
    for (uint32_t triangle = first; triangle < end; ++triangle) {
        ls_vec3 corners[3];
        for (uint32_t k = 0; k < 3; ++k) {
            const ls_vec3 motion = skin_motion(job, job->skin.triangles[triangle].corners[k]);
            corners[k] = skin_position(job, job->skin.triangles[triangle].corners[k]);
            fastest = float_max(fastest, vec3_dot(motion, motion));
        }
        box = box_joined(box, triangle_bounds(corners));
        longest = float_max(longest, longest_side(corners));
    }
    if (longest < LS_PLUGGED_EDGE * work->radius) return;
    const float reach = work->radius + float_min(float_sqrt(fastest), work->max_move);
    const ls_box reached = box_grown(box, reach);
    for (const ls_collider *collider = work->colliders; collider < work->colliders + work->collider_count; ++collider) {
        if (collider->geometry.type == LS_SHAPE_PLANE || !boxes_touch(&reached, &collider->bounds) ||
            !bends_within(collider, box, reach + collider->travel, float_min(work->radius / longest, 0.5f)))
            continue;
        for (uint32_t triangle = first; triangle < end; ++triangle)
            press_triangle(job, collider, triangle, reach, worker);
    }
}

LS_KERNEL void solve_skin_presses(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    for (uint32_t i = 0; i < job->press_counts[at]; ++i) {
        const ls_skin_press *press = &job->presses[(size_t)at * LS_PATCH_PRESSES + i];
        const ls_proxy *proxy = &work->proxies[press->proxy];
        const float give = stencil_give(job, &press->stencil, press->shortfall);
        const float pushed =
            press->shortfall * float_inverse(give + proxy->sharers * proxy_give(proxy, press->arm, press->normal));
        const ls_vec3 slip = vec3_add_scaled(press->relative, press->normal, -vec3_dot(press->relative, press->normal));
        const float length = vec3_length(slip);
        const ls_vec3 along = vec3_scale(slip, float_inverse(length));
        /* Twice, as for a point's contact. */
        const float held = length * float_inverse(give + 2.0f * proxy->sharers * proxy_give(proxy, press->arm, along));
        const ls_vec3 push =
            vec3_add_scaled(vec3_scale(press->normal, pushed), along, -float_min(held, press->friction * pushed));
        stencil_push(job, &press->stencil, push);
        if (proxy->inverse_mass > 0.0f)
            tally_reaction(work, tally_of(work, press->proxy, worker), press->arm, push, 1.0f);
    }
}
