/* Each point is a small flat plate, whose drag grows with the square of its speed through the air. */
#pragma once
#include "modules/cloth/work.h"
#include "modules/deformable/kernels/batches.h"

LS_KERNEL void find_cloth_normals(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_span_batch *spans = &job->spans[at / LS_CONSTRAINT_BATCH];
    lane3 ends[4];
    (void)worker;
    LS_UNROLL for (int i = 0; i < 4; ++i) ends[i] =
        gather_points(job->work.points, spans->points[i] + at % LS_CONSTRAINT_BATCH).position;
    const lane3 front = lane3_cross(lane3_sub(ends[1], ends[0]), lane3_sub(ends[3], ends[2]));
    const lane3 normal = lane3_stored(lane3_scale(front, lane_inverse(lane3_length(front))));
    write_vectors(&job->normals[at / LS_CONSTRAINT_BATCH], at % LS_CONSTRAINT_BATCH, normal);
}

/* Implicit, so no wind is too strong for a light cloth. */
LS_KERNEL void blow_cloth(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const lane3 normal = read_vectors(&job->normals[at / LS_CONSTRAINT_BATCH], at % LS_CONSTRAINT_BATCH);
    lane_point point = read_points(job->work.points + at);
    const lane3 air = lane3_sub(lane3_spread(job->wind), point.moved);
    const lane speed = lane_max(lane3_length(air), lane_of(job->least_speed)), square_on = job->drag * speed,
               along = job->skin_drag * speed;
    const lane across_share = square_on / (1.0f + square_on), along_share = along / (1.0f + along);
    const lane3 change =
        lane3_add_scaled(lane3_scale(air, along_share), normal, lane3_dot(air, normal) * (across_share - along_share));
    (void)worker;
    point.moved = lane3_select(lane_positive(point.inverse_mass), lane3_add(point.moved, change), point.moved);
    write_points(job->work.points + at, &point);
}
