/* When a body has been crushed, and when it is stuck so. */
#include "modules/soft_body/run.h"

/* By shapes, with more than its weight explains and enough to crush a cell. */
static bool is_pressed(const ls_soft_run *soft)
{
    const ls_point_run *run = soft->run;
    const ls_state *state = &run->world->state;
    float total = 0.0f;
    for (uint32_t number = 0; number < blocks_for(soft->mesh->vertex_count); ++number) {
        const ls_support_block key = {.deformable = run->record->key, .number = number};
        const ls_support_block *block = find_record(state, LS_SECTION_SOFT_SUPPORTS, &key);
        for (uint32_t i = 0; i < LS_BLOCK_POINTS; ++i) total += vec3_length(block->force[i]);
    }
    const float fall =
        vec3_length(read_settings(state)->tuning.gravity) * float_abs(run->record->options.gravity_scale);
    const float side = vec3_lowest(soft->mesh->spacing);
    return total >
           3.0f * fall * full_cells_of(soft->mesh) * run->work.point_mass + soft->body->youngs_modulus * side * side;
}

void ls_soft_note_crush(const ls_soft_run *soft)
{
    ls_point_run *run = soft->run;
    ls_cell_tally seen[LS_MAX_THREADS];
    bool is_crushed = false;
    run->executor->fetch(run->executor, seen, soft->cells.tallies, soft->cells.tally_sets * sizeof *seen);
    if (run->executor->failed) return;
    for (uint32_t i = 0; i < soft->cells.tally_sets; ++i) is_crushed |= seen[i].crushed != 0;
    ls_soft_body_record body = *soft->body;
    if (!is_crushed && body.recovery == 0.0f && body.stuck == 0.0f) return;
    const float step = run->work.substep * (float)run->substeps;
    body.recovery = is_crushed ? LS_RECOVERY_TIME : float_stored(float_max(body.recovery - step, 0.0f));
    if (body.recovery == 0.0f || is_pressed(soft))
        body.stuck = 0.0f;
    else if (is_crushed)
        body.stuck = float_min(body.stuck + step, LS_STUCK_TIME);
    ls_table_put(&run->world->state.tables[LS_SECTION_SOFT_BODIES], &body);
}

void ls_soft_body_after_step(ls_state *state, ls_deformable_record *record)
{
    const float stuck = find_soft_body(state, record->key)->stuck;
    if (stuck > 0.0f && stuck < LS_STUCK_TIME) record->rest_time = 0.0f;
}
