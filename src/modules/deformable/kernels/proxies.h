/* Bodies, as a deformable's substeps move them. */
#pragma once
#include "core/geometry/convex.h"
#include "modules/deformable/kernels/tally.h"

/* Radians in a substep, and the same in metres: they keep what follows finite. */
#define LS_MAX_PROXY_TURN 1.0f
#define LS_MAX_PROXY_MOVE 1e4f
/* However firmly a body is propped, the points take it to yield the rest. */
#define LS_MAX_BORNE 0.98f

LS_KERNEL void push_proxy(ls_proxy *proxy, ls_vec3 push, ls_vec3 twist)
{
    proxy->moved = vec3_stored_within(vec3_add(proxy->moved, vec3_mul(push, proxy->mobility)), LS_MAX_PROXY_MOVE);
    proxy->turned =
        vec3_stored_within(vec3_add(proxy->turned, sym3_apply(proxy->inverse_inertia, twist)), LS_MAX_PROXY_TURN);
}

LS_KERNEL uint32_t props_of(const ls_proxy *proxy)
{
    return proxy->prop_count + proxy->rider_count;
}

/* So that a body on the ground is as firm to the points as it will be to the solver. */
LS_KERNEL_ROUTINE void lean_on_props(const ls_point_work *work, ls_proxy *proxy)
{
    enum { ROUNDS = 8 };
    float borne[LS_MAX_PROPS];
    ls_vec3 held[LS_MAX_PROPS];
    const uint32_t count = props_of(proxy);
    for (uint32_t i = 0; i < count; ++i) borne[i] = 0.0f, held[i] = vec3_all(0.0f);
    for (uint32_t round = 0; round < ROUNDS; ++round)
        for (uint32_t i = 0; i < count; ++i) {
            ls_prop *prop = &work->props[proxy->first_prop + i];
            const ls_vec3 relative = vec3_sub(proxy_motion_at(proxy, prop->arm), prop->moved);
            const float rise = vec3_dot(relative, prop->normal);
            const float yield = proxy_give(proxy, prop->arm, prop->normal) + prop->inverse_mass;
            const float total = float_max(borne[i] - (float_max(prop->gap, 0.0f) + rise) / yield, 0.0f);
            prop->moved = vec3_add_scaled(prop->moved, prop->normal, (borne[i] - total) * prop->inverse_mass);
            const ls_vec3 slip = vec3_add_scaled(relative, prop->normal, -rise);
            const float give = proxy_give(proxy, prop->arm, vec3_scale(slip, float_inverse(vec3_length(slip))));
            const ls_vec3 grip = no_longer_than(vec3_add_scaled(held[i], slip, -0.5f / give), prop->friction * total);
            const ls_vec3 push = vec3_add_scaled(vec3_sub(grip, held[i]), prop->normal, total - borne[i]);
            push_proxy(proxy, push, vec3_cross(prop->arm, push));
            borne[i] = total;
            held[i] = grip;
        }
}

LS_KERNEL void advance_proxies(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    ls_proxy *proxy = &work->proxies[at];
    (void)worker;
    if (work->is_under_way) {
        proxy->center = vec3_add(proxy->center, proxy->moved);
        proxy->rotation = quat_normalize(quat_mul(quat_of(vec3_scale(proxy->turned, 0.5f), 1.0f), proxy->rotation));
        for (uint32_t i = 0; i < props_of(proxy); ++i) {
            ls_prop *prop = &work->props[proxy->first_prop + i];
            prop->gap += vec3_dot(prop->normal, vec3_sub(proxy_motion_at(proxy, prop->arm), prop->moved));
        }
    }
    proxy->moved = vec3_stored_within(vec3_add(proxy->moved, proxy->gain), LS_MAX_PROXY_MOVE);
    proxy->turned = vec3_stored_within(vec3_add(proxy->turned, proxy->angular_gain), LS_MAX_PROXY_TURN);
    for (uint32_t i = 0; i < proxy->rider_count; ++i) {
        ls_prop *rider = &work->props[proxy->first_prop + i];
        rider->moved = vec3_add_scaled(rider->moved, rider->normal, rider->gain);
    }
    if (props_of(proxy)) lean_on_props(work, proxy);
}

