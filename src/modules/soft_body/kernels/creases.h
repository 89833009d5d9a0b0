/* A crush can leave a part folded back through itself, and every cell there content with the rotation nearest its own
 * shape. So once a body is stuck, of two neighbours that face apart, the one that is less like the whole body takes
 * the other's rotation for a step. That turns it right side out, and the fold rolls to the end of the part. */
#pragma once
#include "modules/deformable/kernels/tally.h"
#include "modules/soft_body/kernels/strain.h"

/* The cosine of half the angle beyond which neighbours face apart. */
#define LS_CREASE_COSINE 0.8f

LS_KERNEL ls_quat rotation_of_cell(const ls_cell_work *work, uint32_t cell)
{
    const size_t stride = LS_CONSTRAINT_BATCH;
    const float *row = rows_of_cell(work, cell) + LS_ROW_ROTATION * stride;
    return quat_of(vec3_of(row[0], row[stride], row[2 * stride]), row[3 * stride]);
}

LS_KERNEL void sum_rotations(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const ls_mat3 axes = mat3_from_quat(rotation_of_cell(work, at));
    /* Later cells count for more, or the two halves of a bar would tie. */
    const float weight = work->fills[at] * (1.0f + (float)at / (float)work->cell_count);
    uint64_t *sums = work->tallies[worker].axes;
    tally_vector(sums, vec3_scale(axes.x, weight));
    tally_vector(sums + 3, vec3_scale(axes.y, weight));
    tally_vector(sums + 6, vec3_scale(axes.z, weight));
}

LS_KERNEL ls_vec3 summed_axis(const ls_cell_work *work, size_t axis)
{
    uint64_t sums[3] = {0, 0, 0};
    for (uint32_t set = 0; set < work->tally_sets; ++set)
        for (size_t i = 0; i < 3; ++i) sums[i] += work->tallies[set].axes[3 * axis + i];
    return vec3_of(float_from_fixed((ls_fixed)sums[0]), float_from_fixed((ls_fixed)sums[1]),
                   float_from_fixed((ls_fixed)sums[2]));
}

LS_KERNEL float likeness_to_body(const ls_cell_work *work, ls_quat rotation)
{
    const ls_mat3 axes = mat3_from_quat(rotation);
    return vec3_dot(axes.x, summed_axis(work, 0)) + vec3_dot(axes.y, summed_axis(work, 1)) +
           vec3_dot(axes.z, summed_axis(work, 2));
}

LS_KERNEL void find_creases(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const ls_quat own = rotation_of_cell(work, at);
    ls_quat best = own;
    float freedom = 1.0f;
    (void)worker;
    for (size_t face = 0; at < work->cell_count && face < LS_CELL_FACES; ++face) {
        const ls_quat other = rotation_of_cell(work, work->neighbours[LS_CELL_FACES * (size_t)at + face]);
        if (float_abs(quat_dot(own, other)) < LS_CREASE_COSINE &&
            likeness_to_body(work, other) > likeness_to_body(work, best))
            best = other, freedom = 0.0f;
    }
    const float parts[LS_CREASE_COLUMNS] = {freedom, best.x, best.y, best.z, best.w};
    for (size_t i = 0; i < LS_CREASE_COLUMNS; ++i) work->creases[i * work->padded + at] = parts[i];
}

LS_KERNEL void turn_creases(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    lane_cell cell;
    lane parts[LS_CREASE_COLUMNS];
    (void)worker;
    LS_UNROLL for (size_t i = 0; i < LS_CREASE_COLUMNS; ++i) parts[i] =
        lane_load(work->creases + i * work->padded + at);
    read_cell(work, at, true, &cell);
    start_strain(&cell, lane_quat_at(parts + 1));
}
