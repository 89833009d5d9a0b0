/* Filling in a joint's definition. */
#include "core/base/float_mode.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

void ls_joint_def_init(ls_joint_def *def, uint32_t size)
{
    const ls_joint_def whole = {.type = LS_JOINT_BALL,
                                .rotation_a = quat_identity(),
                                .rotation_b = quat_identity(),
                                .break_force = LS_UNLIMITED,
                                .break_torque = LS_UNLIMITED};
    ls_start_definition(def, size, &whole, sizeof whole);
}

/* Gives a whole copy of the caller's definition, with those anchors. */
static ls_result anchor_at(const ls_world *world, const ls_joint_def *given, ls_position a, ls_position b,
                           ls_joint_def *def)
{
    ls_joint_def_init(def, sizeof *def);
    LS_TRY(ls_read_definition(given, def, sizeof *def, "ls_joint_def", NULL));
    LS_TRY(ls_body_local_point(world, def->body_a, a, &def->anchor_a));
    return ls_body_local_point(world, def->body_b, b, &def->anchor_b);
}

static ls_quat within_body(const ls_world *world, ls_body body, ls_quat rotation)
{
    const ls_state *state = &world_in_view(world)->state;
    const ls_quat outer = read_body(state, find_body(state, body.key))->rotation;
    return ls_unit_rotation(quat_mul(quat_conjugate(outer), rotation));
}

static LS_NOINLINE ls_result place(const ls_world *world, ls_joint_def *given, ls_position anchor, ls_quat rotation)
{
    ls_joint_def def;
    const ls_vec3 sizes = vec3_abs(quat_vector(rotation));
    if (!float_is_finite(sizes.x + sizes.y + sizes.z + float_abs(rotation.w))) return LS_ERROR_INVALID;
    LS_TRY(ls_check_rotation(rotation, NULL));
    LS_TRY(anchor_at(world, given, anchor, anchor, &def));
    def.rotation_a = within_body(world, def.body_a, ls_unit_rotation(rotation));
    def.rotation_b = within_body(world, def.body_b, ls_unit_rotation(rotation));
    return ls_write_definition(given, &def, sizeof def);
}

ls_result ls_joint_def_place_frame(const ls_world *world, ls_joint_def *def, ls_position anchor, ls_quat rotation)
{
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = place(world, def, anchor, rotation);
    ls_float_mode_leave(mode);
    return result;
}

/* The shortest turn from x to the axis; half a turn about y if they are opposite. */
static LS_NOINLINE ls_result place_along(const ls_world *world, ls_joint_def *def, ls_position anchor, ls_vec3 axis)
{
    const ls_vec3 sizes = vec3_abs(axis);
    const float largest = float_max(float_max(sizes.x, sizes.y), sizes.z);
    if (!float_is_finite(sizes.x + sizes.y + sizes.z) || largest < LS_TINY) return LS_ERROR_INVALID;
    const ls_vec3 v = vec3_scale(axis, 1.0f / largest);
    const float length = vec3_length(v), across = v.y * v.y + v.z * v.z;
    if (v.x < 0.0f && across < 1e-14f) return place(world, def, anchor, (ls_quat){0, 1, 0, 0});
    /* length + x, in a form that does not cancel. */
    const float w = v.x < 0.0f ? across / (length - v.x) : length + v.x;
    return place(world, def, anchor, quat_normalize((ls_quat){0, -v.z, v.y, w}));
}

ls_result ls_joint_def_place(const ls_world *world, ls_joint_def *def, ls_position anchor, ls_vec3 axis)
{
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = place_along(world, def, anchor, axis);
    ls_float_mode_leave(mode);
    return result;
}

static LS_NOINLINE void measure_length(ls_position a, ls_position b, float *length)
{
    *length = vec3_length(position_difference(b, a));
}

ls_result ls_joint_def_span(const ls_world *world, ls_joint_def *given, ls_position anchor_a, ls_position anchor_b)
{
    ls_joint_def def;
    LS_TRY(anchor_at(world, given, anchor_a, anchor_b, &def));
    const ls_float_mode mode = ls_float_mode_enter();
    measure_length(anchor_a, anchor_b, &def.length);
    ls_float_mode_leave(mode);
    return ls_write_definition(given, &def, sizeof def);
}
