/* The deformables as the core sees them, and their debug drawing. */
#include "modules/deformable/scratch.h"

static void draw_points(ls_pen *pen, const ls_state *state, const ls_deformable_record *record)
{
    const float radius = record->options.radius;
    const ls_vec3 arms[3] = {{radius, 0.0f, 0.0f}, {0.0f, radius, 0.0f}, {0.0f, 0.0f, radius}};
    for (uint32_t i = 0; i < record->point_count; ++i) {
        const ls_vec3 at = read_block(state, record->key, i / LS_BLOCK_POINTS)->position[i % LS_BLOCK_POINTS];
        const ls_vec3 seen = vec3_add(pen->frame.position, at);
        if (!ls_pen_reaches(pen, seen, seen)) continue;
        for (uint32_t axis = 0; axis < 3; ++axis) ls_pen_line(pen, vec3_sub(at, arms[axis]), vec3_add(at, arms[axis]));
    }
}

static void draw_surface(ls_pen *pen, const ls_state *state, uint64_t key, const ls_deformable_model *model)
{
    for (size_t i = 0; i < model->triangle_count; ++i) {
        ls_vec3 corners[3];
        for (size_t k = 0; k < 3; ++k) corners[k] = ls_vertex_of(state, key, model, model->triangles[3 * i + k]);
        for (size_t k = 0; k < 3; ++k) ls_pen_line(pen, corners[k], corners[(k + 1) % 3]);
    }
}

static void draw(ls_pen *pen, const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_DEFORMABLES];
    for (uint32_t slot = 0; pen->def.parts & LS_DRAW_DEFORMABLES && slot < table->count; ++slot) {
        const ls_deformable_record *record = ls_table_slot(table, slot);
        const ls_deformable_model model = ls_model_of(state, record);
        const ls_vec3 origin = position_difference(record->origin, pen->def.origin);
        if (!ls_pen_reaches(pen, vec3_add(origin, record->lower), vec3_add(origin, record->upper))) continue;
        pen->frame = pose_of(origin, quat_identity());
        pen->color = record->asleep ? LS_COLOR_ASLEEP : LS_COLOR_AWAKE;
        if (model.triangle_count)
            draw_surface(pen, state, record->key, &model);
        else
            draw_points(pen, state, record);
    }
}

const ls_module ls_deformable_module = {
    .first_section = LS_SECTION_DEFORMABLES,
    .last_section = LS_SECTION_COUNT - 1,
    .check_record = ls_deformables_check_record,
    .check_whole = ls_deformables_check_whole,
    .before_command = ls_deformables_before_command,
    .forget_body = ls_deformables_forget_body,
    .reserve = ls_deformables_reserve,
    .stages = {[LS_AFTER_COLLIDING] = ls_deformables_step, [LS_AFTER_SLEEPING] = ls_deformables_sleep},
    .draw = draw,
    .query = ls_deformables_query,
    .free_scratch = ls_deformables_free_scratch,
};
