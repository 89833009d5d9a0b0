#include "modules/deformable/skin.h"

#include "modules/deformable/scratch.h"

enum { THICKNESS_PASSES = 2, CORE_PASSES = 12, MOST_SHAPE_PASSES = 4 };

float ls_skin_thickness(const ls_skin *skin, float radius)
{
    return float_min(2.0f * radius, LS_THICKEST_SKIN * skin->mean_edge);
}

/* As a floor is: a still box that reaches well past the points along two of its axes. */
static bool is_flat_near(const ls_point_run *run, const ls_collider *collider)
{
    if (collider->geometry.type == LS_SHAPE_PLANE) return true;
    if (collider->geometry.type != LS_SHAPE_BOX || collider->proxy) return false;
    const ls_vec3 half = vec3_scale(vec3_sub(run->bounds.upper, run->bounds.lower), 0.5f);
    const ls_vec3 middle = quat_unrotate(collider->in_proxy.rotation,
                                         vec3_sub(vec3_add(run->bounds.lower, half), collider->in_proxy.position));
    const ls_vec3 room = vec3_sub(collider->geometry.half_extents, vec3_abs(middle));
    const float reach = 1.25f * vec3_length(half) + 2.0f * run->work.radius;
    return (room.x > reach) + (room.y > reach) + (room.z > reach) >= 2;
}

static bool could_be_slipped_through(const ls_point_run *run, const ls_skin *skin)
{
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    /* Only a moving body is likely to force a plugged triangle open. */
    if (run->work.proxy_count == 1 && skin->longest_edge < LS_PLUGGED_EDGE * run->work.radius) return false;
    for (uint32_t i = 0; i < scratch->colliders.count; ++i)
        if (!is_flat_near(run, &scratch->colliders.items[i])) return true;
    return false;
}

/* The farthest that a point or a body is expected to go in a substep. */
static float greatest_travel(const ls_point_run *run)
{
    const ls_deformable_scratch *scratch = deformable_scratch(run->world);
    const float substeps = (float)run->substeps;
    float travel = run->record->top_speed * run->work.substep;
    for (uint32_t i = 1; i < scratch->owners.count; ++i)
        travel = float_max(travel, ls_body_travel(&run->world->state, scratch->owners.items[i].body) / substeps);
    return float_max(travel + substeps * vec3_length(run->work.gain), LS_TINY);
}

static void allocate_pairs(ls_point_run *run, ls_skin_run *skin)
{
    ls_skin_work *job = &skin->job;
    const uint32_t patches = skin_patch_count(&job->skin), regions = skin_region_count(&job->skin);
    job->patch_bounds = ls_points_allocate(run, regions, sizeof(ls_region_patches));
    job->region_bounds = ls_points_allocate(run, u32_divide_up(regions, LS_CONSTRAINT_BATCH), sizeof(ls_box_batch));
    job->patch_pairs = ls_points_allocate_zeroed(run, patches, sizeof(ls_patch_pairs));
    job->pairs = ls_points_allocate(run, patches, (LS_VERTEX_BATCHES + LS_EDGE_BATCHES) * sizeof(ls_pair_batch));
    skin->passes = ls_points_allocate(run, run->record->options.iterations, CORE_PASSES * sizeof *skin->passes);
}

ls_skin_run ls_skin_begin(ls_point_run *run, const ls_skin *skin, float thickness, float friction)
{
    const float travel = greatest_travel(run);
    ls_skin_run begun = {
        .job = {.skin = *skin, .clearance = run->work.radius, .thickness = thickness, .friction = friction}};
    /* No part is to move more than the thickness between two searches. */
    begun.substeps_a_search = (uint32_t)float_clamp(thickness / travel, 1.0f, (float)run->substeps);
    /* One pass stops a fast triangle or body only in part, and what is left must not carry it through. */
    if (could_be_slipped_through(run, skin))
        begun.shape_passes = (uint32_t)float_min(1.0f + travel / run->work.radius, MOST_SHAPE_PASSES);
    ls_skin_work *job = &begun.job;
    const size_t patches = skin_patch_count(skin);
    job->horizon = (float)begun.substeps_a_search;
    job->skin.rest = ls_points_lend_asset(run, skin->rest, skin->vertex_count, sizeof *skin->rest);
    job->skin.triangles = ls_points_lend_asset(run, skin->triangles, skin->triangle_count, sizeof *skin->triangles);
    job->skin.patches = ls_points_lend_asset(run, skin->patches, patches, sizeof *skin->patches);
    /* Whether or not they are needed yet, so that meeting a shape allocates nothing. */
    job->tallies = ls_points_allocate(run, run->work.count, sizeof(ls_point_tally));
    job->presses = ls_points_allocate(run, patches, LS_PATCH_PRESSES * sizeof(ls_skin_press));
    job->press_counts = ls_points_allocate(run, patches, sizeof(uint32_t));
    if (thickness > 0.0f) allocate_pairs(run, &begun);
    if (thickness > 0.0f || begun.shape_passes)
        run->executor->clear(run->executor, job->tallies, run->work.count * sizeof(ls_point_tally));
    return begun;
}

