/* A world as lines. As in getters.c, nothing is written to the world. */
#include "core/collision/bounds.h"
#include "core/state/joint_parts.h"
#include "core/world/definitions.h"
#include "core/world/module.h"
#include "core/world/query_check.h"

#define LARGEST_REGION 1e9f

void ls_draw_def_init(ls_draw_def *def, uint32_t size)
{
    const ls_draw_def defaults = {.parts = LS_DRAW_SHAPES, .marker_size = 0.2f};
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static void flush(ls_pen *pen)
{
    if (!pen->def.flush || !pen->held) return;
    ls_float_mode_leave(pen->callers_mode);
    pen->def.flush(pen->def.context, pen->lines, pen->held);
    ls_float_mode_enter();
    pen->held = 0;
}

void ls_pen_line(ls_pen *pen, ls_vec3 from, ls_vec3 to)
{
    ++pen->count;
    if (pen->held == pen->capacity) flush(pen);
    if (pen->held < pen->capacity)
        pen->lines[pen->held++] = (ls_line){pose_apply(pen->frame, from), pose_apply(pen->frame, to), pen->color};
}

static ls_vec3 from_origin(const ls_pen *pen, ls_position point)
{
    return position_difference(point, pen->def.origin);
}

static ls_pose frame_of(const ls_pen *pen, const ls_body_record *body)
{
    return pose_of(from_origin(pen, body->position), body->rotation);
}

static void take_up(ls_pen *pen, uint32_t color)
{
    pen->frame = pose_of(vec3_all(0.0f), quat_identity());
    pen->color = color;
}

bool ls_pen_reaches(const ls_pen *pen, ls_vec3 lower, ls_vec3 upper)
{
    const ls_vec3 gap = vec3_sub(vec3_max(lower, vec3_neg(upper)), pen->def.region);
    return pen->everywhere || float_max(gap.x, float_max(gap.y, gap.z)) <= 0.0f;
}

static void draw_axes(ls_pen *pen, ls_pose frame)
{
    const float size = pen->def.marker_size;
    const ls_vec3 tips[3] = {{size, 0.0f, 0.0f}, {0.0f, size, 0.0f}, {0.0f, 0.0f, size}};
    const uint32_t colors[3] = {LS_COLOR_X, LS_COLOR_Y, LS_COLOR_Z};
    pen->frame = frame;
    for (int i = 0; i < 3; ++i) {
        pen->color = colors[i];
        ls_pen_line(pen, vec3_all(0.0f), tips[i]);
    }
}

static uint32_t color_of(const ls_body_record *body, uint32_t shape_flags)
{
    if (shape_flags & LS_SHAPE_SENSOR) return LS_COLOR_SENSOR;
    if (body->type == LS_BODY_DYNAMIC) return body->asleep ? LS_COLOR_ASLEEP : LS_COLOR_AWAKE;
    return body->type == LS_BODY_STATIC ? LS_COLOR_STATIC : LS_COLOR_KINEMATIC;
}

static void draw_shape(ls_pen *pen, const ls_state *state, uint32_t id)
{
    const ls_shape_link *link = shape_link(state, id);
    const ls_body_record *body = read_body(state, link->body);
    if (link->flags & LS_SHAPE_IS_ABSENT) return;
    if (!(link->flags & LS_SHAPE_IS_PLANE)) {
        const ls_vec3 lower = from_origin(pen, link->bounds.lower), upper = from_origin(pen, link->bounds.upper);
        if (!ls_pen_reaches(pen, lower, upper)) return;
        take_up(pen, LS_COLOR_BOUNDS);
        if (pen->def.parts & LS_DRAW_BOUNDS) ls_pen_box(pen, lower, upper);
    }
    pen->frame = pose_mul(frame_of(pen, body), shape_pose(read_shape(state, id)));
    pen->color = color_of(body, read_shape(state, id)->flags);
    if (pen->def.parts & LS_DRAW_SHAPES) ls_pen_geometry(pen, &link->geometry);
}

static void draw_contact(ls_pen *pen, const ls_state *state, uint32_t id)
{
    if (!constraint_link(state, LS_CONTACTS, id)->point_count || contact_is_hidden(read_contact(state, id))) return;
    const ls_contact contact = ls_describe_contact(state, id);
    take_up(pen, LS_COLOR_CONTACT);
    for (uint32_t i = 0; i < contact.point_count; ++i) {
        const ls_vec3 point = from_origin(pen, contact.points[i]);
        if (ls_pen_reaches(pen, point, point))
            ls_pen_line(pen, point, vec3_add_scaled(point, contact.normal, pen->def.marker_size));
    }
}

static void draw_joint(ls_pen *pen, const ls_state *state, uint32_t id)
{
    const ls_joint_record *joint = read_joint(state, id);
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, id)->bodies;
    if (body_link(state, bodies[0])->type == LS_BODY_ABSENT || body_link(state, bodies[1])->type == LS_BODY_ABSENT)
        return;
    const ls_joint_frame_record frame = ls_joint_frame_of(state, joint->key);
    const ls_pose a = frame_of(pen, read_body(state, bodies[0])), b = frame_of(pen, read_body(state, bodies[1]));
    const ls_pose on_a = pose_mul(a, pose_of(joint->anchor_a, frame.rotation_a));
    const ls_pose on_b = pose_mul(b, pose_of(joint->anchor_b, frame.rotation_b));
    if (!ls_pen_reaches(pen, vec3_min(on_a.position, on_b.position), vec3_max(on_a.position, on_b.position))) return;
    take_up(pen, joint->broken ? LS_COLOR_BROKEN_JOINT : LS_COLOR_JOINT);
    ls_pen_line(pen, a.position, on_a.position);
    ls_pen_line(pen, b.position, on_b.position);
    if (!joint->broken) ls_pen_line(pen, on_a.position, on_b.position);
    draw_axes(pen, on_a);
    draw_axes(pen, on_b);
}

