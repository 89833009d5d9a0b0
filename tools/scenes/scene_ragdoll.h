/* What a scene's commands hold for ragdolls. */
#pragma once
#include <lockstep/lockstep.h>

typedef struct ls_scene_ragdoll {
    ls_ragdoll_def def; /* but for a creation, only its key, its number of bones and the model's frame */
    const ls_bone_pose *poses;
    float hertz, damping, max_torque;
    uint32_t bone;
    bool kinematic;
} ls_scene_ragdoll;
