/* Finds the patches and triangles of a surface that may meet. Neighbouring patches whose triangles all face much the
 * same way cannot (Volino and Magnenat-Thalmann, 1994), so a smooth surface costs little more than its bounds. */
#pragma once
#include "modules/deformable/kernels/skin_candidates.h"

/* The cosine of the angle within which patches or triangles face alike. */
#define LS_ALIKE 0.7f
/* Near triangles that face alike are not folded together while they keep this share of their distance at rest. */
#define LS_UNFOLDED_SHARE 0.9f

LS_KERNEL uint32_t boxes_met_in(const ls_box *box, const ls_box_batch *boxes)
{
    uint32_t bits = 0;
    for (uint32_t at = 0; at < LS_CONSTRAINT_BATCH; at += LS_LANES)
        bits |= boxes_met(box, read_vectors(&boxes->lower, at), read_vectors(&boxes->upper, at)) << at;
    return bits;
}

/* Of a batch of items that begins at `base`, those from `first` to just before `end`. */
LS_KERNEL uint32_t bits_between(uint32_t base, uint32_t first, uint32_t end)
{
    const uint32_t low = u32_min(u32_max(first, base) - base, LS_CONSTRAINT_BATCH);
    const uint32_t high = u32_min(u32_max(end, base) - base, LS_CONSTRAINT_BATCH);
    return ~0U << low & ~(~0U << high);
}

LS_KERNEL const ls_region_patches *region_of(const ls_skin_work *job, uint32_t patch)
{
    return &job->patch_bounds[patch / LS_REGION_PATCHES];
}

LS_KERNEL ls_box patch_box(const ls_skin_work *job, uint32_t patch)
{
    return box_in(&region_of(job, patch)->boxes, patch % LS_REGION_PATCHES);
}

/* Three times as far from the origin as they are, like the centres at rest. */
LS_KERNEL void find_centers(const ls_skin_work *job, const lane_facet *facet, lane3 centers[2])
{
    const lane_point *corners = facet->corners;
    centers[0] = lane3_add(lane3_add(corners[0].position, corners[1].position), corners[2].position);
    centers[1] = lane3_add_scaled(
        centers[0], lane3_add(lane3_add(corners[0].moved, corners[1].moved), corners[2].moved), lane_of(job->horizon));
}

LS_KERNEL uint32_t unfolded_from(const ls_skin_work *job, const ls_seeker *seeker, uint32_t index, lane3 normal,
                                 const lane3 centers[2], lane3 rest)
{
    const lane3 at_rest = lane3_sub(rest, lane3_spread(vector_in(&job->skin.patches[seeker->patch].centers, index)));
    const lane3 now = lane3_sub(centers[0], lane3_spread(vector_in(&seeker->centers[0], index)));
    const lane3 then = lane3_sub(centers[1], lane3_spread(vector_in(&seeker->centers[1], index)));
    const lane least = LS_UNFOLDED_SHARE * LS_UNFOLDED_SHARE * lane3_dot(at_rest, at_rest);
    return mask_bits(
        mask_and(lane_greater(lane3_dot(normal, lane3_spread(vector_in(&seeker->normals, index))), lane_of(LS_ALIKE)),
                 lane_less(least, lane_min(lane3_dot(now, now), lane3_dot(now, then)))));
}