static void draw_center(ls_pen *pen, const ls_state *state, uint32_t id)
{
    const ls_body_record *body = read_body(state, id);
    const ls_pose frame = pose_mul(frame_of(pen, body), pose_of(body->center, body->inertia_rotation));
    if (body_role(body) == LS_BODY_DYNAMIC && ls_pen_reaches(pen, frame.position, frame.position))
        draw_axes(pen, frame);
}

static void draw_each(ls_pen *pen, const ls_state *state, uint32_t parts, ls_section section,
                      void (*draw)(ls_pen *, const ls_state *, uint32_t))
{
    const ls_table *table = &state->tables[section];
    for (uint32_t slot = 0; pen->def.parts & parts && slot < table->count; ++slot) draw(pen, state, table->id_at[slot]);
}

static ls_result check_pen(const ls_pen *pen, ls_error *error)
{
    const ls_draw_def *def = &pen->def;
    const float sizes[3] = {def->region.x, def->region.y, def->region.z};
    ls_quat upright = quat_identity();
    for (int i = 0; i < 3; ++i)
        if (!(sizes[i] >= 0.0f && sizes[i] <= LARGEST_REGION))
            return LS_FAIL(error, LS_ERROR_INVALID, "each part of region must be from 0 to 1e9");
    if (!(def->marker_size > 0.0f && def->marker_size <= LS_MAX_SHAPE_SIZE))
        return LS_FAIL(error, LS_ERROR_INVALID, "marker_size must be above 0, and at most 1e4");
    if (def->parts > LS_DRAW_ALL) return LS_FAIL(error, LS_ERROR_INVALID, "parts has a flag that is no LS_DRAW_*");
    if (pen->capacity ? !pen->lines : def->flush != NULL)
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no buffer for the lines");
    return ls_read_placement(def->origin, &upright, error);
}

typedef struct sitting {
    ls_pen *pen;
    const ls_state *state;
} sitting;

static void draw_solid(void *context, const ls_solid *solid)
{
    ls_pen *pen = ((sitting *)context)->pen;
    const ls_body_record *body = find_record(((sitting *)context)->state, LS_SECTION_BODIES, &solid->body);
    const ls_geometry geometry = {.type = solid->type, .radius = solid->radius, .half_extents = solid->half_extents};
    pen->frame = pose_mul(frame_of(pen, body), solid->pose);
    pen->color = color_of(body, 0);
    const ls_box box = ls_geometry_bounds(&geometry, pen->frame.rotation);
    if (body_role(body) != LS_BODY_ABSENT &&
        ls_pen_reaches(pen, vec3_add(box.lower, pen->frame.position), vec3_add(box.upper, pen->frame.position)))
        ls_pen_geometry(pen, &geometry);
}

static LS_NOINLINE ls_result draw_world(ls_pen *pen, const ls_state *state, ls_error *error)
{
    LS_TRY(check_pen(pen, error));
    pen->everywhere = pen->def.region.x + pen->def.region.y + pen->def.region.z == 0.0f;
    draw_each(pen, state, LS_DRAW_SHAPES | LS_DRAW_BOUNDS, LS_SECTION_SHAPES, draw_shape);
    draw_each(pen, state, LS_DRAW_CONTACTS, LS_SECTION_CONTACTS, draw_contact);
    draw_each(pen, state, LS_DRAW_JOINTS, LS_SECTION_JOINTS, draw_joint);
    draw_each(pen, state, LS_DRAW_CENTERS, LS_SECTION_BODIES, draw_center);
    if (pen->def.parts & LS_DRAW_SHAPES) ls_modules_visit_solids(state, draw_solid, &(sitting){pen, state});
    ls_modules_draw(pen, state);
    flush(pen);
    return LS_OK;
}

ls_result ls_world_draw(const ls_world *world, const ls_draw_def *def, ls_line *lines, uint32_t capacity,
                        uint64_t *count, ls_error *error)
{
    ls_pen pen = {.def = ls_draw_default(), .lines = lines, .capacity = capacity};
    if (count) *count = 0;
    LS_TRY(ls_world_explain_unreadable(world, error));
    LS_TRY(ls_read_definition(def, &pen.def, sizeof pen.def, "ls_draw_def", error));
    pen.callers_mode = ls_float_mode_enter();
    const ls_result result = draw_world(&pen, &world->state, error);
    ls_float_mode_leave(pen.callers_mode);
    if (count) *count = pen.count;
    return result;
}
