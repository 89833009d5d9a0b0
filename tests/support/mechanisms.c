#include "support/mechanisms.h"

#include <math.h>

ls_world *new_workshop(bool gravity)
{
    return new_world_with((ls_vec3){0, gravity ? (float)-GRAVITY : 0, 0}, false);
}

ls_shape_def weighing(ls_shape_def shape, float mass)
{
    ls_world *scales = new_world();
    ls_mass found;
    must(ls_body_get_mass(scales, add_dynamic(scales, shape, 0, 0, 0), &found));
    ls_world_destroy(scales);
    shape.density *= mass / found.mass;
    return shape;
}

ls_body add_ground(ls_world *world)
{
    const ls_body_def def = body_at(LS_BODY_STATIC, 0, 0, 0);
    ls_body ground = {0};
    must(ls_body_create(world, &def, &ground));
    return ground;
}

ls_joint add_placed(ls_world *world, ls_joint_def def, spot anchor, ls_vec3 axis)
{
    ls_joint joint = {0};
    must(ls_joint_def_place(world, &def, ls_position_from_doubles(anchor.x, anchor.y, anchor.z), axis));
    must(ls_joint_create(world, &def, &joint));
    return joint;
}

ls_joint mount(ls_world *world, uint32_t type, ls_body body, ls_vec3 axis)
{
    return add_placed(world, ls_joint_default(type, add_ground(world), body), (spot){0, 0, 0}, axis);
}

ls_joint_state joint_state_of(const ls_world *world, ls_joint joint)
{
    ls_joint_state state = {.size = sizeof state};
    must(ls_joint_get_state(world, joint, &state));
    return state;
}

ls_joint_axis_state axis_of(const ls_world *world, ls_joint joint, uint32_t axis)
{
    ls_joint_axis_state state = {.size = sizeof state};
    must(ls_joint_get_axis(world, joint, axis, &state));
    return state;
}

double angle_between(ls_quat a, ls_quat b)
{
    const ls_quat turn = ls_quat_mul(b, (ls_quat){-a.x, -a.y, -a.z, a.w});
    return 2 * atan2(length_of((ls_vec3){turn.x, turn.y, turn.z}), fabs((double)turn.w));
}
