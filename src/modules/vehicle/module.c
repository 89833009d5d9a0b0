/* The vehicle module as the core sees it, its debug drawing, and what it tells the replay tools. */
#include "modules/vehicle/fleet.h"
#include "modules/vehicle/wheel_model.h"

static void draw_wheel(ls_pen *pen, const ls_wheel_record *wheel, const ls_body_record *body)
{
    const ls_wheel_build *build = &wheel->build;
    const ls_tread *ground = &wheel->ground;
    const ls_vec3 origin = position_difference(body->position, pen->def.origin);
    const ls_vec3 top = vec3_add(origin, quat_rotate(body->rotation, build->position));
    const ls_vec3 reach = vec3_all(build->travel + build->radius);
    if (!ls_pen_reaches(pen, vec3_sub(top, reach), vec3_add(top, reach))) return;
    pen->color = LS_COLOR_VEHICLE;
    pen->frame = pose_of(top, body->rotation);
    ls_pen_line(pen, vec3_all(0.0f), vec3_of(0.0f, -build->travel, 0.0f));
    if (ground->footing == LS_WHEEL_IN_AIR) return;

    const ls_vec3 axle =
        quat_rotate(quat_mul(body->rotation, ls_wheel_pose(wheel, 0.0f).rotation), vec3_of(1.0f, 0.0f, 0.0f));
    const ls_vec3 forward = vec3_cross(axle, ground->normal), left = vec3_cross(ground->normal, forward);
    const float scale = 5.0f * pen->def.marker_size / build->rated_load;
    pen->frame = pose_of(vec3_add(origin, ground->offset), quat_identity());
    pen->color = LS_COLOR_CONTACT;
    ls_pen_line(pen, vec3_all(0.0f), vec3_scale(ground->normal, ground->load * scale));
    pen->color = ground->footing == LS_WHEEL_SLIDES ? LS_COLOR_SKID : LS_COLOR_VEHICLE;
    ls_pen_line(pen, vec3_all(0.0f),
                vec3_add_scaled(vec3_scale(forward, ground->forward_force * scale), left, ground->side_force * scale));
}

static void draw(ls_pen *pen, const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_WHEELS];
    for (uint32_t slot = 0; pen->def.parts & LS_DRAW_VEHICLES && slot < table->count; ++slot) {
        const ls_wheel_record *wheel = ls_table_slot(table, slot);
        const ls_body_record *body = find_record(state, LS_SECTION_BODIES, &wheel->body);
        if (body_role(body) == LS_BODY_DYNAMIC) draw_wheel(pen, wheel, body);
    }
}

/* A dark tyre, and a bar across it to show it turning. */
static void visit_solids(const ls_state *state, ls_solid_visitor *visit, void *context)
{
    const ls_table *table = &state->tables[LS_SECTION_WHEELS];
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_wheel_record *wheel = ls_table_slot(table, slot);
        const float radius = wheel->build.radius, half_width = 0.5f * wheel->build.width;
        ls_pose pose = ls_wheel_pose(wheel, 0.0f);
        const ls_vec3 bar = vec3_of(half_width + 0.03f * radius, 0.8f * radius, 0.16f * radius);
        visit(context, &(ls_solid){wheel->body, LS_SHAPE_BOX, 0.0f, bar, pose, 1.0f});
        pose.rotation = quat_mul(pose.rotation, onto_axle());
        visit(context, &(ls_solid){wheel->body, LS_SHAPE_CYLINDER, radius, {0.0f, half_width, 0.0f}, pose, 0.06f});
    }
}

static void describe(const ls_state *state, const ls_body_record *body, ls_narrator *narrator)
{
    const ls_vehicle_record *vehicle = find_vehicle(state, body->key);
    if (!vehicle || body_role(body) != LS_BODY_DYNAMIC) return;
    uint32_t wheels = 0, standing = 0, sliding = 0;
    uint64_t ground = 0;
    LS_EACH_WHEEL (wheel, state, vehicle) {
        ++wheels;
        standing += wheel->ground.footing != LS_WHEEL_IN_AIR;
        sliding += wheel->ground.footing == LS_WHEEL_SLIDES;
        if (!ground) ground = wheel->ground.key;
    }
    narrator->say(narrator, ", gear %d at %.0f rpm, %u of %u wheels down", (int)gear_number(vehicle->engaged),
                  (double)vehicle->engine_rpm, standing, wheels);
    if (ground) narrator->say(narrator, " on ");
    if (ground) narrator->name_body(narrator, ground);
    if (sliding) narrator->say(narrator, ", %u sliding", sliding);
}

static void visit_support(const ls_state *state, const ls_wheel_record *wheel, ls_support_visitor *visit, void *context)
{
    const uint32_t body = find_body(state, wheel->body), own = ls_chassis_shape(state, body);
    if (wheel->ground.key && own != LS_NONE && body_link(state, body)->type == LS_BODY_DYNAMIC)
        visit(context,
              &(ls_support){wheel->body, wheel->ground.key, read_shape(state, own)->number, wheel->ground.shape});
}

static void visit_supports(const ls_state *state, uint64_t body, ls_support_visitor *visit, void *context)
{
    const ls_table *table = &state->tables[LS_SECTION_WHEELS];
    const ls_vehicle_record *vehicle = find_vehicle(state, body);
    for (uint32_t slot = 0; !body && slot < table->count; ++slot)
        visit_support(state, ls_table_slot(table, slot), visit, context);
    if (!vehicle) return;
    LS_EACH_WHEEL (wheel, state, vehicle) visit_support(state, wheel, visit, context);
}

static bool only_pushes(ls_command_type type)
{
    return type == LS_COMMAND_vehicle_set_input || type == LS_COMMAND_vehicle_set_gear;
}

static void free_scratch(const ls_allocator *allocator, void *memory)
{
    ls_fleet *fleet = memory;
    LS_FREE(allocator, fleet->drives);
    LS_FREE(allocator, fleet->corners);
    LS_FREE(allocator, fleet->loads);
    LS_FREE(allocator, fleet->riders);
    ls_release(allocator, fleet, 1, sizeof *fleet);
}

const ls_module ls_vehicle_module = {
    .first_section = LS_SECTION_VEHICLES,
    .last_section = LS_SECTION_WHEELS,
    .check_record = ls_vehicle_check_record,
    .before_command = ls_vehicles_before_command,
    .before_reshaping = ls_vehicles_before_reshaping,
    .forget_body = ls_vehicle_forget,
    .reserve = ls_vehicles_reserve,
    .stages = {[LS_AFTER_COLLIDING] = ls_vehicles_drive},
    .draw = draw,
    .describe = describe,
    .visit_solids = visit_solids,
    .visit_supports = visit_supports,
    .only_pushes = only_pushes,
    .free_scratch = free_scratch,
};
