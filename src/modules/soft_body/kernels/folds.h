/* Self-collision. Now and then each vertex finds the nearest triangle that it could have come to from elsewhere, and in
 * each substep it is kept in front of that. Masses are split as in vertices.h. */
#pragma once
#include "modules/deformable/kernels/grid.h"
#include "modules/deformable/kernels/stencils.h"
#include "modules/soft_body/kernels/vertices.h"

/* In cells. At rest, what is nearer than the first is a neighbour. A vertex is brought back from as deep as the second.
 */
#define LS_FOLD_NEIGHBOURHOOD 2.5f
#define LS_FOLD_DEPTH 0.4f

LS_KERNEL ls_vec3 middle_of_three(const ls_vec3 corners[3])
{
    return vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
}

LS_KERNEL ls_vec3 front_of_three(const ls_vec3 corners[3])
{
    const ls_vec3 area = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    return vec3_scale(area, float_inverse(vec3_length(area)));
}

LS_KERNEL void place_facets(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t *vertices = work->triangles + 3 * (size_t)at;
    ls_vec3 corners[3], rest[3];
    float square = 0.0f;
    (void)worker;
    for (uint32_t i = 0; i < 3; ++i) {
        corners[i] = work->vertices[vertices[i]].position;
        rest[i] = work->rest_vertices[vertices[i]];
    }
    const ls_vec3 middle = middle_of_three(corners);
    for (uint32_t i = 0; i < 3; ++i)
        square = float_max(square, vec3_dot(vec3_sub(corners[i], middle), vec3_sub(corners[i], middle)));
    const ls_facet facet = {middle, float_sqrt(square), middle_of_three(rest), front_of_three(rest)};
    work->facets[at] = facet;
    work->grid.cells[at] = grid_cell(&work->grid, middle);
}

/* What is crushed or inside out must be free to pass back through the surface. */
LS_KERNEL_ROUTINE bool vertex_is_crushed(const ls_fold_work *work, uint32_t vertex)
{
    const uint32_t *at = work->embeddings[vertex].points;
    const ls_point *now = work->points;
    const ls_vec3 *rest = work->rest_points;
    return !(tetrahedron_size(now[at[0]].position, now[at[1]].position, now[at[2]].position, now[at[3]].position) /
                 tetrahedron_size(rest[at[0]], rest[at[1]], rest[at[2]], rest[at[3]]) >
             0.4f);
}

/* Takes the triangle if it is nearer than `*best`. */
LS_KERNEL_ROUTINE void offer_fold(const ls_fold_work *work, uint32_t at, uint32_t triangle, float thickness,
                                  float *best)
{
    const uint32_t *vertices = work->triangles + 3 * (size_t)triangle;
    ls_vec3 corners[3];
    for (uint32_t i = 0; i < 3; ++i)
        corners[i] = vec3_sub(work->vertices[vertices[i]].position, work->vertices[at].position);
    const ls_vec3 weights = nearest_weights(corners[0], corners[1], corners[2]),
                  nearest = weighted_place(corners, weights);
    const float distance = vec3_length(nearest);
    if (!(distance < *best) || vertex_is_crushed(work, vertices[0])) return;
    ls_vec3 normal = front_of_three(corners);
    const bool is_over = vec3_lowest(weights) > 0.0f;
    const float height = -vec3_dot(normal, corners[0]);
    if (height <= 0.0f && (-height < 0.95f * distance || distance > LS_FOLD_DEPTH * work->cell_size)) return;
    if (height > 0.0f && !is_over && distance > 0.01f * thickness) normal = vec3_scale(nearest, -1.0f / distance);
    const ls_fold fold = {{weights.x, weights.y, weights.z}, thickness, normal, 0.0f, vec3_all(0.0f)};
    work->folds[at] = fold;
    for (uint32_t i = 0; i < 3; ++i) work->corners[3 * at + i] = vertices[i];
    *best = distance;
}

