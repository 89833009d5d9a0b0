/* A scene's joints; see scene.h. */
#pragma once
#include <lockstep/lockstep.h>

/* Calls of the joints' setters. Only those that are flagged are made. */
typedef struct ls_scene_joint_changes {
    uint8_t limited, sprung, motored; /* a bit for each axis */
    bool has_rotation_spring, has_rotation_motor;
    bool has_frames, has_collide, has_strength, has_locked; /* these take their values from the definition */
    bool has_broken, broken;
    bool has_link, link; /* attaches or detaches it, if it is not so already */
    ls_joint_limit limits[LS_AXIS_COUNT];
    ls_joint_spring springs[LS_AXIS_COUNT];
    ls_joint_motor motors[LS_AXIS_COUNT];
    ls_joint_rotation_spring rotation_spring;
    ls_joint_rotation_motor rotation_motor;
} ls_scene_joint_changes;

/* The places and directions are in the world, and give the definition its frames when the joint is created. */
typedef struct ls_scene_joint {
    ls_joint_def def;
    ls_position anchor, anchor_b;
    ls_vec3 axis;
    ls_quat rotation;
    bool has_anchor_b, has_axis, has_rotation, has_length;
    ls_scene_joint_changes changes;
} ls_scene_joint;