/* Of two triangles, the earlier finds the later. Returns how many pairs of them it looked into. */
LS_KERNEL_ROUTINE uint32_t search_patch(const ls_skin_work *job, ls_seeker *seeker, uint32_t patch, bool is_neighbour)
{
    const ls_box box = patch_box(job, patch);
    const uint32_t own_first = seeker->patch * LS_PATCH_TRIANGLES, count = job->skin.triangle_count;
    const uint32_t near = boxes_met_in(&box, &seeker->boxes) & bits_between(own_first, 0, count);
    uint32_t found = 0;
    for (uint32_t at = 0; near && at < LS_PATCH_TRIANGLES; at += LS_LANES) {
        const uint32_t first = patch * LS_PATCH_TRIANGLES + at;
        const lane3 rest = read_vectors(&job->skin.patches[patch].centers, at);
        lane_partners others;
        lane3 centers[2];
        read_facets(job, first, 1, &others.facet);
        find_centers(job, &others.facet, centers);
        others.prism = prism_of(others.facet.corners, others.facet.normal);
        others.triangles = &job->skin.triangles[first];
        for (uint32_t i = 0; i < 6; ++i) others.owners[i] = job->skin.patches[patch].owners[i] >> at;
        for (uint32_t left = near; left; left &= left - 1) {
            const uint32_t index = lowest_bit(left);
            const ls_box own = box_in(&seeker->boxes, index);
            uint32_t lanes = boxes_met(&own, others.facet.lower, others.facet.upper) &
                             bits_between(first, own_first + index + 1, count);
            if (lanes && is_neighbour) lanes &= ~unfolded_from(job, seeker, index, others.facet.normal, centers, rest);
            if (lanes) pair_features(job, seeker, index, &others, lanes);
            found += count_bits(lanes);
        }
    }
    return found;
}

/* Whether every triangle of one faces within a right angle of every triangle of the other. */
LS_KERNEL bool face_alike(const ls_skin_work *job, uint32_t a, uint32_t b)
{
    const ls_region_patches *of_a = region_of(job, a), *of_b = region_of(job, b);
    const float flat_a = of_a->flatness[a % LS_REGION_PATCHES], flat_b = of_b->flatness[b % LS_REGION_PATCHES];
    const float spread_a = float_sqrt(float_abs(1.0f - flat_a * flat_a)),
                spread_b = float_sqrt(float_abs(1.0f - flat_b * flat_b));
    const float facing =
        vec3_dot(vector_in(&of_a->normals, a % LS_REGION_PATCHES), vector_in(&of_b->normals, b % LS_REGION_PATCHES));
    return float_min(flat_a, flat_b) > 0.0f && flat_a * flat_b > spread_a * spread_b &&
           facing > flat_a * spread_b + flat_b * spread_a;
}

/* All its neighbours count, as a pleat in one could lay two others over each other. */
LS_KERNEL bool lies_smoothly(const ls_skin_work *job, uint32_t patch)
{
    const uint32_t *neighbours = job->skin.patches[patch].neighbours;
    const ls_vec3 normal = vector_in(&region_of(job, patch)->normals, patch % LS_REGION_PATCHES);
    for (uint32_t i = 0; i < LS_PATCH_NEIGHBOURS && neighbours[i] != LS_NONE; ++i) {
        const ls_region_patches *region = region_of(job, neighbours[i]);
        const uint32_t at = neighbours[i] % LS_REGION_PATCHES;
        if (!(region->flatness[at] > LS_ALIKE && vec3_dot(normal, vector_in(&region->normals, at)) > LS_ALIKE))
            return false;
    }
    return true;
}

/* Goes through the patches that one may meet. Of two, the earlier finds the later. */
typedef struct ls_partner_walk {
    ls_box box;
    uint32_t patch, next_regions, region;
    uint32_t regions_left, patches_left, neighbours; /* bits */
    bool is_smooth;
} ls_partner_walk;

LS_KERNEL uint32_t next_partner(const ls_skin_work *job, ls_partner_walk *walk)
{
    while (!walk->patches_left) {
        for (; !walk->regions_left; walk->next_regions += LS_CONSTRAINT_BATCH) {
            if (walk->next_regions >= skin_region_count(&job->skin)) return LS_NONE;
            walk->regions_left =
                boxes_met_in(&walk->box, &job->region_bounds[walk->next_regions / LS_CONSTRAINT_BATCH]) &
                bits_between(walk->next_regions, walk->patch / LS_REGION_PATCHES, skin_region_count(&job->skin));
        }
        walk->region = walk->next_regions - LS_CONSTRAINT_BATCH + lowest_bit(walk->regions_left);
        walk->regions_left &= walk->regions_left - 1;
        walk->patches_left = boxes_met_in(&walk->box, &job->patch_bounds[walk->region].boxes) &
                             bits_between(walk->region * LS_REGION_PATCHES, walk->patch, skin_patch_count(&job->skin));
        if (!walk->patches_left) continue;
        const uint32_t *neighbours = job->skin.patches[walk->patch].neighbours;
        walk->neighbours = 0;
        for (uint32_t i = 0; i < LS_PATCH_NEIGHBOURS && neighbours[i] != LS_NONE; ++i)
            walk->neighbours |= (uint32_t)(neighbours[i] / LS_REGION_PATCHES == walk->region)
                                << neighbours[i] % LS_REGION_PATCHES;
        if (walk->is_smooth) walk->patches_left &= ~walk->neighbours;
    }
    const uint32_t partner = walk->region * LS_REGION_PATCHES + lowest_bit(walk->patches_left);
    walk->patches_left &= walk->patches_left - 1;
    return partner;
}

