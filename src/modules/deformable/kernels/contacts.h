/* Points against the planes that stand for shapes. A body's mass is split among the contacts that push it, which are
 * solved all at once (Tonge, Benevolenski and Voroshilov, 2012), so no body is too light for the points about it. */
#pragma once
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/deformable/kernels/tally.h"

/* Of an overlap from before the substep, the share that one substep undoes. */
#define LS_POINT_RECOVERY 0.5f
/* In radii: how far a point may sink into a body that yields too readily to stop it. */
#define LS_DEEPEST_OVERLAP 0.5f

typedef struct lane_touch {
    lane_mask exists;
    lane3 normal, arm;
    lane3 carried; /* how far the surface moves in this substep */
    lane gap;      /* as the substep began */
    lane friction, pressed, drag;
    uint32_t contacts[LS_LANES], proxies[LS_LANES];
} lane_touch;

LS_KERNEL void predict_points(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    lane_point point = read_points(work->points + at);
    (void)worker;
    point.moved = limit_length(point.moved, work->max_move);
    if (work->is_under_way) point.position = lane3_add(point.position, point.moved);
    const lane3 moved = lane3_scale(lane3_add(point.moved, lane3_spread(work->gain)), lane_of(work->decay));
    point.moved = lane3_select(lane_positive(point.inverse_mass), lane3_stored(moved), lane3_zero());
    write_points(work->points + at, &point);
}

/* Contact `index` of the points from `at` on. */
LS_KERNEL void read_touch(const ls_point_work *work, uint32_t at, uint32_t index, lane3 position, lane_touch *touch)
{
    const uint32_t *counts = work->contact_counts + at;
    lane row[8];
    LS_EACH_LANE (i)
        touch->contacts[i] =
            index < counts[i] ? index * work->padded + at + (uint32_t)i : LS_POINT_CONTACTS * work->padded;
    gather_items(work->contacts, sizeof(ls_point_contact), touch->contacts, 0, row);
    touch->exists = lanes_with_more_than(counts, index);
    touch->normal = lane3_at(row);
    touch->arm = position;
    touch->carried = lane3_zero();
    touch->friction = row[4];
    touch->pressed = row[5];
    touch->drag = row[7];
    LS_EACH_LANE (i) touch->proxies[i] = work->contacts[touch->contacts[i]].proxy;
    if (work->proxy_count > 1 && most_in_lanes(touch->proxies)) {
        lane pose[8], motion[8];
        gather_items(work->proxies, sizeof(ls_proxy), touch->proxies, offsetof(ls_proxy, rotation), pose);
        gather_items(work->proxies, sizeof(ls_proxy), touch->proxies, offsetof(ls_proxy, moved), motion);
        touch->normal = lane_quat_rotate(lane_quat_at(pose), touch->normal);
        touch->arm = lane3_sub(position, lane3_at(pose + 4));
        touch->carried = velocity_at(twist_at(motion), touch->arm);
    }
    touch->gap = lane3_dot(touch->normal, touch->arm) - row[3];
}

/* How far into the surface this substep's own motion goes. */
LS_KERNEL lane new_overlap(const lane_touch *touch, lane3 moved)
{
    return lane3_dot(touch->normal, lane3_sub(touch->carried, moved)) - lane_max(touch->gap, lane_of(0.0f));
}

LS_KERNEL lane recovery_of(const lane_touch *touch)
{
    return LS_POINT_RECOVERY * lane_max(-touch->gap, lane_of(0.0f));
}

LS_KERNEL void count_sharers(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t most = most_in_lanes(work->contact_counts + at);
    if (!most) return;
    const lane_point point = read_points(work->points + at);
    for (uint32_t index = 0; index < most; ++index) {
        lane_touch touch;
        read_touch(work, at, index, point.position, &touch);
        const lane wanted =
            lane_max(new_overlap(&touch, point.moved) + recovery_of(&touch) + work->contact_reach, touch.pressed);
        for (uint32_t bits = mask_bits(mask_and(touch.exists, lane_positive(wanted))); bits; bits &= bits - 1) {
            const uint32_t proxy = touch.proxies[lowest_bit(bits)];
            if (work->proxies[proxy].inverse_mass > 0.0f) LS_TALLY_ADD(&tally_of(work, proxy, worker)->sharers, 1);
        }
    }
}

/* The inverse mass, along a unit direction, of the part of the body that is this contact's. */
LS_KERNEL lane give_along(const ls_point_work *work, const lane_touch *touch, lane3 direction)
{
    if (!most_in_lanes(touch->proxies)) return lane_of(0.0f);
    lane pose[8], row[8], firmness[8];
    gather_items(work->proxies, sizeof(ls_proxy), touch->proxies, offsetof(ls_proxy, rotation), pose);
    gather_items(work->proxies, sizeof(ls_proxy), touch->proxies, offsetof(ls_proxy, inverse_inertia), row);
    gather_items(work->proxies, sizeof(ls_proxy), touch->proxies, offsetof(ls_proxy, firmness), firmness);
    const lane borne = lane_max(lane3_dot(direction, lane3_at(firmness)), lane_of(0.0f));
    const lane_sym3 inertia = {row[0], row[1], row[2], row[3], row[4], row[5]};
    const lane3 lever = lane3_cross(touch->arm, direction);
    const lane give = (1.0f - borne * borne) * row[6] * (pose[7] + lane3_dot(lever, lane_sym3_apply(inertia, lever)));
    return lane_select(lane_positive(pose[7]), give, lane_of(0.0f));
}

