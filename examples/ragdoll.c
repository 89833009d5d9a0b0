/* A character is carried along by its animation, is shot, and falls as a ragdoll whose poses would skin its mesh. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { BONES = LS_HUMANOID_BONES, SHOT_AT = 60, LIMP_AT = 90 };

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    ls_body_def ground_def = ls_body_default();
    ground_def.type = LS_BODY_STATIC;
    const ls_shape_def plane = ls_shape_plane();
    ls_body ground;
    ls_body_create(world, &ground_def, &ground);
    ls_shape_create(world, ground, &plane, NULL);

    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[BONES] = {{.size = sizeof *bones}};
    ls_humanoid_get_bones(&person, bones, BONES, NULL);
    const ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, bones, BONES);
    ls_ragdoll doll;
    if (ls_ragdoll_create(world, &def, &doll) != LS_OK) return 1;
    ls_ragdoll_set_kinematic(world, doll, LS_ALL_BONES, true);

    /* A game would sample these from its animation in each step. */
    ls_bone_pose animated[BONES], skinned[BONES];
    for (int i = 0; i < BONES; ++i) animated[i] = bones[i].rest;
    const ls_quat facing = {0, 0, 0, 1};
    ls_position at = {0, 0, 0};
    for (int step = 0; step < 600; ++step) {
        if (step < SHOT_AT) {
            at.z += LS_FIXED_ONE / 40;
            ls_ragdoll_follow(world, doll, at, facing, animated, BONES);
        } else if (step == SHOT_AT) {
            /* It keeps its speed, and tries to keep its pose for half a second. */
            ls_ragdoll_set_kinematic(world, doll, LS_ALL_BONES, false);
            ls_ragdoll_drive(world, doll, animated, BONES, 10, 1, 200);
            ls_body_apply_impulse(world, ls_ragdoll_body(doll, LS_BONE_CHEST), (ls_vec3){0, 0, 40});
        } else if (step == LIMP_AT) {
            ls_ragdoll_drive(world, doll, animated, BONES, 0, 1, 0);
        }
        ls_world_step(world);
        ls_ragdoll_get_poses(world, doll, 1, at, facing, skinned, BONES);
        if (step % 30 == 0 && step <= 180)
            printf("step %3d: the head is %.2f m up\n", step, (double)skinned[LS_BONE_HEAD].position.y);
    }
    ls_body_state pelvis;
    ls_body_get_state(world, ls_ragdoll_body(doll, LS_BONE_PELVIS), &pelvis);
    ls_world_destroy(world);
    return !(pelvis.asleep && skinned[LS_BONE_HEAD].position.y < 0.4f && skinned[LS_BONE_HEAD].position.z > 1);
}
