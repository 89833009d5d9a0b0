/* A soft body's collision mesh against shapes and itself. */
#include "modules/soft_body/run.h"

/* In cells: how far a vertex looks for a triangle. The search is repeated up to so often in a step, if it is fast. */
#define FOLD_REACH 0.75f
enum { MOST_FOLD_SEARCHES = 8 };

static void start_vertices(ls_soft_run *soft)
{
    ls_point_run *run = soft->run;
    const ls_soft_mesh *mesh = soft->mesh;
    ls_vertex_work *work = &soft->skin;
    *work = (ls_vertex_work){.skin = run->work, .points = run->work.points, .unweighed = 1e12f / run->work.point_mass};
    work->skin.count = mesh->vertex_count;
    work->skin.tether_count = 0;
    work->skin.insistence = 1.0f;
    ls_points_allocate_own(run, &work->skin);
    work->inverse_shares = LEND(run, mesh->inverse_shares, mesh->point_count);
    work->embeddings = LEND(run, mesh->embeddings, work->skin.padded);
    work->bearers = LEND(run, mesh->bearers, mesh->bearer_count);
    work->link_starts = LEND(run, mesh->link_starts, mesh->bearer_count + 1);
    work->links = LEND(run, mesh->links, mesh->link_count);
    work->wants = ls_points_allocate(run, work->skin.padded, sizeof(float));
    work->loads = ls_points_allocate_zeroed(run, run->work.padded, sizeof(uint64_t));
    work->lifts = ls_points_allocate_zeroed(run, (size_t)run->work.padded + 1, sizeof(ls_vec3));
    ls_point_run stand_in = *run;
    stand_in.work = work->skin;
    soft->triangles = ls_skin_begin(&stand_in, &mesh->skin, 0.0f, 0.0f);
    soft->triangles.job.work = work->skin;
    work->tallies = soft->triangles.job.tallies;
    if (!run->work.tether_count || !run->work.searches) return;
    work->expiries = run->work.searches + 3 * (size_t)run->work.padded;
    LS_POINTS_LAUNCH(run, excuse_vertices, mesh->vertex_count, work);
}

static void start_folds(ls_soft_run *soft)
{
    ls_point_run *run = soft->run;
    const ls_soft_mesh *mesh = soft->mesh;
    const float cell = vec3_highest(mesh->spacing);
    ls_fold_work *work = &soft->folds;
    *work = (ls_fold_work){.vertices = soft->skin.skin.points,
                           .points = run->work.points,
                           .embeddings = soft->skin.embeddings,
                           .wants = soft->skin.wants,
                           .vertex_count = mesh->vertex_count,
                           .cell_size = cell,
                           .thickness = float_min(2.0f * run->work.radius, 0.25f * cell),
                           .friction = run->record->options.friction,
                           .max_push = run->work.max_push,
                           .reach = FOLD_REACH * cell,
                           .widest = 1.1f * mesh->widest};
    work->grid = ls_grid_make(run, mesh->triangle_count, work->reach + work->widest);
    work->rest_vertices = LEND(run, mesh->vertices, mesh->vertex_count);
    work->rest_points = LEND(run, mesh->points, mesh->point_count);
    work->triangles = LEND(run, mesh->triangles, 3 * (size_t)mesh->triangle_count);
    work->facets = ls_points_allocate(run, mesh->triangle_count, sizeof(ls_facet));
    work->folds = ls_points_allocate(run, mesh->vertex_count, sizeof(ls_fold));
    work->corners = ls_points_allocate(run, 3 * (size_t)mesh->vertex_count, sizeof(uint32_t));
    work->order = ls_points_allocate(run, 3 * (size_t)mesh->vertex_count, sizeof(uint32_t));
    work->starts = ls_points_allocate(run, (size_t)mesh->vertex_count + 2, sizeof(uint32_t));
    const float closing = 2.0f * run->record->top_speed * run->work.substep * (float)run->substeps;
    const float searches = float_min(1.0f + closing / work->reach, (float)MOST_FOLD_SEARCHES);
    soft->fold_period = u32_divide_up(run->substeps, (uint32_t)searches);
}

