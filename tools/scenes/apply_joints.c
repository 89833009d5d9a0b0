#include "apply.h"

#include <float.h>

static ls_result change_axis(ls_world *world, ls_joint joint, const ls_scene_joint_changes *changes, uint32_t axis)
{
    ls_result result = LS_OK;
    if (changes->limited >> axis & 1) result = ls_joint_set_limit(world, joint, axis, changes->limits[axis]);
    if (result == LS_OK && changes->sprung >> axis & 1)
        result = ls_joint_set_spring(world, joint, axis, changes->springs[axis]);
    if (result == LS_OK && changes->motored >> axis & 1)
        result = ls_joint_set_motor(world, joint, axis, changes->motors[axis]);
    return result;
}

static ls_result change_definition(ls_world *world, ls_joint joint, const ls_scene_joint *given)
{
    const ls_scene_joint_changes *changes = &given->changes;
    const ls_joint_def *def = &given->def;
    ls_result result = LS_OK;
    if (changes->has_frames)
        result = ls_joint_set_frames(world, joint, def->anchor_a, def->rotation_a, def->anchor_b, def->rotation_b);
    if (result == LS_OK && changes->has_collide) result = ls_joint_set_collide(world, joint, def->collide);
    if (result == LS_OK && changes->has_strength)
        result = ls_joint_set_strength(world, joint, def->break_force, def->break_torque);
    if (result == LS_OK && changes->has_locked) result = ls_joint_set_locked(world, joint, def->locked);
    if (result == LS_OK && changes->has_broken) result = ls_joint_set_broken(world, joint, changes->broken);
    return result;
}

static ls_result change_attachment(ls_world *world, ls_joint joint, bool wanted)
{
    ls_link_state state = {.size = sizeof state};
    if ((ls_link_get_state(world, joint, &state) == LS_OK) == wanted) return LS_OK;
    return wanted ? ls_articulation_attach(world, joint) : ls_articulation_detach(world, joint);
}

ls_result scene_change_joint(ls_world *world, ls_joint joint, const ls_scene_joint *given)
{
    const ls_scene_joint_changes *changes = &given->changes;
    ls_result result = change_definition(world, joint, given);
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT && result == LS_OK; ++axis)
        result = change_axis(world, joint, changes, axis);
    if (result == LS_OK && changes->has_rotation_spring)
        result = ls_joint_set_rotation_spring(world, joint, changes->rotation_spring);
    if (result == LS_OK && changes->has_rotation_motor)
        result = ls_joint_set_rotation_motor(world, joint, changes->rotation_motor);
    return result == LS_OK && changes->has_link ? change_attachment(world, joint, changes->link) : result;
}

/* A plain ball joint keeps its bodies' own axes, which costs least. */
static ls_result place(const ls_world *world, const ls_scene_joint *joint, ls_position origin, ls_joint_def *def)
{
    const ls_position a = ls_fixed_vec3_add(origin, joint->anchor);
    const ls_scene_joint_changes *changes = &joint->changes;
    const bool plain = def->type == LS_JOINT_BALL && !(changes->limited | changes->sprung | changes->motored) &&
                       !changes->has_rotation_spring && !changes->has_rotation_motor;
    ls_result result = LS_OK;
    if (joint->has_rotation)
        result = ls_joint_def_place_frame(world, def, a, joint->rotation);
    else if (joint->has_axis || !plain)
        result = ls_joint_def_place(world, def, a, joint->has_axis ? joint->axis : (ls_vec3){1, 0, 0});
    if (result != LS_OK) return result;
    return ls_joint_def_span(world, def, a, joint->has_anchor_b ? ls_fixed_vec3_add(origin, joint->anchor_b) : a);
}

ls_result scene_create_joint(const ls_scene *scene, ls_world *world, const ls_scene_joint *joint)
{
    ls_joint_def def = joint->def;
    /* Placing leaves no message, so if it fails, ls_joint_create must refuse and say why. */
    if (place(world, joint, scene->origin, &def) != LS_OK) def.anchor_a = (ls_vec3){FLT_MAX, FLT_MAX, FLT_MAX};
    if (joint->has_length) def.length = joint->def.length;
    ls_joint created;
    const ls_result result = ls_joint_create(world, &def, &created);
    return result == LS_OK ? scene_change_joint(world, created, joint) : result;
}