LS_KERNEL void find_folds(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    const ls_vec3 position = work->vertices[at].position, rest = work->rest_vertices[at];
    const uint32_t cell = grid_cell(&work->grid, position);
    float best = work->reach;
    (void)worker;
    for (uint32_t i = 0; i < 3; ++i) work->corners[3 * at + i] = work->vertex_count;
    work->folds[at].want = 0.0f;
    if (vertex_is_crushed(work, at)) return;
    for (uint32_t row = 0; row < LS_GRID_ROWS; ++row)
        for (ls_grid_span span = grid_row(&work->grid, cell, row); span.first < span.end; ++span.first) {
            const uint32_t triangle = work->grid.order[span.first];
            const ls_facet *facet = &work->facets[triangle];
            const ls_vec3 way = vec3_sub(position, facet->middle);
            const float most = float_min(facet->radius, work->widest) + work->reach;
            if (vec3_dot(way, way) > most * most) continue;
            const ls_vec3 apart = vec3_sub(rest, facet->rest_middle);
            const float square = vec3_dot(apart, apart), height = vec3_dot(apart, facet->rest_normal);
            const float near = LS_FOLD_NEIGHBOURHOOD * work->cell_size + work->widest;
            if (square > near * near)
                offer_fold(work, at, triangle, work->thickness, &best);
            else if (height > 0.0f && 4.0f * height * height > square)
                offer_fold(work, at, triangle, float_min(work->thickness, 0.5f * height), &best);
        }
}

/* Of the vertex from its place on the triangle. */
LS_KERNEL void measure_fold(const ls_fold_work *work, uint32_t at, ls_vec3 *position, ls_vec3 *moved)
{
    const ls_point *vertex = &work->vertices[at];
    *position = *moved = vec3_all(0.0f);
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_point *corner = &work->vertices[work->corners[3 * at + i]];
        *position =
            vec3_add_scaled(*position, vec3_sub(vertex->position, corner->position), work->folds[at].weights[i]);
        *moved = vec3_add_scaled(*moved, vec3_sub(vertex->moved, corner->moved), work->folds[at].weights[i]);
    }
}

LS_KERNEL void press_folds(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    ls_fold *fold = &work->folds[at];
    ls_vec3 position, moved;
    (void)worker;
    if (work->corners[3 * (size_t)at] == work->vertex_count) return;
    measure_fold(work, at, &position, &moved);
    const float gap = vec3_dot(fold->normal, position) - fold->thickness;
    const float want =
        (gap > 0.0f ? -gap : float_min(-LS_POINT_RECOVERY * gap, work->max_push)) - vec3_dot(fold->normal, moved);
    fold->want = want > LS_LEAST_WANT ? want : 0.0f;
    fold->push = vec3_all(0.0f);
}

LS_KERNEL void load_folds(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    float want = work->folds[at].want;
    (void)worker;
    for (uint32_t i = work->starts[at]; i < work->starts[at + 1]; ++i)
        want += work->folds[work->order[i] / 3].want * work->folds[work->order[i] / 3].weights[work->order[i] % 3];
    work->wants[at] += want;
}

LS_KERNEL void solve_folds(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    ls_fold *fold = &work->folds[at];
    ls_vec3 position, moved;
    (void)worker;
    if (fold->want == 0.0f) return;
    float give = work->vertices[at].inverse_mass * work->wants[at];
    for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t corner = work->corners[3 * at + i];
        give += fold->weights[i] * work->vertices[corner].inverse_mass * work->wants[corner];
    }
    measure_fold(work, at, &position, &moved);
    const ls_vec3 held = no_longer_than(vec3_across(moved, fold->normal), work->friction * fold->want);
    fold->push = vec3_scale(vec3_sub(vec3_scale(fold->normal, fold->want), held), fold->want * float_inverse(give));
}

LS_KERNEL void part_folds(const ls_fold_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (!(work->wants[at] > 0.0f)) return;
    ls_vec3 push = work->folds[at].want > 0.0f ? work->folds[at].push : vec3_all(0.0f);
    for (uint32_t i = work->starts[at]; i < work->starts[at + 1]; ++i) {
        const ls_fold *fold = &work->folds[work->order[i] / 3];
        push = vec3_add_scaled(push, fold->push, -fold->weights[work->order[i] % 3]);
    }
    work->vertices[at].moved = vec3_add_scaled(work->vertices[at].moved, push, work->vertices[at].inverse_mass);
}
