/* A soft body's substeps: the cells pull on the points, then attachments and calming act, and last the skin meets
 * shapes and itself. */
#include "modules/deformable/skin.h"
#include "modules/soft_body/soft_body.h"
#include "modules/soft_body/work.h"

/* In cells: how far a vertex looks for a triangle. The search is repeated up to so often in a step, if it is fast. */
#define FOLD_REACH 0.75f
enum { MOST_FOLD_SEARCHES = 8 };

#define LEND(run, array, count) ls_points_lend_asset(run, array, count, sizeof *(array))

typedef struct soft_run {
    ls_point_run *run;
    const ls_soft_body_record *body;
    const ls_soft_mesh *mesh;
    ls_cell_work cells;
    ls_calming_work calming;
    ls_vertex_work skin;
    ls_skin_run triangles;
    ls_fold_work folds;
    uint32_t calming_period, fold_period; /* in substeps; the second is 0 with no self-collision */
} soft_run;

static void start_cells(soft_run *soft)
{
    ls_point_run *run = soft->run;
    const ls_soft_mesh *mesh = soft->mesh;
    const ls_table *table = &run->world->state.tables[LS_SECTION_SOFT_MATERIALS];
    const ls_material_block plain = ls_material_block_of(&run->world->state, soft->body, LS_NONE);
    const ls_cell_moduli moduli = moduli_of(&plain, 0, mesh->spacing);
    const size_t padded = padded_to_batch(mesh->cell_count);
    ls_cell_work *work = &soft->cells;
    *work = (ls_cell_work){.points = run->work.points,
                           .key = run->record->key,
                           .law = law_of(&moduli, soft->body->density, run->work.substep),
                           .spacing = mesh->spacing,
                           .scale = vec3_scale(over_sides(mesh->spacing), 0.25f),
                           .density = soft->body->density,
                           .substep = run->work.substep,
                           .point_mass = run->work.point_mass,
                           .cell_count = mesh->cell_count,
                           .padded = (uint32_t)padded};
    weigh_bends(work->scale, work->bend_weights);
    work->corners = LEND(run, mesh->corners, LS_CELL_CORNERS * padded);
    work->use_starts = LEND(run, mesh->use_starts, mesh->point_count + 1);
    work->uses = LEND(run, mesh->uses, LS_CELL_CORNERS * padded);
    work->fills = LEND(run, mesh->fills, padded);
    work->hands = LEND(run, mesh->hands, padded);
    work->row_count = table->count ? LS_CELL_ROWS : LS_ROW_LAW;
    work->rows = ls_points_allocate(run, LS_CELL_ROWS * padded, sizeof(float));
    work->pulls = ls_points_allocate(run, LS_CELL_PULLS * padded + 1, sizeof(float));
    work->losses = ls_points_allocate(run, padded, sizeof(float));
    LS_POINTS_LAUNCH(run, prepare_cells, work->padded, work);
    if (!table->count) return;
    work->blocks = ls_points_lend_records(run, LS_SECTION_SOFT_MATERIALS, NULL, 0);
    LS_POINTS_LAUNCH(run, lay_materials, table->count, work);
}

/* Once in a step is enough for a vibration. In a bounce, or under a load, far more energy passes through the body. */
static void start_calming(soft_run *soft)
{
    ls_point_run *run = soft->run;
    ls_calming_work *work = &soft->calming;
    soft->calming_period = u32_min(run->has_dynamic_proxies   ? 1
                                   : run->work.collider_count ? 4
                                                              : run->substeps,
                                   run->substeps);
    const uint32_t runs = u32_divide_up(u32_max(run->work.padded, soft->cells.padded), LS_CALMING_RUN);
    *work = (ls_calming_work){.points = run->work.points,
                              .losses = soft->cells.losses,
                              .padded_points = run->work.padded,
                              .padded_cells = soft->cells.padded,
                              .sum_count = runs * LS_CONSTRAINT_BATCH,
                              .point_mass = run->work.point_mass,
                              .period = (float)soft->calming_period};
    work->sums = ls_points_allocate(run, work->sum_count, LS_MOTION_SUMS * sizeof(float));
    work->earlier = ls_points_allocate(run, 3 * (size_t)run->work.padded, sizeof(float));
    work->motion = ls_points_allocate(run, 1, sizeof(ls_rigid_motion));
}

