/* Each point is a small flat plate, whose drag grows with the square of its speed through the air. */
#pragma once
#include "modules/cloth/work.h"
#include "modules/deformable/kernels/point_lanes.h"

/* The triangles need not be wound alike. */
LS_KERNEL void find_cloth_normals(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const ls_point *points = job->work.points;
    const uint32_t first = job->fan_starts[u32_min(at, job->work.count)];
    const uint32_t end = job->fan_starts[u32_min(at + 1, job->work.count)];
    ls_vec3 sum = vec3_all(0.0f);
    (void)worker;
    for (uint32_t i = first; i < end; i += 2) {
        const ls_vec3 front = vec3_cross(vec3_sub(points[job->fans[i]].position, points[at].position),
                                         vec3_sub(points[job->fans[i + 1]].position, points[at].position));
        sum = vec3_dot(sum, front) < 0.0f ? vec3_sub(sum, front) : vec3_add(sum, front);
    }
    const ls_vec3 normal = vec3_stored(vec3_scale(sum, float_inverse(vec3_length(sum))));
    job->normals[at] = normal.x;
    job->normals[job->work.padded + at] = normal.y;
    job->normals[2 * job->work.padded + at] = normal.z;
}

/* Implicit, so no wind is too strong for a light cloth. */
LS_KERNEL void blow_cloth(const ls_cloth_work *job, uint32_t at, uint32_t worker)
{
    const float *x = job->normals + at, *y = x + job->work.padded, *z = y + job->work.padded;
    const lane3 normal = lane3_of(lane_load(x), lane_load(y), lane_load(z));
    lane_point point = read_points(job->work.points + at);
    const lane3 air = lane3_sub(lane3_spread(job->wind), point.moved);
    const lane speed = lane3_length(air), square_on = job->drag * speed, along = job->skin_drag * speed;
    const lane across_share = square_on / (1.0f + square_on), along_share = along / (1.0f + along);
    const lane3 change =
        lane3_add_scaled(lane3_scale(air, along_share), normal, lane3_dot(air, normal) * (across_share - along_share));
    (void)worker;
    point.moved = lane3_select(lane_positive(point.inverse_mass), lane3_add(point.moved, change), point.moved);
    write_points(job->work.points + at, &point);
}