void ls_skin_seek_presses(ls_point_run *run, const ls_skin_work *job)
{
    LS_POINTS_LAUNCH(run, seek_skin_presses, skin_patch_count(&job->skin), job);
}

void ls_skin_solve_presses(ls_point_run *run, const ls_skin_work *job)
{
    if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, share_proxies, job->work.proxy_count, &job->work);
    LS_POINTS_LAUNCH(run, solve_skin_presses, skin_patch_count(&job->skin), job);
    LS_POINTS_LAUNCH(run, apply_skin_pushes, job->work.padded / LS_CONSTRAINT_BATCH, job);
    if (run->has_dynamic_proxies) LS_POINTS_LAUNCH(run, push_proxies, job->work.proxy_count, &job->work);
}

static void search(ls_point_run *run, const ls_skin_work *job)
{
    const uint32_t patches = padded_to_batch(skin_patch_count(&job->skin));
    LS_POINTS_LAUNCH(run, bound_patches, patches, job);
    LS_POINTS_LAUNCH(run, bound_regions, padded_to_batch(skin_region_count(&job->skin)), job);
    LS_POINTS_LAUNCH(run, pair_patches, patches, job);
}

/* A pass does nothing if the last left no pair far short. */
static void part_pairs(ls_point_run *run, const ls_skin_run *skin, bool keeps_cores)
{
    ls_skin_work job = skin->job;
    const uint32_t passes = (keeps_cores ? CORE_PASSES : THICKNESS_PASSES) * run->record->options.iterations;
    const uint32_t patches = padded_to_batch(skin_patch_count(&job.skin));
    job.keeps_cores = keeps_cores;
    job.passes = skin->passes;
    run->executor->clear(run->executor, job.passes, passes * sizeof *job.passes);
    for (job.pass = 0; job.pass < passes; ++job.pass) {
        LS_POINTS_LAUNCH(run, test_skin_pairs, patches, &job);
        LS_POINTS_LAUNCH(run, solve_skin_pairs, patches, &job);
        LS_POINTS_LAUNCH(run, apply_skin_pushes, job.work.padded / LS_CONSTRAINT_BATCH, &job);
    }
}

void ls_skin_meet_shapes(ls_point_run *run, ls_skin_run *skin)
{
    skin->job.work = run->work;
    if (skin->shape_passes && run->has_dynamic_proxies) ls_points_seek_contacts(run);
    for (uint32_t pass = 0; pass < skin->shape_passes; ++pass) {
        skin->job.looks_ahead = pass % 2;
        ls_skin_seek_presses(run, &skin->job);
        ls_skin_solve_presses(run, &skin->job);
    }
    ls_points_collide(run);
}

/* The surface has the last word: a point finds its way out of a shape, but not back through a triangle. */
void ls_skin_meet_itself(ls_point_run *run, ls_skin_run *skin)
{
    ls_skin_work *job = &skin->job;
    if (!(job->thickness > 0.0f)) return;
    if ((run->substeps_begun - 1) % skin->substeps_a_search == 0) search(run, job);
    LS_POINTS_LAUNCH(run, aim_skin_pairs, padded_to_batch(skin_patch_count(&job->skin)), job);
    part_pairs(run, skin, false);
    if (run->work.collider_count) ls_points_collide(run);
    part_pairs(run, skin, true);
}
