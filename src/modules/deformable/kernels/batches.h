/* Vectors that are kept in columns, for the lanes. `at` is a place within the batch. */
#pragma once
#include "core/geometry/skin.h"
#include "modules/deformable/kernels/point_lanes.h"

LS_KERNEL lane3 read_vectors(const ls_vector_batch *batch, uint32_t at)
{
    return lane3_of(lane_load(batch->x + at), lane_load(batch->y + at), lane_load(batch->z + at));
}

LS_KERNEL void write_vectors(ls_vector_batch *batch, uint32_t at, lane3 v)
{
    lane_store(batch->x + at, v.x);
    lane_store(batch->y + at, v.y);
    lane_store(batch->z + at, v.z);
}

LS_KERNEL ls_vec3 vector_in(const ls_vector_batch *batch, uint32_t at)
{
    return vec3_of(batch->x[at], batch->y[at], batch->z[at]);
}
