/* A point that a body presses past its leash gives back only what its own mass can, which is far too little to bear a
 * heavy body. So the whole cloth is made heavier until its leashes hold. That changes nothing in how it moves by
 * itself, and the pins take what momentum it gains. Its burden is a power of two, so that masses are scaled exactly. */
#pragma once
#include "modules/cloth/kernels/leashes.h"
#include "modules/deformable/kernels/proxies.h"
#include "modules/deformable/kernels/stencils.h"

/* The burden grows while bodies press points past their leashes by this share of the length. */
#define LS_TAUT_STRAIN 3e-4f
/* It is kept while they do so by this share of that. */
#define LS_STILL_TAUT 0.2f

/* How a point stands to its taut leashes. */
typedef struct ls_overrun {
    ls_vec3 push, pull; /* that shapes gave it; and the mean direction of those leashes */
    float depth, share; /* the most that it is past one, in metres and in what is tolerated */
} ls_overrun;

/* Whether the body cannot slip past it. If it is only dragged by friction or snagged on an edge, as a curtain is, a
 * heavier cloth would slip no sooner, and would stop the body. */
LS_KERNEL bool is_trapped(const ls_cloth_work *job, uint32_t point, const ls_overrun *overrun)
{
    const ls_point_work *work = &job->work;
    ls_vec3 normal = vec3_scale(overrun->push, float_inverse(vec3_length(overrun->push)));
    if (work->searches[3 * work->padded + point] == FLT_MAX) return true; /* it is attached */
    if (work->contact_counts[point])
        normal = quat_rotate(work->proxies[work->contacts[point].proxy].rotation, work->contacts[point].normal);
    if (job->hangs_from_rail || vec3_length(vec3_cross(normal, overrun->pull)) > 0.5f) return false;
    return vec3_length(overrun->pull) < 0.7f || overrun->depth > job->deepest_snag;
}

/* Contacts with dynamic bodies come first. */
LS_KERNEL void tally_overrun(const ls_cloth_work *job, uint32_t point, const ls_overrun *overrun)
{
    const ls_point_work *work = &job->work;
    if (work->contact_counts[point] && work->proxies[work->contacts[point].proxy].inverse_mass == 0.0f) return;
    add_to_shared(work, &job->burden->taut, 1);
    if (!is_trapped(job, point, overrun)) return;
    add_to_shared(work, &job->burden->overruns, (uint64_t)fixed_from_float(overrun->share));
    add_to_shared(work, &job->burden->squares, (uint64_t)fixed_from_float(overrun->share * overrun->share));
}

/* After the points have met shapes and their attachments. */
LS_KERNEL void measure_overruns(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_leash_batch *leashes = job->leashes + (size_t)(at / LS_CONSTRAINT_BATCH) * job->leash_count;
    const lane_point point = read_points(job->work.points + at);
    const lane3 push =
        lane3_sub(point.moved, read_vectors(&job->leashed[at / LS_CONSTRAINT_BATCH], at % LS_CONSTRAINT_BATCH));
    (void)worker;
    if (!mask_any(lane_positive(lane3_dot(push, push)))) return;
    /* The cloth's own weight makes it overrun by about its fall in a substep. */
    const float unburdened = 4.0f * vec3_length(job->work.gain) + LS_TINY;
    lane depth = lane_of(0.0f), share = depth, count = depth;
    lane3 pull = lane3_zero();
    for (uint32_t i = 0; i < job->leash_count; ++i) {
        const lane most = lane_load(leashes[i].lengths + at % LS_CONSTRAINT_BATCH) * job->slack;
        lane end[8];
        gather_items(job->ends, sizeof(ls_leash_end), leashes[i].tethers + at % LS_CONSTRAINT_BATCH, 0, end);
        const lane3 way = lane3_add(lane3_sub(point.position, lane3_at(end)), point.moved);
        const lane length = lane3_length(way), inverse = lane_inverse(length);
        const lane taut = lane_select(mask_and(lane_greater(length, most), mask_not(lane_positive(end[3]))),
                                      lane_of(1.0f), lane_of(0.0f));
        const lane beyond = taut * lane_min(length - most, lane3_dot(push, way) * inverse);
        depth = lane_max(beyond, depth);
        share = lane_max(beyond / (LS_TAUT_STRAIN * most + unburdened), share);
        count += taut;
        pull = lane3_add_scaled(pull, way, taut * inverse);
    }
    ls_vector_batch pushes, pulls;
    ls_batch_column depths, shares;
    write_vectors(&pushes, 0, push);
    write_vectors(&pulls, 0, lane3_scale(pull, lane_inverse(count)));
    lane_store(depths, depth);
    lane_store(shares, lane_min(share, lane_of(1e3f)));
    for (uint32_t bits = mask_bits(lane_greater(share, lane_of(LS_STILL_TAUT))); bits; bits &= bits - 1) {
        const uint32_t i = lowest_bit(bits);
        const ls_overrun overrun = {vector_in(&pushes, i), vector_in(&pulls, i), depths[i], shares[i]};
        tally_overrun(job, at + i, &overrun);
    }
}

