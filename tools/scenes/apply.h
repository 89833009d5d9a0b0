/* The parts of ls_scene_populate and ls_scene_apply, for trying a scene file piece by piece. */
#pragma once
#include "scene.h"

/* Without its shapes. */
ls_result scene_create_body(const ls_scene *scene, ls_world *world, ls_body_def def, ls_body *body);
ls_result scene_create_joint(const ls_scene *scene, ls_world *world, const ls_scene_joint *joint);
ls_result scene_create_ragdoll(const ls_scene *scene, ls_world *world, ls_ragdoll_def def);
ls_result scene_change_joint(ls_world *world, ls_joint joint, const ls_scene_joint *given);
ls_result scene_apply_command(const ls_scene *scene, ls_world *world, const ls_scene_command *command);

/* Why the world refused a call, in the words of a scene file. */
const char *scene_refusal(const ls_world *world);

ls_result scene_damage(ls_world *world, ls_position point, const ls_scene_command *command);
ls_result scene_detach(ls_world *world, const ls_scene_command *command);
ls_result scene_direct_deformable(ls_world *world, ls_position origin, ls_scene_op op, const ls_scene_deformable *wish);
