/* The records of joints; see records.h. */
#pragma once
#include <lockstep/joint.h>

typedef struct ls_joint_record {
    uint64_t key, body_a, body_b;
    uint8_t type, collide;
    uint16_t colour;
    ls_vec3 anchor_a, anchor_b;
    ls_vec3 impulse; /* on B, in the last substep */
} ls_joint_record;