LS_KERNEL_ROUTINE void find_pairs(const ls_skin_work *job, ls_partner_walk walk)
{
    /* So that a surface that is crushed to a point does not take the square of its size. */
    enum { MOST_FOUND = 8192 };
    ls_seeker seeker;
    seeker.patch = walk.patch;
    seeker.pairs = &job->patch_pairs[walk.patch];
    seeker.farthest[0] = seeker.farthest[1] = 0;
    for (uint32_t at = 0; at < LS_PATCH_TRIANGLES; at += LS_LANES) {
        lane_facet facet;
        lane3 centers[2];
        read_facets(job, walk.patch * LS_PATCH_TRIANGLES + at, 1, &facet);
        find_centers(job, &facet, centers);
        write_vectors(&seeker.boxes.lower, at, facet.lower);
        write_vectors(&seeker.boxes.upper, at, facet.upper);
        write_vectors(&seeker.normals, at, facet.normal);
        write_vectors(&seeker.centers[0], at, centers[0]);
        write_vectors(&seeker.centers[1], at, centers[1]);
    }
    for (uint32_t found = 0; found < MOST_FOUND;) {
        const uint32_t partner = next_partner(job, &walk);
        if (partner == LS_NONE) break;
        const bool is_neighbour = walk.neighbours >> partner % LS_REGION_PATCHES & 1;
        if (!is_neighbour || !face_alike(job, walk.patch, partner))
            found += search_patch(job, &seeker, partner, is_neighbour);
    }
    start_pairs(job, walk.patch);
}

/* A patch keeps its pairs until it and its partners have moved among themselves by as much as the search allowed for.
 */
LS_KERNEL_ROUTINE void pair_patch(const ls_skin_work *job, uint32_t patch)
{
    const uint32_t first_regions = patch / LS_REGION_PATCHES / LS_CONSTRAINT_BATCH * LS_CONSTRAINT_BATCH;
    const ls_partner_walk start = {patch_box(job, patch), patch, first_regions, 0, 0, 0, 0, lies_smoothly(job, patch)};
    ls_patch_pairs *pairs = &job->patch_pairs[patch];
    ls_partner_walk walk = start;
    ls_box motions = box_in(&region_of(job, patch)->motions, patch % LS_REGION_PATCHES);
    uint32_t partner = next_partner(job, &walk);
    if (partner == LS_NONE) {
        pairs->counts[LS_VERTEX_PAIRS] = pairs->counts[LS_EDGE_PAIRS] = 0;
        pairs->leeway = 0.0f;
        return;
    }
    for (; partner != LS_NONE && pairs->leeway > 0.0f; partner = next_partner(job, &walk))
        motions = box_joined(motions, box_in(&region_of(job, partner)->motions, partner % LS_REGION_PATCHES));
    pairs->leeway -= vec3_length(vec3_sub(motions.upper, motions.lower)) * job->horizon;
    if (pairs->leeway > 0.0f) return;
    pairs->counts[LS_VERTEX_PAIRS] = pairs->counts[LS_EDGE_PAIRS] = 0;
    pairs->leeway = float_min(job->thickness, LS_THICKEST_SKIN * job->skin.patches[patch].mean_edge);
    find_pairs(job, start);
}

LS_KERNEL void pair_patches(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    LS_EACH_PATCH_FROM (job, patch, at) pair_patch(job, patch);
}