LS_KERNEL void share_proxies(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    uint64_t sharers = 0;
    (void)worker;
    for (uint32_t set = 0; set < work->tally_sets; ++set) {
        sharers += tally_of(work, at, set)->sharers;
        tally_of(work, at, set)->sharers = 0;
    }
    work->proxies[at].sharers = (float)u32_max((uint32_t)sharers, 1);
    work->proxies[at].touched |= sharers != 0;
}

LS_KERNEL ls_vec3 vector_of_sums(const uint64_t sums[3], float mass)
{
    return vec3_scale(vec3_of(float_from_fixed((ls_fixed)sums[0]), float_from_fixed((ls_fixed)sums[1]),
                              float_from_fixed((ls_fixed)sums[2])),
                      mass * LS_TALLY_UNIT);
}

LS_KERNEL float travel_since(const ls_proxy *proxy, ls_vec3 moved, ls_vec3 turned)
{
    return vec3_length(vec3_sub(proxy->moved, moved)) + vec3_length(vec3_sub(proxy->turned, turned)) * proxy->reach;
}

LS_KERNEL void push_proxies(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    ls_proxy *proxy = &work->proxies[at];
    uint64_t pushes[3] = {0, 0, 0}, twists[3] = {0, 0, 0};
    (void)worker;
    for (uint32_t set = 0; set < work->tally_sets; ++set)
        for (uint32_t axis = 0; axis < 3; ++axis) {
            ls_tally *tally = tally_of(work, at, set);
            pushes[axis] += tally->push[axis];
            twists[axis] += tally->twist[axis];
            tally->push[axis] = tally->twist[axis] = 0;
        }
    if (!(pushes[0] | pushes[1] | pushes[2] | twists[0] | twists[1] | twists[2])) return;
    const ls_vec3 push = vector_of_sums(pushes, work->point_mass), twist = vector_of_sums(twists, work->point_mass);
    proxy->touched = 1;
    proxy->push = vec3_add(proxy->push, push);
    proxy->twist = vec3_add(proxy->twist, twist);
    proxy->early_push = vec3_add_scaled(proxy->early_push, push, work->earliness);
    proxy->early_twist = vec3_add_scaled(proxy->early_twist, twist, work->earliness);
    const ls_vec3 moved = proxy->moved, turned = proxy->turned;
    push_proxy(proxy, push, twist);
    if (!props_of(proxy)) return;
    const float unpropped = travel_since(proxy, moved, turned);
    lean_on_props(work, proxy);
    /* Riders leave it free to rock, which firmness cannot say. */
    if (proxy->rider_count) return;
    const float borne =
        float_clamp(1.0f - travel_since(proxy, moved, turned) * float_inverse(unpropped), 0.0f, LS_MAX_BORNE);
    proxy->firmness = vec3_stored(vec3_scale(push, -float_sqrt(borne) * float_inverse(vec3_length(push))));
}

LS_KERNEL float proxy_travel(const ls_proxy *proxy)
{
    return vec3_length(proxy->moved) + vec3_length(proxy->turned) * proxy->reach;
}

LS_KERNEL void place_colliders(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    ls_collider *collider = &work->colliders[at];
    const ls_proxy *proxy = &work->proxies[collider->proxy];
    (void)worker;
    if (work->is_under_way && !collider->proxy) return;
    collider->pose = pose_mul(pose_of(proxy->center, proxy->rotation), collider->in_proxy);
    collider->travel = proxy_travel(proxy);
    const ls_box own = collider->own_bounds;
    const ls_vec3 half = vec3_scale(vec3_sub(own.upper, own.lower), 0.5f);
    const ls_vec3 middle = pose_apply(collider->pose, vec3_add(own.lower, half));
    const ls_mat3 axes = mat3_from_quat(collider->pose.rotation);
    const ls_mat3 sizes = {vec3_abs(axes.x), vec3_abs(axes.y), vec3_abs(axes.z)};
    const ls_box turned = box_widened(box_between(middle, middle), mat3_apply(sizes, half));
    collider->bounds = box_grown(turned, collider->travel + LS_TURNING_ERROR * vec3_sum(half));
}

LS_KERNEL void read_odometer(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    float most = 0.0f;
    (void)at, (void)worker;
    for (uint32_t i = 1; i < work->proxy_count; ++i) most = float_max(proxy_travel(&work->proxies[i]), most);
    *work->odometer += most;
}