static void start_supports(ls_soft_run *soft)
{
    ls_point_run *run = soft->run;
    ls_vertex_work *work = &soft->skin;
    ls_support_block blank = {.deformable = run->record->key};
    work->blocks =
        ls_points_lend_own_blocks(run, LS_SECTION_SOFT_SUPPORTS, &blank, blocks_for(work->skin.count), &work->slots);
    work->pushes = ls_points_allocate_zeroed(run, work->skin.padded, sizeof(ls_vertex_push));
    if (!run->work.collider_count) return;
    soft->cells.lifts = work->lifts;
    LS_POINTS_LAUNCH(run, load_supports, work->skin.count, work);
    LS_POINTS_LAUNCH(run, lift_bearers, soft->mesh->bearer_count, work);
}

void ls_soft_start_skin(ls_soft_run *soft)
{
    start_vertices(soft);
    if (soft->body->self_collision) start_folds(soft);
    /* A crush forces parts through each other, and they must be free to come back. */
    if (soft->cells.mends) soft->fold_period = 0;
    start_supports(soft);
}

void ls_soft_finish_skin(ls_soft_run *soft)
{
    LS_POINTS_LAUNCH(soft->run, store_supports, soft->mesh->vertex_count, &soft->skin);
    ls_points_fetch_own_blocks(soft->run, LS_SECTION_SOFT_SUPPORTS);
}

static void press_on_itself(ls_soft_run *soft, bool searches)
{
    ls_point_run *run = soft->run;
    const ls_fold_work *work = &soft->folds;
    const uint32_t count = work->vertex_count;
    if (searches) {
        LS_POINTS_LAUNCH(run, place_facets, work->grid.count, work);
        ls_grid_sort(run, &work->grid);
        LS_POINTS_LAUNCH(run, find_folds, count, work);
        run->executor->group(run->executor, work->corners, 3 * count, count + 1, work->order, work->starts);
    }
    LS_POINTS_LAUNCH(run, press_folds, count, work);
    LS_POINTS_LAUNCH(run, load_folds, count, work);
}

void ls_soft_collide(ls_soft_run *soft, bool searches, bool is_trial)
{
    ls_point_run *run = soft->run, stand_in = *run;
    ls_vertex_work *work = &soft->skin;
    work->is_trial = is_trial;
    const uint32_t count = work->skin.count;
    stand_in.work = work->skin;
    stand_in.work.earliness = soft->triangles.job.work.earliness = run->work.earliness;
    LS_POINTS_LAUNCH(run, carry_vertices, work->skin.padded, work);
    ls_points_seek_contacts(&stand_in);
    LS_POINTS_LAUNCH(run, press_vertices, work->skin.padded, work);
    if (soft->triangles.shape_passes) {
        ls_skin_seek_presses(run, &soft->triangles.job);
        LS_POINTS_LAUNCH(run, add_presses, count, work);
    }
    if (soft->fold_period) press_on_itself(soft, searches);
    LS_POINTS_LAUNCH(run, load_bearers, work->skin.padded, work);
    LS_POINTS_LAUNCH(run, weigh_vertices, work->skin.padded, work);
    if (soft->fold_period) {
        LS_POINTS_LAUNCH(run, solve_folds, count, &soft->folds);
        LS_POINTS_LAUNCH(run, part_folds, count, &soft->folds);
    }
    if (soft->triangles.shape_passes) ls_skin_solve_presses(run, &soft->triangles.job);
    LS_POINTS_LAUNCH(run, release_vertices, work->skin.padded, work);
    if (run->has_dynamic_proxies) {
        LS_POINTS_LAUNCH(run, count_sharers, work->skin.padded, &stand_in.work);
        LS_POINTS_LAUNCH(run, share_proxies, work->skin.proxy_count, &stand_in.work);
    }
    LS_POINTS_LAUNCH(run, solve_vertices, work->skin.padded, work);
    if (run->has_dynamic_proxies && !is_trial)
        LS_POINTS_LAUNCH(run, push_proxies, work->skin.proxy_count, &stand_in.work);
    LS_POINTS_LAUNCH(run, move_bearers, soft->mesh->bearer_count, work);
}