LS_KERNEL void start_burden(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_burden burden = {0, 0, 0, job->first_burden, job->first_burden, vec3_all(0.0f), 0};
    (void)at, (void)worker;
    *job->burden = burden;
}

/* What the cloth had stretched by before its burden rose now springs back as hard as if a heavy cloth had stretched so.
 * That may move a body, but must not throw it: the pins take back what this substep gave it beyond a small speed. */
LS_KERNEL void curb_body(const ls_cloth_work *job, ls_proxy *proxy, ls_given *given)
{
    const ls_point_work *work = &job->work;
    const ls_proxy *bearer = &work->proxies[work->tethers[job->first_pin].proxy];
    const ls_vec3 push = vec3_sub(proxy->push, given->push), twist = vec3_sub(proxy->twist, given->twist);
    const ls_vec3 gained = vec3_mul(push, proxy->mobility);
    const ls_vec3 relative = vec3_sub(proxy->moved, proxy_motion_at(bearer, vec3_sub(proxy->center, bearer->center)));
    const float inverse = float_inverse(vec3_length(gained));
    const float share = float_min((vec3_dot(relative, gained) * inverse - 0.5f * work->max_push) * inverse, 1.0f);
    if (share > 0.0f && job->burden->value > 1.0f) {
        const float earliness = work->earliness - job->substep_share;
        proxy->center = vec3_add_scaled(proxy->center, gained, share);
        *work->odometer += share * vec3_length(gained);
        push_proxy(proxy, vec3_scale(push, -share), vec3_scale(twist, -share));
        proxy->push = vec3_add_scaled(proxy->push, push, -share);
        proxy->twist = vec3_add_scaled(proxy->twist, twist, -share);
        proxy->early_push = vec3_add_scaled(proxy->early_push, push, -share * earliness);
        proxy->early_twist = vec3_add_scaled(proxy->early_twist, twist, -share * earliness);
    }
    given->push = proxy->push;
    given->twist = proxy->twist;
}

LS_KERNEL void raise_burden(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    enum { MOST_RISE = 16 };
    const ls_tether *pin = &job->work.tethers[job->first_pin];
    const ls_proxy *proxy = &job->work.proxies[pin->proxy];
    ls_burden *burden = job->burden;
    const float overrun =
        float_from_fixed((ls_fixed)burden->squares) * float_inverse(float_from_fixed((ls_fixed)burden->overruns));
    (void)at, (void)worker;
    for (uint32_t i = 1; i < job->work.proxy_count; ++i) curb_body(job, &job->work.proxies[i], &job->given[i]);
    burden->rise = 1.0f;
    while (burden->rise < float_min(overrun, MOST_RISE) && 2.0f * burden->rise * burden->value <= job->most_burden)
        burden->rise *= 2.0f;
    burden->value *= burden->rise;
    burden->carried = proxy_motion_at(proxy, quat_rotate(proxy->rotation, pin->anchor));
    burden->has_risen = 1;
    burden->overruns = burden->squares = 0;
}

/* The mass that is added moves with the pins, or it would bring energy. An item is a batch of points. */
LS_KERNEL void burden_points(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const float rise = job->burden->rise, lost = job->burden->has_risen ? 1.0f - 1.0f / rise : 0.0f;
    (void)worker;
    if (rise == 1.0f) return;
    for (uint32_t i = 0; i < LS_CONSTRAINT_BATCH; ++i) {
        ls_point *point = &job->work.points[at * LS_CONSTRAINT_BATCH + i];
        if (point->inverse_mass == 0.0f) continue;
        const ls_vec3 change = vec3_scale(vec3_sub(point->moved, job->burden->carried), lost);
        point->inverse_mass /= rise;
        point->position = vec3_add(point->position, change);
        point->moved = vec3_sub(point->moved, change);
    }
}