/* The point's share of a correction that way. */
LS_KERNEL lane share_along(const ls_point_work *work, const lane_touch *touch, lane inverse_mass, lane3 direction,
                           float caution)
{
    if (!most_in_lanes(touch->proxies)) return lane_of(1.0f);
    const lane give = caution * give_along(work, touch, direction);
    return lane_select(lane_positive(give), inverse_mass / (inverse_mass + give), lane_of(1.0f));
}

LS_KERNEL void tally_reactions(const ls_point_work *work, uint32_t at, const lane_touch *touch, uint32_t bits,
                               lane3 change, uint32_t worker)
{
    float changes[3][LS_LANES];
    lane_store(changes[0], change.x);
    lane_store(changes[1], change.y);
    lane_store(changes[2], change.z);
    for (; bits; bits &= bits - 1) {
        const uint32_t i = lowest_bit(bits);
        const ls_proxy *proxy = &work->proxies[touch->proxies[i]];
        const ls_point *point = &work->points[at + i];
        work->contacts[touch->contacts[i]].pressed = 0.0f;
        if (proxy->inverse_mass > 0.0f)
            tally_reaction(work, tally_of(work, touch->proxies[i], worker), vec3_sub(point->position, proxy->center),
                           vec3_of(changes[0][i], changes[1][i], changes[2][i]), point->inverse_mass);
    }
}

/* A light body takes some substeps to bring many points to its speed. Meanwhile they are set back, with no change of
 * momentum, so that none goes through a thin wall. */
LS_KERNEL void set_back(const ls_point_work *work, const lane_touch *touch, lane_mask yields, lane_point *point)
{
    const lane gap = touch->gap + lane3_dot(touch->normal, lane3_sub(point->moved, touch->carried));
    const lane excess = lane_min(touch->gap, lane_of(-LS_DEEPEST_OVERLAP * work->radius)) - gap;
    point->position = lane3_select(
        mask_and(yields, lane_positive(excess)),
        lane3_add_scaled(point->position, touch->normal, lane_min(excess, lane_of(work->max_move))), point->position);
}

typedef struct lane_answer {
    lane_mask pushes;
    lane share, push;
    lane3 change; /* of the point's motion: the push, and friction */
} lane_answer;

/* False if it pushes in no lane. */
LS_KERNEL bool answer_touch(const ls_point_work *work, const lane_touch *touch, const lane_point *point,
                            lane_answer *answer)
{
    const lane overlap = new_overlap(touch, point->moved), recovery = recovery_of(touch);
    const lane_mask pushes = mask_and(touch->exists, lane_positive(lane_max(overlap + recovery, touch->pressed)));
    if (!mask_any(pushes)) return false;
    const lane share = share_along(work, touch, point->inverse_mass, touch->normal, 1.0f);
    const lane most_push = lane_max(work->insistence * share * overlap, lane_of(work->max_push));
    const lane push = lane_max(share * overlap + lane_min(share * recovery, most_push), touch->pressed);

    const lane3 relative = lane3_sub(point->moved, touch->carried);
    const lane3 slip = lane3_add_scaled(relative, touch->normal, -lane3_dot(relative, touch->normal));
    const lane length = lane3_length(slip);
    const lane3 along = lane3_scale(slip, lane_inverse(length));
    /* Friction and the push may turn the body the same way, and neither knows of the other. */
    const lane held = lane_min(length * share_along(work, touch, point->inverse_mass, along, 2.0f),
                               touch->friction * push + touch->drag * length);
    const lane_answer whole = {pushes, share, push, lane3_add_scaled(lane3_scale(touch->normal, push), along, -held)};
    *answer = whole;
    return true;
}

/* The last contact has the last word, and those with what is still come last. */
LS_KERNEL void solve_point_contacts(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t most = most_in_lanes(work->contact_counts + at);
    if (!most) return;
    lane_point point = read_points(work->points + at);
    for (uint32_t index = 0; index < most; ++index) {
        lane_touch touch;
        lane_answer answer;
        read_touch(work, at, index, point.position, &touch);
        if (!answer_touch(work, &touch, &point, &answer)) continue;
        point.moved = lane3_select(answer.pushes, lane3_add(point.moved, answer.change), point.moved);
        set_back(work, &touch, mask_and(answer.pushes, lane_less(answer.share, lane_of(1.0f))), &point);
        tally_reactions(work, at, &touch, mask_bits(answer.pushes), answer.change, worker);
    }
    write_points(work->points + at, &point);
}
