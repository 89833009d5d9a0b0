/* Long-range attachments (Kim, Chentanez and Mueller, 2012), which carry a load to the pins at once, where edges would
 * take a substep for each. A dynamic body at a leash's end is pulled in return. */
#pragma once
#include "modules/cloth/work.h"
#include "modules/deformable/kernels/batches.h"
#include "modules/deformable/kernels/tethers.h"

/* A pin that jumped to a new anchor would drive the cloth through itself. So it goes as fast as a point leaves a shape,
 * or if that is faster, at this many times the gap in a second. */
#define LS_EASING_RATE 20.0f

LS_KERNEL void ease_pins(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const ls_tether *tether = &work->tethers[at];
    const ls_proxy *proxy = &work->proxies[tether->proxy];
    ls_point *point = &work->points[tether->point];
    (void)worker;
    if (!tether_leads(work, tether)) return;
    const ls_vec3 arm = quat_rotate(proxy->rotation, tether->anchor);
    const ls_vec3 gap = vec3_add(vec3_sub(proxy->center, point->position), arm);
    const float most = float_max(work->max_push, LS_EASING_RATE * vec3_length(gap) * work->substep);
    if (vec3_length(gap) > most)
        point->moved = no_longer_than(vec3_add(proxy_motion_at(proxy, arm), no_longer_than(gap, most)), work->max_move);
}

LS_KERNEL void place_leash_ends(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_tether *tether = &job->work.tethers[at];
    const ls_proxy *proxy = &job->work.proxies[tether->proxy];
    const ls_point *point = &job->work.points[tether->point];
    const ls_vec3 arm = quat_rotate(proxy->rotation, tether->anchor);
    ls_leash_end end = {vec3_add(point->position, point->moved), 0.0f, arm, tether->proxy};
    (void)worker;
    if (proxy->inverse_mass > 0.0f) {
        end.place = vec3_add(vec3_add(proxy->center, arm), proxy_motion_at(proxy, arm));
        end.give = (float)(job->work.count * job->leash_count) * proxy_most_give(proxy, arm);
    }
    job->ends[at] = end;
}

LS_KERNEL void pull_bodies(const ls_cloth_work *job, uint32_t at, const uint32_t *tethers, uint32_t bits, lane3 change,
                           uint32_t worker)
{
    float changes[3][LS_LANES];
    lane_store(changes[0], change.x);
    lane_store(changes[1], change.y);
    lane_store(changes[2], change.z);
    for (; bits; bits &= bits - 1) {
        const uint32_t i = lowest_bit(bits);
        const ls_leash_end *end = &job->ends[tethers[i]];
        tally_reaction(&job->work, tally_of(&job->work, end->proxy, worker), end->arm,
                       vec3_of(changes[0][i], changes[1][i], changes[2][i]), job->work.points[at + i].inverse_mass);
    }
}

LS_KERNEL void pull_leashes(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_leash_batch *leashes = job->leashes + (size_t)(at / LS_CONSTRAINT_BATCH) * job->leash_count;
    lane_point point = read_points(job->work.points + at);
    for (uint32_t i = 0; i < job->leash_count; ++i) {
        const uint32_t *tethers = leashes[i].tethers + at % LS_CONSTRAINT_BATCH;
        const lane most = lane_load(leashes[i].lengths + at % LS_CONSTRAINT_BATCH) * job->slack;
        lane end[8];
        gather_items(job->ends, sizeof(ls_leash_end), tethers, 0, end);
        const lane3 way = lane3_sub(lane3_sub(lane3_at(end), point.position), point.moved);
        const lane square = lane3_dot(way, way);
        const lane_mask taut = mask_and(lane_greater(square, most * most + 1e-20f), lane_positive(point.inverse_mass));
        if (!mask_any(taut)) continue;
        const lane length = lane_sqrt(square);
        const lane excess = (length - most) * point.inverse_mass / (length * (point.inverse_mass + end[3]));
        const lane3 change = lane3_scale(way, excess);
        const lane_mask yields = mask_and(taut, lane_positive(end[3]));
        point.moved = lane3_select(taut, lane3_add(point.moved, change), point.moved);
        if (mask_any(yields)) pull_bodies(job, at, tethers, mask_bits(yields), change, worker);
    }
    write_points(job->work.points + at, &point);
    if (job->burden) write_vectors(&job->leashed[at / LS_CONSTRAINT_BATCH], at % LS_CONSTRAINT_BATCH, point.moved);
}
