/* Joints; see docs/joints.md. Their keys are apart from those of bodies.
 *
 * A joint has a frame on each of its two bodies, and its axes measure where frame B is within frame A. Its type locks
 * some axes. Each of the others may be given a limit, a spring and a motor. Units are metres and newtons along a linear
 * axis, and radians and newton metres about an angular one.
 *
 * A key that names no joint is LS_ERROR_NOT_FOUND, and a value out of range is LS_ERROR_INVALID. Every change wakes the
 * two bodies. Thread rules are in world.h. */
#pragma once
#include "body.h"

/* As a bound, a strength or a greatest force: there is none. */
#define LS_UNLIMITED 1e18f

typedef struct ls_joint {
    uint64_t key;
} ls_joint;

enum {
    LS_JOINT_BALL = 0,     /* holds two points together and leaves rotation free */
    LS_JOINT_FIXED = 1,    /* locks everything */
    LS_JOINT_HINGE = 2,    /* leaves LS_AXIS_TWIST free */
    LS_JOINT_SLIDER = 3,   /* leaves LS_AXIS_X free */
    LS_JOINT_DISTANCE = 4, /* locks nothing, and starts with both bounds of LS_AXIS_DISTANCE at its length */
    LS_JOINT_SIX_DOF = 5   /* locks the axes that you choose */
};

enum {
    LS_AXIS_X = 0, /* B's anchor along frame A's x axis */
    LS_AXIS_Y = 1,
    LS_AXIS_Z = 2,
    LS_AXIS_TWIST = 3,   /* the turn about x, from -pi to pi */
    LS_AXIS_SWING_Y = 4, /* the y and z of the rotation vector that takes A's x axis to B's by the shortest way */
    LS_AXIS_SWING_Z = 5,
    LS_AXIS_DISTANCE = 6, /* between the anchors */
    LS_AXIS_CONE = 7,     /* the angle between the two x axes; it takes only a limit */
    LS_AXIS_COUNT = 8
};

/* Sets of the first six axes: bit N is axis N. */
enum { LS_LOCK_TRANSLATION = 0x07, LS_LOCK_ROTATION = 0x38, LS_LOCK_ALL = 0x3f };

typedef struct ls_joint_def {
    uint32_t size;
    uint32_t type;
    uint64_t key; /* 0 takes one from the counter */
    ls_body body_a, body_b;
    ls_vec3 anchor_a, anchor_b;      /* the frames' origins, each in its body's frame: see ls_joint_def_place */
    uint32_t collide;                /* 1 lets the two bodies collide with each other; 0 */
    uint32_t locked;                 /* for LS_JOINT_SIX_DOF alone; 0 */
    ls_quat rotation_a, rotation_b;  /* the frames' axes, likewise; normalised for you */
    float length;                    /* for LS_JOINT_DISTANCE alone; 0 */
    float break_force, break_torque; /* it breaks when its reaction is greater; LS_UNLIMITED */
} ls_joint_def;

LS_API void ls_joint_def_init(ls_joint_def *def, uint32_t size);

static inline ls_joint_def ls_joint_default(uint32_t type, ls_body a, ls_body b)
{
    ls_joint_def def;
    ls_joint_def_init(&def, sizeof def);
    def.type = type;
    def.body_a = a;
    def.body_b = b;
    return def;
}

static inline ls_joint_def ls_joint_ball(ls_body a, ls_body b)
{
    return ls_joint_default(LS_JOINT_BALL, a, b);
}

/* These set both frames of a definition to one frame in the world, as its bodies stand now, so that every axis starts
 * at 0. `axis`, of any length but zero, becomes the frames' x. They only read the world, and leave no message. */
LS_API ls_result ls_joint_def_place(const ls_world *world, ls_joint_def *def, ls_position anchor, ls_vec3 axis);
LS_API ls_result ls_joint_def_place_frame(const ls_world *world, ls_joint_def *def, ls_position anchor,
                                          ls_quat rotation);
/* Sets the two anchors to points in the world, and `length` to the distance between them. */
LS_API ls_result ls_joint_def_span(const ls_world *world, ls_joint_def *def, ls_position anchor_a,
                                   ls_position anchor_b);

/* The bodies must differ, and one must be dynamic. `joint` may be NULL. */
LS_API ls_result ls_joint_create(ls_world *world, const ls_joint_def *def, ls_joint *joint);
LS_API ls_result ls_joint_destroy(ls_world *world, ls_joint joint);

