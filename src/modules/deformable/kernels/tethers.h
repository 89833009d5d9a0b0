/* Attachments. A point that is held rigidly by what it cannot move is given no inverse mass, and led. */
#pragma once
#include "modules/deformable/kernels/tally.h"

LS_KERNEL bool tether_leads(const ls_point_work *work, const ls_tether *tether)
{
    return tether->softness == 0.0f && work->proxies[tether->proxy].inverse_mass == 0.0f;
}

/* From the point to its anchor, as they now stand. */
LS_KERNEL ls_vec3 way_to_anchor(const ls_proxy *proxy, ls_vec3 arm, const ls_point *point)
{
    return vec3_add(vec3_add(vec3_sub(proxy->center, point->position), arm),
                    vec3_sub(proxy_motion_at(proxy, arm), point->moved));
}

LS_KERNEL void tie_tethers(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const ls_tether *tether = &work->tethers[at];
    (void)worker;
    work->searches[3 * work->padded + tether->point] = FLT_MAX;
    if (tether_leads(work, tether)) work->points[tether->point].inverse_mass = 0.0f;
}

LS_KERNEL void lead_tethers(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const ls_tether *tether = &work->tethers[at];
    const ls_proxy *proxy = &work->proxies[tether->proxy];
    ls_point *point = &work->points[tether->point];
    (void)worker;
    if (tether_leads(work, tether))
        point->moved =
            no_longer_than(way_to_anchor(proxy, quat_rotate(proxy->rotation, tether->anchor), point), work->max_move);
}

LS_KERNEL void count_tethers(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t proxy = work->tethers[at].proxy;
    if (work->proxies[proxy].inverse_mass > 0.0f) LS_TALLY_ADD(&tally_of(work, proxy, worker)->sharers, 1);
}

LS_KERNEL void solve_tethers(const ls_point_work *work, uint32_t at, uint32_t worker)
{
    const ls_tether *tether = &work->tethers[at];
    const ls_proxy *proxy = &work->proxies[tether->proxy];
    ls_point *point = &work->points[tether->point];
    if (!(point->inverse_mass > 0.0f)) return;
    const ls_vec3 arm = quat_rotate(proxy->rotation, tether->anchor), way = way_to_anchor(proxy, arm, point);
    const float give = proxy->sharers * proxy_most_give(proxy, arm);
    const ls_vec3 change = vec3_scale(way, point->inverse_mass / (point->inverse_mass + give + tether->softness));
    point->moved = vec3_add(point->moved, change);
    if (proxy->inverse_mass > 0.0f)
        tally_reaction(work, tally_of(work, tether->proxy, worker), arm, change, point->inverse_mass);
}
