/* Joints. Their keys are apart from those of bodies. Thread rules are in world.h. */
#pragma once
#include "body.h"

typedef struct ls_joint {
    uint64_t key;
} ls_joint;

enum { LS_JOINT_BALL = 0 /* holds two points together and leaves rotation free */ };

typedef struct ls_joint_def {
    uint32_t size;
    uint32_t type;
    uint64_t key; /* 0 takes one from the counter */
    ls_body body_a, body_b;
    ls_vec3 anchor_a, anchor_b; /* metres, each in its body's frame: see ls_body_local_point */
    uint32_t collide;           /* 1 lets the two bodies collide with each other; 0 */
} ls_joint_def;

LS_API void ls_joint_def_init(ls_joint_def *def, uint32_t size);

static inline ls_joint_def ls_joint_ball(ls_body a, ls_body b)
{
    ls_joint_def def;
    ls_joint_def_init(&def, sizeof def);
    def.type = LS_JOINT_BALL;
    def.body_a = a;
    def.body_b = b;
    return def;
}

/* The bodies must differ, and one must be dynamic. Both calls wake them. `joint` may be NULL. */
LS_API ls_result ls_joint_create(ls_world *world, const ls_joint_def *def, ls_joint *joint);
LS_API ls_result ls_joint_destroy(ls_world *world, ls_joint joint);

/* Fills a definition, whose `size` must be set, that would create the joint again. */
LS_API ls_result ls_joint_get(const ls_world *world, ls_joint joint, ls_joint_def *def);