/* A spring's `hertz` is the frequency at which the two bodies alone would swing on it, whatever their masses, and its
 * `damping` is a ratio: 1 is the least that does not overshoot. */
typedef struct ls_joint_limit {
    float lower, upper;   /* -LS_UNLIMITED and LS_UNLIMITED for none */
    float hertz, damping; /* of a spring that acts beyond the bounds; 0 hertz makes them hard */
} ls_joint_limit;

typedef struct ls_joint_spring {
    float target;
    float hertz, damping; /* 0 hertz for no spring */
    float max_force;      /* or torque; may be LS_UNLIMITED */
} ls_joint_spring;

/* As a motor's greatest force: it has none of its own, and the axis's spring damps toward its speed in place of 0. */
#define LS_THROUGH_SPRING (-1.0f)

typedef struct ls_joint_motor {
    float speed;     /* at 0 the motor is a brake, or friction */
    float max_force; /* or torque; 0 for no motor; may be LS_THROUGH_SPRING */
} ls_joint_motor;

/* LS_ERROR_INVALID for an axis that cannot move. The bounds of a twist are within 2 pi of 0 and of each other, and
 * those of other angles within pi of 0. */
LS_API ls_result ls_joint_set_limit(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_limit limit);
LS_API ls_result ls_joint_set_spring(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_spring spring);
LS_API ls_result ls_joint_set_motor(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_motor motor);

/* A spring and a motor on the whole rotation, which work alike at any angle. */
typedef struct ls_joint_rotation_spring {
    ls_quat target; /* frame B's rotation within frame A; normalised for you */
    float hertz, damping, max_torque;
} ls_joint_rotation_spring;

typedef struct ls_joint_rotation_motor {
    ls_vec3 velocity; /* of B relative to A, in frame A's axes */
    float max_torque;
} ls_joint_rotation_motor;

/* LS_ERROR_INVALID if any angular axis is locked. */
LS_API ls_result ls_joint_set_rotation_spring(ls_world *world, ls_joint joint, ls_joint_rotation_spring spring);
LS_API ls_result ls_joint_set_rotation_motor(ls_world *world, ls_joint joint, ls_joint_rotation_motor motor);

/* These change what the definition gave. */
LS_API ls_result ls_joint_set_frames(ls_world *world, ls_joint joint, ls_vec3 anchor_a, ls_quat rotation_a,
                                     ls_vec3 anchor_b, ls_quat rotation_b);
LS_API ls_result ls_joint_set_collide(ls_world *world, ls_joint joint, bool collide);
LS_API ls_result ls_joint_set_strength(ls_world *world, ls_joint joint, float break_force, float break_torque);
/* For LS_JOINT_SIX_DOF alone. What can no longer move loses its limit, spring and motor. */
LS_API ls_result ls_joint_set_locked(ls_world *world, ls_joint joint, uint32_t locked);
/* Breaks a joint now, or mends a broken one. */
LS_API ls_result ls_joint_set_broken(ls_world *world, ls_joint joint, bool broken);

typedef struct ls_joint_state {
    uint32_t size;
    uint32_t broken;
    /* What the joint did to body B in the last step that solved it, in the world's axes and about B's anchor. */
    ls_vec3 force, torque;
    ls_quat rotation; /* of frame B within frame A, now */
    ls_joint_rotation_spring rotation_spring;
    ls_joint_rotation_motor rotation_motor;
} ls_joint_state;

typedef struct ls_joint_axis_state {
    uint32_t size;
    float position, speed; /* now */
    ls_joint_limit limit;
    ls_joint_spring spring;
    ls_joint_motor motor;
    float limit_force, spring_force, motor_force; /* on B, as the last step ended */
} ls_joint_axis_state;

/* Each of these three fills a struct whose `size` must be set. The definition would create the joint again, without
 * its limits, springs and motors. Any axis of any joint can be read. */
LS_API ls_result ls_joint_get(const ls_world *world, ls_joint joint, ls_joint_def *def);
LS_API ls_result ls_joint_get_state(const ls_world *world, ls_joint joint, ls_joint_state *state);
LS_API ls_result ls_joint_get_axis(const ls_world *world, ls_joint joint, uint32_t axis, ls_joint_axis_state *state);

LS_API bool ls_joint_exists(const ls_world *world, ls_joint joint);
/* Returns how many joints there are and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_world_joints(const ls_world *world, ls_joint *joints, uint32_t capacity);
