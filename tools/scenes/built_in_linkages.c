/* The scenes `ragdolls` and `articulations`. */
#include "builder.h"

enum { STAIRS = 12, FLIGHT_WIDTH = 6, DOLLS_A_FLIGHT = 4, ARM_LINKS = 4, CHAIN_LINKS = 30, STEPS_A_MOVE = 90 };

#define RISE 0.18
#define RUN 0.28

static void add_flight(scene_builder *builder, double z)
{
    for (int i = 0; i < STAIRS; ++i) {
        const double height = RISE * (STAIRS - i), depth = i ? RUN : 2;
        add_body(builder, LS_BODY_STATIC, ls_shape_box((float)depth / 2, (float)height / 2, FLIGHT_WIDTH / 2.0f),
                 RUN * i - depth / 2, height / 2, z);
    }
}

static void direct_doll(scene_builder *builder, uint64_t step, ls_scene_op op, uint64_t key, ls_scene_ragdoll wish)
{
    wish.def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, NULL, LS_HUMANOID_BONES);
    wish.def.key = key;
    draft_add_command(&builder->draft, &(ls_scene_command){.step = step, .op = op, .ragdoll = wish});
}

/* The first two on each flight are held up by the pelvis and keep their pose, until they are let go. */
static void hold_and_drop(scene_builder *builder, const ls_bone_def *bones)
{
    ls_bone_pose *rest = draft_add_array(&builder->draft, LS_HUMANOID_BONES, sizeof *rest);
    for (int i = 0; rest && i < LS_HUMANOID_BONES; ++i) rest[i] = bones[i].rest;
    for (uint64_t step = 0; step <= 30; step += 30)
        for (uint64_t key = 1; key <= builder->draft.scene.ragdoll_count; ++key) {
            if ((key - 1) % DOLLS_A_FLIGHT >= 2) continue;
            direct_doll(builder, step, LS_SCENE_SET_KINEMATIC, key, (ls_scene_ragdoll){.kinematic = !step});
            direct_doll(builder, step, LS_SCENE_DRIVE_RAGDOLL, key,
                        (ls_scene_ragdoll){.poses = rest, .hertz = step ? 0 : 10, .damping = 1, .max_torque = 500});
        }
}

void add_staircases(scene_builder *builder, int flights)
{
    const ls_humanoid person = ls_humanoid_default();
    const uint32_t count = (uint32_t)flights * DOLLS_A_FLIGHT;
    ls_bone_def *bones = draft_add_array(&builder->draft, LS_HUMANOID_BONES, sizeof *bones);
    ls_ragdoll_def *dolls = draft_add_array(&builder->draft, count, sizeof *dolls);
    if (!dolls) return;
    bones->size = sizeof *bones;
    ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL);
    add_scene_ground(builder, FLIGHT_WIDTH * flights + 10);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t flight = i / DOLLS_A_FLIGHT, place = i % DOLLS_A_FLIGHT;
        const double z = (FLIGHT_WIDTH + 1) * (flight - (flights - 1) / 2.0);
        if (!place) add_flight(builder, z);
        dolls[i] = ls_ragdoll_default(i % 2, bones, LS_HUMANOID_BONES);
        dolls[i].key = i + 1;
        dolls[i].position = ls_position_from_doubles(place < 2 ? -1.5 : 0, RISE * STAIRS + 0.1, z + (i % 2 ? 1 : -1));
        dolls[i].rotation = (ls_quat){0, (float)ls_random_int(&builder->random, 0, 16) / 8, -0.125f, 1};
        dolls[i].velocity.x = (float)ls_random_int(&builder->random, 16, 28) / 8;
    }
    builder->draft.scene.ragdolls = dolls;
    builder->draft.scene.ragdoll_count = count;
    hold_and_drop(builder, bones);
}

static ls_scene_joint describe_link(const scene_builder *builder, uint32_t type, ls_body parent, ls_body link,
                                    ls_position anchor, ls_vec3 axis)
{
    ls_scene_joint joint = {.def = ls_joint_default(type, parent, link),
                            .anchor = anchor,
                            .axis = axis,
                            .has_axis = true,
                            .changes = {.has_link = true, .link = true}};
    joint.def.key = builder->draft.scene.joint_count + 1;
    return joint;
}

