/* Bounds a surface's patches and regions until the next search. A lane has a patch, so no sum depends on the width. */
#pragma once
#include "modules/deformable/kernels/batches.h"
#include "modules/deformable/kernels/stencils.h"

/* A pair is kept if it is heading within this many thicknesses. */
#define LS_PAIR_REACH 1.5f

/* A triangle in each lane. */
typedef struct lane_facet {
    lane_point corners[3];
    lane3 lower, upper, normal;
} lane_facet;

LS_KERNEL ls_box box_in(const ls_box_batch *boxes, uint32_t at)
{
    const ls_box box = {vector_in(&boxes->lower, at), vector_in(&boxes->upper, at)};
    return box;
}

LS_KERNEL lane3 lane3_direction(lane3 v)
{
    return lane3_scale(v, lane_inverse(lane3_length(v)));
}

LS_KERNEL lane3 place_at_horizon(const ls_skin_work *job, const lane_point *point)
{
    return lane3_add_scaled(point->position, point->moved, lane_of(job->horizon));
}

/* The triangles from `first` on, `stride` apart. The last stands in for those beyond it. */
LS_KERNEL void read_facets(const ls_skin_work *job, uint32_t first, uint32_t stride, lane_facet *facet)
{
    const ls_skin_triangle *triangles[LS_LANES];
    LS_EACH_LANE (i)
        triangles[i] = &job->skin.triangles[u32_min(first + stride * (uint32_t)i, job->skin.triangle_count - 1)];
    lane3 lower = lane3_spread(vec3_all(FLT_MAX)), upper = lane3_neg(lower);
    LS_UNROLL for (int k = 0; k < 3; ++k)
    {
        const void *rows[LS_LANES];
        LS_EACH_LANE (i) rows[i] = &job->work.points[triangles[i]->corners[k]];
        facet->corners[k] = point_in_rows(rows);
        const lane3 now = facet->corners[k].position, then = place_at_horizon(job, &facet->corners[k]);
        lower = lane3_min(lower, lane3_min(now, then));
        upper = lane3_max(upper, lane3_max(now, then));
    }
    const lane3 margin = lane3_spread(vec3_all(0.5f * LS_PAIR_REACH * job->thickness));
    facet->lower = lane3_sub(lower, margin);
    facet->upper = lane3_add(upper, margin);
    facet->normal = lane3_direction(lane3_cross(lane3_sub(facet->corners[1].position, facet->corners[0].position),
                                                lane3_sub(facet->corners[2].position, facet->corners[0].position)));
}

LS_KERNEL void bound_patches(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    lane3 normals[LS_PATCH_TRIANGLES], sum = lane3_zero();
    lane3 lower = lane3_spread(vec3_all(FLT_MAX)), upper = lane3_neg(lower), slowest = lower, fastest = upper;
    (void)worker;
    for (uint32_t i = 0; i < LS_PATCH_TRIANGLES; ++i) {
        lane_facet facet;
        read_facets(job, at * LS_PATCH_TRIANGLES + i, LS_PATCH_TRIANGLES, &facet);
        lower = lane3_min(lower, facet.lower);
        upper = lane3_max(upper, facet.upper);
        LS_UNROLL for (int k = 0; k < 3; ++k)
        {
            slowest = lane3_min(slowest, facet.corners[k].moved);
            fastest = lane3_max(fastest, facet.corners[k].moved);
        }
        normals[i] = facet.normal;
        sum = lane3_add(sum, facet.normal);
    }
    const lane3 normal = lane3_direction(sum);
    lane flatness = lane_of(1.0f);
    for (uint32_t i = 0; i < LS_PATCH_TRIANGLES; ++i) flatness = lane_min(flatness, lane3_dot(normal, normals[i]));

    ls_region_patches *region = &job->patch_bounds[at / LS_REGION_PATCHES];
    const uint32_t place = at % LS_REGION_PATCHES;
    write_vectors(&region->boxes.lower, place, lower);
    write_vectors(&region->boxes.upper, place, upper);
    write_vectors(&region->motions.lower, place, slowest);
    write_vectors(&region->motions.upper, place, fastest);
    write_vectors(&region->normals, place, normal);
    lane_store(region->flatness + place, flatness);
}

/* It is launched on whole batches of regions, and the spare ones are empty. */
LS_KERNEL void bound_regions(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    ls_box_batch *boxes = &job->region_bounds[at / LS_CONSTRAINT_BATCH];
    const uint32_t place = at % LS_CONSTRAINT_BATCH;
    ls_box box = box_empty();
    (void)worker;
    for (uint32_t i = 0; i < LS_REGION_PATCHES && at < skin_region_count(&job->skin); ++i)
        box = box_joined(box, box_in(&job->patch_bounds[at].boxes, i));
    boxes->lower.x[place] = box.lower.x, boxes->lower.y[place] = box.lower.y, boxes->lower.z[place] = box.lower.z;
    boxes->upper.x[place] = box.upper.x, boxes->upper.y[place] = box.upper.y, boxes->upper.z[place] = box.upper.z;
}
