/* The articulation module as the core sees it, and its debug drawing. */
#include "modules/articulation/tree.h"

#include "modules/articulation/posing.h"

static void forget_joint(ls_world *world, uint64_t key)
{
    ls_table_erase(&world->state.tables[LS_SECTION_LINKS], &key);
}

static ls_vec3 point_for(const ls_pen *pen, const ls_body_record *body, ls_vec3 point)
{
    return vec3_add(position_difference(body->position, pen->def.origin), quat_rotate(body->rotation, point));
}

/* A fixed base may be the whole ground, so its links are drawn from their anchors. */
static void draw(ls_pen *pen, const ls_state *state)
{
    pen->color = LS_COLOR_LINK;
    pen->frame = pose_of(vec3_all(0.0f), quat_identity());
    for (uint32_t slot = 0; pen->def.parts & LS_DRAW_JOINTS && slot < state->tables[LS_SECTION_LINKS].count; ++slot) {
        const uint32_t joint = joint_in_slot(state, slot);
        if (ls_link_suspension(state, joint)) continue;
        const ls_body_record *parent = read_body(state, parent_of_joint(state, joint));
        const ls_body_record *link = read_body(state, child_of_joint(state, joint));
        const ls_vec3 to = point_for(pen, link, link->center);
        const ls_vec3 from = point_for(
            pen, parent, parent->type == LS_BODY_DYNAMIC ? parent->center : read_joint(state, joint)->anchor_a);
        if (ls_pen_reaches(pen, vec3_min(from, to), vec3_max(from, to))) ls_pen_line(pen, from, to);
    }
}

static void describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    const uint32_t joint = ls_inboard_joint(state, find_body(state, body->key), LS_ACTING_LINKS);
    if (joint == LS_NONE) return;
    narrator->say(narrator, ", a link of ");
    narrator->name_body(narrator, read_joint(state, joint)->body_a);
}

static bool only_pushes(ls_command_type type)
{
    return type == LS_COMMAND_link_set_speed || type == LS_COMMAND_link_apply_force;
}

const ls_module ls_articulation_module = {
    .first_section = LS_SECTION_LINKS,
    .last_section = LS_SECTION_LINKS,
    .check_record = ls_link_check_record,
    .forget_joint = forget_joint,
    .reserve = ls_forest_work_reserve,
    .stages = {[LS_BEFORE_COLLIDING] = ls_close_links,
               [LS_BEFORE_ISLANDS] = ls_gather_trees,
               [LS_AFTER_MOVING] = ls_rewind_struck_trees},
    .draw = draw,
    .describe = describe,
    .only_pushes = only_pushes,
    .free_scratch = ls_forest_work_free,
};