static void set_servo(ls_scene_joint *joint, float target)
{
    const uint32_t axis = joint->def.type == LS_JOINT_SLIDER ? LS_AXIS_X : LS_AXIS_TWIST;
    joint->changes.sprung = (uint8_t)(1U << axis);
    joint->changes.springs[axis] = (ls_joint_spring){target, 1, 1, 5000};
}

/* It turns about the vertical and slides out, and then has two hinges. */
static void add_arm(scene_builder *builder, ls_body ground, double x, double z)
{
    ls_body parent = ground;
    for (int i = 0; i < ARM_LINKS; ++i) {
        const ls_body link =
            add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.3f, 0.08f, 0.08f), x + 0.3 + 0.6 * i, 0.3, z);
        ls_scene_joint joint = describe_link(builder, i == 1 ? LS_JOINT_SLIDER : LS_JOINT_HINGE, parent, link,
                                             ls_position_from_doubles(x + 0.6 * i, 0.3, z),
                                             i == 1 ? (ls_vec3){1, 0, 0} : (ls_vec3){0, 1, 0});
        set_servo(&joint, 0);
        draft_add_joint(&builder->draft, &joint);
        parent = link;
    }
    ls_shape_def crate = ls_shape_box(0.25f, 0.25f, 0.25f);
    crate.density = 100;
    for (int i = 0; i < 6; ++i)
        add_body(builder, LS_BODY_DYNAMIC, crate, x + 1.5, i % 3 * 0.5 + 0.25, z + (i < 3 ? 0.8 : -0.8));
}

/* Links of 1 kg and a ball of 1,000, let go from the side toward a stack. */
static void add_wrecking_ball(scene_builder *builder, ls_body ground, double x, double z)
{
    const double across = 0.12, down = 0.16, top = 6.9;
    ls_shape_def bead = ls_shape_sphere(0.06f), ball = ls_shape_sphere(0.4f);
    bead.density = 1105;
    ball.density = 3730;
    ls_body parent = ground;
    for (int i = 0; i < CHAIN_LINKS; ++i) {
        const bool is_load = i + 1 == CHAIN_LINKS;
        const double middle = i + (is_load ? 2.5 : 0.5);
        const ls_body link =
            add_body(builder, LS_BODY_DYNAMIC, is_load ? ball : bead, x - across * middle, top - down * middle, z);
        const ls_scene_joint joint =
            describe_link(builder, LS_JOINT_BALL, parent, link,
                          ls_position_from_doubles(x - across * i, top - down * i, z), (ls_vec3){1, 0, 0});
        draft_add_joint(&builder->draft, &joint);
        parent = link;
    }
    for (int i = 0; i < 3; ++i)
        add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.25f, 0.25f, 0.25f), x, 0.25 + 0.5 * i, z);
}

void add_workshops(scene_builder *builder, int count)
{
    const ls_body ground = {builder->next_key};
    add_scene_ground(builder, 5 * count + 20);
    for (int i = 0; i < count; ++i) {
        const double z = 10 * (i - (count - 1) / 2.0);
        add_arm(builder, ground, 0, z - 2.5);
        add_wrecking_ball(builder, ground, 0, z + 2.5);
    }
    const ls_scene *scene = &builder->draft.scene;
    for (uint64_t step = 0; step < scene->steps; step += STEPS_A_MOVE)
        for (uint32_t i = 0; i < scene->joint_count; ++i) {
            if (i % (ARM_LINKS + CHAIN_LINKS) >= ARM_LINKS) continue;
            ls_scene_command command = {.step = step, .op = LS_SCENE_SET_JOINT, .joint.def = scene->joints[i].def};
            const bool slides = command.joint.def.type == LS_JOINT_SLIDER;
            set_servo(&command.joint, (float)ls_random_int(&builder->random, slides ? 0 : -12, slides ? 4 : 12) / 8);
            draft_add_command(&builder->draft, &command);
        }
}
