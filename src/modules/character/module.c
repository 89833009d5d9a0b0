/* The character module as the core sees it, its debug drawing, and what it tells the replay tools. */
#include "modules/character/commands.h"
#include "modules/character/mover.h"

static void forget_body(ls_world *world, uint64_t key)
{
    ls_table_erase(&world->state.tables[LS_SECTION_CHARACTERS], &key);
}

static void draw_character(ls_pen *pen, const ls_character_record *character, const ls_body_record *body)
{
    const ls_character_build *build = &character->build;
    const ls_ground *ground = &character->ground;
    const ls_vec3 feet = position_difference(body->position, pen->def.origin);
    const ls_vec3 reach = vec3_all(character->present_height);
    if (!ls_pen_reaches(pen, vec3_sub(feet, reach), vec3_add(feet, reach))) return;
    const float depth = build->kind == LS_CHARACTER_BOX ? build->half_depth : build->radius;
    const ls_vec3 corners[4] = {{build->radius, build->step_height, depth},
                                {-build->radius, build->step_height, depth},
                                {-build->radius, build->step_height, -depth},
                                {build->radius, build->step_height, -depth}};
    pen->color = LS_COLOR_CHARACTER;
    pen->frame = pose_of(feet, body->rotation);
    for (int i = 0; i < 4; ++i) ls_pen_line(pen, corners[i], corners[(i + 1) % 4]);
    pen->frame.rotation = quat_identity();
    if (vec3_length(character->walk_velocity) > 0.0f)
        ls_pen_line(pen, vec3_all(0.0f), vec3_scale(character->walk_velocity, 0.25f));
    pen->color = LS_COLOR_CONTACT;
    if (ground->footing != LS_FOOTING_AIR)
        ls_pen_line(pen, ground->offset, vec3_add_scaled(ground->offset, ground->normal, pen->def.marker_size));
}

static void draw(ls_pen *pen, const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_CHARACTERS];
    for (uint32_t slot = 0; pen->def.parts & LS_DRAW_CHARACTERS && slot < table->count; ++slot) {
        const ls_character_record *character = ls_table_slot(table, slot);
        const ls_body_record *body = read_body(state, find_body(state, character->body));
        if (body_role(body) == LS_BODY_KINEMATIC) draw_character(pen, character, body);
    }
}

static void describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    static const char *const footings[] = {"in the air", "standing on ", "sliding on "};
    static const char *const outcomes[] = {"hit a side", "hit a ceiling", "stepped up",
                                           "landed",     "no headroom",   "stuck"};
    const ls_character_record *character = find_character(state, body->key);
    if (!character || body_role(body) != LS_BODY_KINEMATIC) return;
    narrator->say(narrator, ", %s", footings[character->ground.footing]);
    if (character->ground.key) narrator->name_body(narrator, character->ground.key);
    for (size_t i = 0; i < LS_COUNT_OF(outcomes); ++i)
        if (character->outcome_flags >> i & 1) narrator->say(narrator, ", %s", outcomes[i]);
}

static void visit_support(const ls_character_record *character, ls_support_visitor *visit, void *context)
{
    if (character && character->ground.footing == LS_FOOTING_GROUND)
        visit(context,
              &(ls_support){character->body, character->ground.key, LS_CHARACTER_SHAPE, character->ground.shape});
}

static void visit_supports(const ls_state *state, uint64_t body, ls_support_visitor *visit, void *context)
{
    const ls_table *table = &state->tables[LS_SECTION_CHARACTERS];
    if (body) visit_support(find_character(state, body), visit, context);
    for (uint32_t slot = 0; !body && slot < table->count; ++slot)
        visit_support(ls_table_slot(table, slot), visit, context);
}

static bool only_pushes(ls_command_type type)
{
    return type == LS_COMMAND_character_set_velocity || type == LS_COMMAND_character_move ||
           type == LS_COMMAND_character_jump || type == LS_COMMAND_character_turn;
}

static void free_scratch(const ls_allocator *allocator, void *memory)
{
    ls_character_scratch *scratch = memory;
    LS_FREE(allocator, scratch->keys);
    LS_FREE(allocator, scratch->shapes);
    LS_FREE(allocator, scratch->obstacles);
    LS_FREE(allocator, scratch->turns);
    ls_release(allocator, scratch, 1, sizeof *scratch);
}

const ls_module ls_character_module = {
    .first_section = LS_SECTION_CHARACTERS,
    .last_section = LS_SECTION_CHARACTERS,
    .check_record = ls_character_check_record,
    .check_command = ls_character_check_command,
    .forget_body = forget_body,
    .reserve = ls_characters_reserve,
    .stages = {[LS_BEFORE_COLLIDING] = ls_characters_prepare, [LS_AFTER_MOVING] = ls_characters_move},
    .draw = draw,
    .describe = describe,
    .visit_supports = visit_supports,
    .only_pushes = only_pushes,
    .free_scratch = free_scratch,
};
