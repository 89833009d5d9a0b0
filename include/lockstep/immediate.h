/* Immediate mode: the library's narrow phase and solver on your own arrays, with no world. See docs/immediate-mode.md.
 *
 * All state is in those arrays, so copying them is a snapshot. Equal arrays give equal bits on every machine and back
 * end; their order counts. Objects name each other by index. A call that fails has changed nothing. */
#pragma once
#include "joint.h"
#include "shape.h"
#include "world.h"

/* Scratch memory and a choice of kernels. No result depends on what it has been used for. One thread at a time may use
 * it; any number of them may run at once. */
typedef struct ls_immediate ls_immediate;

/* `backend` is LS_BACKEND_BEST or another of the processor's. It allocates only when a scene outgrows all before. */
LS_API ls_result ls_immediate_create(ls_backend backend, const ls_allocator *allocator, ls_immediate **immediate,
                                     ls_error *error);
/* NULL is ignored. */
LS_API void ls_immediate_destroy(ls_immediate *immediate);

/* The fields are those of ls_body_def. With a mass of 0 nothing pushes it, and it moves at its velocity. */
typedef struct ls_immediate_body {
    ls_position position;
    ls_quat rotation;
    ls_vec3 velocity, angular_velocity;
    ls_vec3 force, torque; /* at the centre of mass; solving clears them */
    ls_mass mass;
    float linear_damping, angular_damping, gravity_scale;
    uint32_t flags;       /* only LS_BODY_LOCK_* */
    uint32_t reserved[7]; /* zero */
} ls_immediate_body;

/* At rest there, with no mass, and otherwise as ls_body_default. */
LS_API void ls_immediate_body_init(ls_immediate_body *body, ls_position position);
/* The mass properties that a dynamic body would have from those shapes. LS_ERROR_INVALID if they have no mass. */
LS_API ls_result ls_immediate_mass(const ls_shape_def *shapes, uint32_t count, ls_mass *mass, ls_error *error);

/* Of the definition, the geometry, pose and material count. Its asset is yours to keep alive. */
typedef struct ls_immediate_shape {
    const ls_shape_def *def;
    uint32_t body;
    uint32_t reserved; /* zero */
} ls_immediate_shape;

#define LS_IMMEDIATE_POINTS 4

/* With this flag the manifold is yours, from collision detection of your own, and ls_immediate_collide takes it in. */
enum { LS_IMMEDIATE_OWN_MANIFOLD = 1 << 0 };

/* A pair of shapes that may touch. Start from all zero, set the two indices, and keep it from step to step.
 *
 * A mesh or height field may need up to 8 manifolds, for triangles that face different ways. Give its pair as many
 * entries in a row as you will allow; if there are too few, the deepest are kept. */
typedef struct ls_immediate_contact {
    uint32_t shape_a, shape_b;
    uint32_t flags;
    /* ls_immediate_collide writes the rest. Before solving you may change the friction and the restitution, or set the
     * count to 0. Points and separations are found again only when the pair has moved by 1 cm or so. */
    uint32_t point_count;
    ls_vec3 normal;                         /* from A to B */
    ls_vec3 points[LS_IMMEDIATE_POINTS];    /* from the origin of B's body, in the world's axes */
    float separations[LS_IMMEDIATE_POINTS]; /* negative in overlap */
    uint32_t triangle, material;            /* in a mesh or height field; otherwise 0 */
    float friction, restitution;
    float impulse;        /* N s along the normal, from ls_immediate_solve */
    uint32_t reserved[8]; /* zero */
    /* For warm starting. It starts afresh if it is zeroed or spoilt, or if a shape changes. */
    uint64_t cache[28];
} ls_immediate_contact;

typedef struct ls_immediate_axis {
    ls_joint_limit limit;
    ls_joint_spring spring;
    ls_joint_motor motor;
} ls_immediate_axis;

/* The fields are those of joint.h, and may be changed at any time. It never breaks, nor keeps a pair from colliding. */
typedef struct ls_immediate_joint {
    uint32_t type, locked;
    uint32_t body_a, body_b;
    ls_vec3 anchor_a, anchor_b;
    ls_quat rotation_a, rotation_b;
    ls_immediate_axis axes[LS_AXIS_COUNT]; /* a distance joint's length is the limit of LS_AXIS_DISTANCE */
    ls_joint_rotation_spring spring;
    ls_joint_rotation_motor motor;
    ls_vec3 force, torque; /* on B, from ls_immediate_solve */
    uint32_t reserved[9];  /* zero */
    uint64_t cache[25];    /* as a contact's */
} ls_immediate_joint;

/* With no limit, spring or motor, and both frames at `anchor` and `rotation` in the world, as the bodies stand now.
 * `bodies` holds at least A and B. LS_ERROR_INVALID for a bad pointer or pose. */
LS_API ls_result ls_immediate_joint_init(ls_immediate_joint *joint, uint32_t type, const ls_immediate_body *bodies,
                                         uint32_t body_a, uint32_t body_b, ls_position anchor, ls_quat rotation);

/* Each array holds up to 2^24 items, and may be NULL if it has none. */
typedef struct ls_immediate_scene {
    uint32_t size;
    uint32_t reserved;           /* zero */
    const ls_settings *settings; /* NULL for those of ls_world_default. Sleep and the hit threshold play no part */
    ls_immediate_body *bodies;
    uint32_t body_count;
    const ls_immediate_shape *shapes;
    uint32_t shape_count;
    ls_immediate_contact *contacts;
    uint32_t contact_count;
    ls_immediate_joint *joints;
    uint32_t joint_count;
} ls_immediate_scene;

/* Brings each contact up to date. A pair in which neither body has mass gets no points. It reads no joint. An error
 * names the item and the field: "bodies[3]: velocity.x is not a finite number". */
LS_API ls_result ls_immediate_collide(ls_immediate *immediate, const ls_immediate_scene *scene, ls_error *error);

/* One step: adds gravity and the forces, solves the joints and the contacts, and moves the bodies. It reads no shape.
 */
LS_API ls_result ls_immediate_solve(ls_immediate *immediate, const ls_immediate_scene *scene, ls_error *error);
