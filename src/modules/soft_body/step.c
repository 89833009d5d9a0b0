/* A soft body's substeps: the cells pull on the points, then attachments and calming act, and last the skin meets
 * shapes and itself. */
#include "modules/soft_body/run.h"

_Static_assert(sizeof(ls_point) == LS_POINT_BYTES, "the asset has the places of the points' rows");

static void start_cells(ls_soft_run *soft)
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
                           .point_count = mesh->point_count,
                           .cell_count = mesh->cell_count,
                           .padded = (uint32_t)padded,
                           .recovers = soft->body->recovery > 0.0f,
                           .mends = soft->body->recovery > 0.0f && soft->body->stuck == LS_STUCK_TIME};
    weigh_bends(work->scale, work->bend_weights);
    work->corner_rows = LEND(run, mesh->corner_rows, LS_CELL_CORNERS * padded);
    work->use_starts = LEND(run, mesh->use_starts, mesh->point_count + 1);
    work->uses = LEND(run, mesh->uses, LS_CELL_CORNERS * padded);
    work->neighbours = LEND(run, mesh->neighbours, LS_CELL_FACES * padded);
    work->fills = LEND(run, mesh->fills, padded);
    work->hands = LEND(run, mesh->hands, padded);
    work->row_count = table->count ? LS_CELL_ROWS : LS_ROW_LAW;
    work->rows = ls_points_allocate(run, LS_CELL_ROWS * padded, sizeof(float));
    work->pulls = ls_points_allocate(run, LS_CELL_PULLS * padded + 1, sizeof(float));
    work->losses = ls_points_allocate(run, padded, sizeof(float));
    work->creases = ls_points_allocate(run, LS_CREASE_COLUMNS * padded, sizeof(float));
    work->tally_sets = run->executor->workers;
    work->tallies = ls_points_allocate_zeroed(run, work->tally_sets, sizeof(ls_cell_tally));
    LS_POINTS_LAUNCH(run, prepare_cells, work->padded, work);
    if (work->mends) {
        LS_POINTS_LAUNCH(run, sum_rotations, work->cell_count, work);
        LS_POINTS_LAUNCH(run, find_creases, work->padded, work);
        LS_POINTS_LAUNCH(run, turn_creases, work->padded, work);
    }
    if (!table->count) return;
    work->blocks = ls_points_lend_records(run, LS_SECTION_SOFT_MATERIALS, NULL, 0);
    LS_POINTS_LAUNCH(run, lay_materials, table->count, work);
}

/* Once in a step is enough for a vibration. In a bounce, or under a load, far more energy passes through the body. */
static void start_calming(ls_soft_run *soft)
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

static void calm(const ls_soft_run *soft)
{
    ls_point_run *run = soft->run;
    LS_POINTS_LAUNCH(run, sum_motion, soft->calming.sum_count, &soft->calming);
    LS_POINTS_LAUNCH(run, find_rigid_motion, 1, &soft->calming);
    LS_POINTS_LAUNCH(run, calm_points, run->work.padded, &soft->calming);
}

static void take_substep(ls_soft_run *soft, uint32_t substep, uint32_t passes)
{
    ls_point_run *run = soft->run;
    const bool calms = substep % soft->calming_period == 0;
    const bool searches = soft->fold_period && substep % soft->fold_period == 0;
    ls_points_predict(run);
    soft->cells.wants_losses = calms;
    if (calms) LS_POINTS_LAUNCH(run, note_motion, run->work.padded, &soft->calming);
    LS_POINTS_LAUNCH(run, strain_cells, soft->cells.padded, &soft->cells);
    LS_POINTS_LAUNCH(run, pull_points, run->work.padded, &soft->cells);
    /* Calming must see what contacts will stop, and they what it did. */
    const uint32_t trials = passes ? u32_max(passes - 1, calms) : 0;
    for (uint32_t trial = 0; trial < trials; ++trial) ls_soft_collide(soft, searches && !trial, true);
    if (run->work.tether_count) {
        /* The points themselves have no contacts, so this is for the attachments. */
        ls_point_run held = *run;
        held.work.collider_count = 0;
        ls_points_solve_contacts(&held);
    }
    if (calms) calm(soft);
    if (passes) ls_soft_collide(soft, searches && !trials, false);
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
    ls_soft_run soft = {.run = run,
                        .body = find_soft_body(&run->world->state, run->record->key),
                        .mesh = ls_asset_soft_mesh(run->asset)};
    if (!soft.body) return;
    set_drag(run);
    start_cells(&soft);
    ls_soft_start_skin(&soft);
    start_calming(&soft);
    const uint32_t passes = run->work.collider_count || soft.fold_period ? run->record->options.iterations : 0;
    for (uint32_t substep = 0; substep < run->substeps; ++substep) take_substep(&soft, substep, passes);
    ls_soft_finish_skin(&soft);
    ls_soft_note_crush(&soft);
}
