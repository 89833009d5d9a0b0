#include "support/joint_subjects.h"

#include "support/chaos_joints.h"
#include "support/worlds.h"

void build_hinges(ls_world *world)
{
    ls_body last = add_floor(world, 0.6f);
    const ls_body floor = last;
    for (int i = 0; i < 30; ++i) {
        const int row = i / 3, place = i % 3;
        const float share = (float)(i + 1) / 32;
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 1.25 * place, 1.5, 1.5 * row);
        def.rotation = ls_quat_from_axis_angle((ls_vec3){1, share, -0.5f}, 4 * share);
        const ls_body link = add_solid(world, def, ls_shape_box(0.5f, 0.125f, 0.25f));
        ls_joint_def hinge = ls_joint_default(LS_JOINT_HINGE, place ? last : floor, link);
        must(ls_joint_def_place_frame(world, &hinge, ls_position_from_doubles(1.25 * place - 0.625, 1.5, 1.5 * row),
                                      ls_quat_from_axis_angle((ls_vec3){share, 1, 1}, -8 * share)));
        ls_joint joint;
        must(ls_joint_create(world, &hinge, &joint));
        must(ls_joint_set_limit(world, joint, LS_AXIS_TWIST,
                                (ls_joint_limit){-share, 2 * share, (float)(i % 2 * 5), 1}));
        must(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){4 * share - 2, 2048 * share}));
        if (i % 4 == 0) must(ls_joint_set_spring(world, joint, LS_AXIS_TWIST, (ls_joint_spring){share, 2, 0.5f, 1024}));
        last = link;
    }
}

void build_tangle(ls_world *world)
{
    const chaos source = {0};
    dice d = dice_for(&source, world, 7);
    for (uint64_t key = 1; key <= KEYS; ++key) {
        ls_body_def def =
            body_at(LS_BODY_DYNAMIC, (double)(key % 5), 1 + (double)(key / 5 % 2), (double)(key / 10 % 8));
        def.key = key;
        def.angular_damping = 1;
        add_solid(world, def, ls_shape_box(0.25f, 0.25f, 0.125f));
        if (key % 5) chaos_create_joint(&d, 0, (ls_body){key - 1}, (ls_body){key});
    }
    /* More than there are colours. */
    const ls_body hub = add_dynamic(world, ls_shape_sphere(1), 12, 4, 0);
    for (int i = 0; i < 48; ++i)
        chaos_create_joint(&d, 0, add_dynamic(world, ls_shape_sphere(0.25f), 9 + (i & 7), 6, (i >> 3) - 3), hub);
}

void build_dampers(ls_world *world)
{
    ls_shape_def ground = ls_shape_box(8, 0.5f, 8), paddle = ls_shape_box(0.5f, 0.125f, 0.125f);
    ground.friction_combine = LS_COMBINE_MIN_FIRST;
    const ls_body floor = add_solid(world, body_at(LS_BODY_STATIC, 0, -0.5, 0), ground);
    for (uint32_t i = 0; i < 4; ++i) {
        paddle.friction = 0.125f;
        paddle.friction_combine = i % 2 ? LS_COMBINE_AVERAGE_FIRST : LS_COMBINE_MAX;
        ls_joint_def axle = ls_joint_default(LS_JOINT_SIX_DOF, floor, add_dynamic(world, paddle, 1.5 * i, 0.125, 0));
        axle.locked = LS_LOCK_ALL & ~(1U << LS_AXIS_X | 1U << LS_AXIS_TWIST);
        axle.collide = 1;
        must(ls_joint_def_place(world, &axle, ls_position_from_doubles(1.5 * i, 0.125, 0), (ls_vec3){0, 1, 0}));
        ls_joint joint;
        must(ls_joint_create(world, &axle, &joint));
        must(ls_joint_set_spring(world, joint, LS_AXIS_TWIST, (ls_joint_spring){0.5f, 0.25f, 4, 512}));
        must(ls_joint_set_motor(world, joint, LS_AXIS_TWIST,
                                (ls_joint_motor){(float)i, i < 3 ? LS_THROUGH_SPRING : 64}));
    }
}
