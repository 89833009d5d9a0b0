/* The scene `immediate`, which has five kinds of joint, a motor, a spring, limits and a mesh. */
#include "builder.h"

enum { YARD = 8 };

static ls_scene_joint describe_joint(const scene_builder *builder, uint32_t type, ls_body a, ls_body b, double x,
                                     double y, double z, ls_vec3 axis)
{
    ls_scene_joint joint = {.def = ls_joint_default(type, a, b),
                            .anchor = ls_position_from_doubles(x, y, z),
                            .axis = axis,
                            .has_axis = true};
    joint.def.key = builder->draft.scene.joint_count + 1;
    return joint;
}

/* A motor turns its beam, on whose end a weight hangs by a rod. */
static void add_mill(scene_builder *builder, double x, double z)
{
    const ls_body post = add_body(builder, LS_BODY_STATIC, ls_shape_cylinder(0.1f, 0.9f), x, 0.9, z);
    const ls_body beam = add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(1.5f, 0.1f, 0.1f), x, 1.9, z);
    const ls_body weight = add_body(builder, LS_BODY_DYNAMIC, ls_shape_cone(0.25f, 0.25f), x + 1.4, 0.6, z);
    ls_scene_joint hinge = describe_joint(builder, LS_JOINT_HINGE, post, beam, x, 1.9, z, (ls_vec3){0, 1, 0});
    hinge.changes.motored = 1U << LS_AXIS_TWIST;
    hinge.changes.motors[LS_AXIS_TWIST] = (ls_joint_motor){1.5f, 2000};
    draft_add_joint(&builder->draft, &hinge);
    ls_scene_joint rod = describe_joint(builder, LS_JOINT_DISTANCE, beam, weight, x + 1.4, 1.8, z, (ls_vec3){1, 0, 0});
    rod.anchor_b = ls_position_from_doubles(x + 1.4, 0.85, z);
    rod.has_anchor_b = true;
    draft_add_joint(&builder->draft, &rod);
}

/* A sprung table, with a ball fixed to it, and a bowl for what rolls off. */
static void add_table(scene_builder *builder, ls_body ground, double x, double z)
{
    static const float line[][2] = {{1.5f, 0.5f}, {1, 0.15f}, {0.01f, 0.02f}};
    const ls_body top = add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.5f, 0.05f, 0.5f), x, 0.8, z);
    const ls_body knob = add_body(builder, LS_BODY_DYNAMIC, ls_shape_sphere(0.1f), x + 0.1, 0.95, z);
    ls_scene_joint slider = describe_joint(builder, LS_JOINT_SLIDER, ground, top, x, 0.8, z, (ls_vec3){0, 1, 0});
    slider.changes.sprung = slider.changes.limited = 1U << LS_AXIS_X;
    slider.changes.springs[LS_AXIS_X] = (ls_joint_spring){0, 3, 0.3f, LS_UNLIMITED};
    slider.changes.limits[LS_AXIS_X] = (ls_joint_limit){-0.2f, 0.2f, 0, 0};
    draft_add_joint(&builder->draft, &slider);
    const ls_scene_joint weld =
        describe_joint(builder, LS_JOINT_FIXED, top, knob, x + 0.1, 0.85, z, (ls_vec3){1, 0, 0});
    draft_add_joint(&builder->draft, &weld);
    lathe room;
    const ls_mesh_def bowl = turn_on_lathe(&room, line, COUNT_OF(line), 12);
    ls_asset *mesh = NULL;
    ls_error error;
    if (ls_mesh_create(&bowl, NULL, &mesh, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    add_body(builder, LS_BODY_STATIC, ls_shape_mesh(draft_add_asset(&builder->draft, mesh)), x, 0, z);
    add_body(builder, LS_BODY_DYNAMIC, ls_shape_capsule(0.15f, 0.15f), x - 0.2, 1.4, z + 0.1);
    add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.15f, 0.15f, 0.15f), x + 0.9, 0.7, z + 0.3);
}

void add_fairground(scene_builder *builder, int yards)
{
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def *bones = draft_add_array(&builder->draft, LS_HUMANOID_BONES, sizeof *bones);
    ls_ragdoll_def *dolls = draft_add_array(&builder->draft, (size_t)yards, sizeof *dolls);
    if (!dolls) return;
    bones->size = sizeof *bones;
    ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL);
    const ls_body ground = {builder->next_key};
    add_scene_ground(builder, YARD * yards / 2.0 + 6);
    for (int i = 0; i < yards; ++i) {
        const double z = YARD * (i - (yards - 1) / 2.0);
        add_mill(builder, 3, z);
        add_table(builder, ground, -3, z);
        dolls[i] = ls_ragdoll_default(LS_RAGDOLL_JOINTED, bones, LS_HUMANOID_BONES);
        dolls[i].key = (uint64_t)i + 1;
        dolls[i].position = ls_position_from_doubles(0, 0.1, z + 1.5);
        dolls[i].rotation = (ls_quat){0.125f, (float)ls_random_int(&builder->random, 0, 16) / 8, 0, 1};
        dolls[i].velocity.x = 2;
    }
    add_shower(builder, 1, 3, 1, 0.7);
    builder->draft.scene.ragdolls = dolls;
    builder->draft.scene.ragdoll_count = (uint32_t)yards;
    builder->draft.scene.immediate = true;
}