static void start_skin(soft_run *soft)
{
    ls_point_run *run = soft->run;
    const ls_soft_mesh *mesh = soft->mesh;
    ls_vertex_work *work = &soft->skin;
    *work = (ls_vertex_work){.skin = run->work, .points = run->work.points};
    work->skin.count = mesh->vertex_count;
    work->skin.tether_count = 0;
    work->skin.insistence = 1.0f;
    ls_points_allocate_own(run, &work->skin);
    work->inverse_shares = LEND(run, mesh->inverse_shares, mesh->point_count);
    work->embeddings = LEND(run, mesh->embeddings, work->skin.padded);
    work->bearers = LEND(run, mesh->bearers, mesh->bearer_count);
    work->link_starts = LEND(run, mesh->link_starts, mesh->bearer_count + 1);
    work->links = LEND(run, mesh->links, mesh->link_count);
    work->carried = ls_points_allocate(run, 4 * (size_t)work->skin.padded, sizeof(float));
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

static void start_folds(soft_run *soft)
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

static void calm(const soft_run *soft)
{
    ls_point_run *run = soft->run;
    LS_POINTS_LAUNCH(run, sum_motion, soft->calming.sum_count, &soft->calming);
    LS_POINTS_LAUNCH(run, find_rigid_motion, 1, &soft->calming);
    LS_POINTS_LAUNCH(run, calm_points, run->work.padded, &soft->calming);
}

static void press_on_itself(soft_run *soft, bool searches)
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

static void collide_skin(soft_run *soft, bool searches, bool is_trial)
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
    LS_POINTS_LAUNCH(run, load_bearers, count, work);
    LS_POINTS_LAUNCH(run, weigh_vertices, count, work);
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

static void take_substep(soft_run *soft, uint32_t substep, uint32_t passes)
{
    ls_point_run *run = soft->run;
    const bool calms = substep % soft->calming_period == 0;
    const bool searches = soft->fold_period && substep % soft->fold_period == 0;
    ls_points_predict(run);
    soft->cells.wants_losses = calms;
    if (calms) LS_POINTS_LAUNCH(run, note_motion, run->work.padded, &soft->calming);
    LS_POINTS_LAUNCH(run, strain_cells, soft->cells.padded, &soft->cells);
    LS_POINTS_LAUNCH(run, pull_points, run->work.count, &soft->cells);
    /* Calming must see what contacts will stop, and they what it did. */
    const uint32_t trials = passes ? u32_max(passes - 1, calms) : 0;
    for (uint32_t trial = 0; trial < trials; ++trial) collide_skin(soft, searches && !trial, true);
    if (run->work.tether_count) {
        /* The points themselves have no contacts, so this is for the attachments. */
        ls_point_run held = *run;
        held.work.collider_count = 0;
        ls_points_solve_contacts(&held);
    }
    if (calms) calm(soft);
    if (passes) collide_skin(soft, searches && !trials, false);
}

/* Drag must not slow what gravity adds in the same substep, or a body at rest would weigh less. */
static void set_drag(ls_point_run *run)
{
    const float decay = float_max(1.0f - run->work.substep * run->record->options.damping, 0.01f);
    run->work.gain = vec3_scale(run->work.gain, 1.0f / decay);
    run->work.decay = decay;
}

void ls_simulate_soft_body(ls_point_run *run)
{
    soft_run soft = {.run = run,
                     .body = find_soft_body(&run->world->state, run->record->key),
                     .mesh = ls_asset_soft_mesh(run->asset)};
    if (!soft.body) return;
    set_drag(run);
    start_cells(&soft);
    start_skin(&soft);
    start_calming(&soft);
    if (soft.body->self_collision) start_folds(&soft);
    const uint32_t passes = run->work.collider_count || soft.fold_period ? run->record->options.iterations : 0;
    soft.skin.pushes = ls_lend_supports(run, soft.mesh);
    if (run->work.collider_count) {
        soft.cells.lifts = soft.skin.lifts;
        LS_POINTS_LAUNCH(run, lift_bearers, soft.mesh->bearer_count, &soft.skin);
    }
    for (uint32_t substep = 0; substep < run->substeps; ++substep) take_substep(&soft, substep, passes);
    ls_keep_supports(run, soft.mesh, soft.skin.pushes);
}
