/* One pass over a body's contacts leaves a part of an uneven load, by which it would sink and creep. So each vertex
 * keeps its *support* from substep to substep, which the points are given beforehand, and a pass finds only what that
 * lacks. */
#pragma once
#include "modules/soft_body/kernels/vertices.h"

LS_KERNEL ls_vec3 *force_on_vertex(const ls_vertex_work *work, uint32_t at)
{
    return &work->blocks[work->slots[at / LS_BLOCK_POINTS]].force[at % LS_BLOCK_POINTS];
}

LS_KERNEL void load_supports(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const ls_vec3 force = *force_on_vertex(work, at);
    (void)worker;
    if (vec3_sum(vec3_abs(force)) > 0.0f)
        work->pushes[at].support = vec3_stored(vec3_scale(force, work->skin.substep * work->skin.substep));
}

LS_KERNEL void store_supports(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const ls_vec3 support = work->pushes[at].support;
    (void)worker;
    *force_on_vertex(work, at) =
        vec3_sum(vec3_abs(support)) > 0.0f
            ? vec3_stored_within(vec3_scale(support, 1.0f / (work->skin.substep * work->skin.substep)), LS_MAX_FORCE)
            : vec3_all(0.0f);
}

/* Takes each vertex's own support back, so that its contacts are solved for the whole of it. */
LS_KERNEL void release_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (!pushed_vertices(work, at)) return;
    lane_point vertex = read_points(work->skin.points + at);
    lane row[8];
    read_pushes(work, at, row);
    vertex.moved = lane3_add_scaled(vertex.moved, lane3_at(row), -vertex.inverse_mass);
    write_points(work->skin.points + at, &vertex);
}

/* A support only stops a vertex. If it also kept what closes a gap or undoes an overlap, it would overshoot. */
LS_KERNEL void solve_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const lane_mask is_weighed = lane_positive(lane_load(work->wants + at));
    if (!mask_any(is_weighed)) return;
    const uint32_t most = most_in_lanes(work->skin.contact_counts + at);
    lane_point vertex = read_points(work->skin.points + at);
    lane row[8];
    read_pushes(work, at, row);
    const lane3 before = lane3_sub(vertex.moved, lane3_at(row + 4));
    lane3 given = lane3_zero(), support = lane3_zero();
    for (uint32_t index = 0; index < most; ++index) {
        lane_touch touch;
        lane_answer answer;
        read_touch(&work->skin, at, index, vertex.position, &touch);
        touch.exists = mask_and(touch.exists, is_weighed);
        if (!answer_touch(&work->skin, &touch, &vertex, &answer)) continue;
        const lane closing = lane_max(lane3_dot(touch.normal, lane3_sub(touch.carried, vertex.moved)), lane_of(0.0f));
        const lane3 stopping = lane3_add_scaled(answer.change, touch.normal, answer.share * closing - answer.push);
        support = lane3_select(answer.pushes, lane3_add(support, stopping), support);
        given = lane3_select(answer.pushes, lane3_add(given, answer.change), given);
        vertex.moved = lane3_select(answer.pushes, lane3_add(vertex.moved, answer.change), vertex.moved);
        if (!work->is_trial && work->skin.proxy_count > 1)
            tally_reactions(&work->skin, at, &touch, mask_bits(answer.pushes), answer.change, worker);
    }
    const lane mass = lane_inverse(vertex.inverse_mass);
    void *rows[LS_LANES];
    twist_put(row, twist_of(lane3_stored(lane3_scale(support, mass)),
                            lane3_stored(lane3_scale(lane3_add(before, work->is_trial ? support : given), mass))));
    LS_EACH_LANE (i) rows[i] = work->pushes + at + i;
    lane_scatter(rows, 0, row);
}

/* Before the first substep. */
LS_KERNEL void lift_bearers(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const ls_vertex_link *link = work->links + work->link_starts[at], *end = work->links + work->link_starts[at + 1];
    const uint32_t point = work->bearers[at];
    ls_four lift = four_scale(four_at(&work->pushes[link->vertex].support), link->weight);
    (void)worker;
    while (++link < end) lift = four_add_scaled(lift, &work->pushes[link->vertex].support, link->weight);
    work->lifts[point] = four_vector(four_scale(lift, work->points[point].inverse_mass));
}

LS_KERNEL void move_bearers(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t number = work->bearers[at];
    ls_point *point = &work->points[number];
    ls_four push = {0}, lift = {0};
    (void)worker;
    if (!work->loads[number]) return;
    work->loads[number] = 0;
    for (const ls_vertex_link *link = work->links + work->link_starts[at];
         link < work->links + work->link_starts[at + 1]; ++link) {
        if (!(work->wants[link->vertex] > 0.0f)) continue;
        push = four_add_scaled(push, &work->pushes[link->vertex].change, link->weight);
        lift = four_add_scaled(lift, &work->pushes[link->vertex].support, link->weight);
    }
    point->moved = vec3_add(point->moved, four_vector(four_scale(push, point->inverse_mass)));
    work->lifts[number] = four_vector(four_scale(lift, point->inverse_mass));
}
