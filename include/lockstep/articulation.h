/* Articulations: trees of bodies whose joints are solved in reduced coordinates, so that they cannot stretch under any
 * load; see docs/articulations.md.
 *
 * A link is a body that is body B of an attached joint, and body A is its parent. The base is the body that has no
 * parent: floating if it is dynamic, and fixed if it is static or kinematic. All of body.h and joint.h applies to them.
 *
 * A joint's coordinates are a vector in the axes of its frame A. A hinge or a slider has only x; a ball's position is a
 * rotation vector. A key that names nothing is LS_ERROR_NOT_FOUND. Every change wakes the articulation. Thread rules
 * are in world.h. */
#pragma once
#include "joint.h"

/* The most joints from a base to a link. */
#define LS_MAX_LINK_DEPTH 256

/* Makes body B of a fixed, hinge, slider or ball joint a link of body A. LS_ERROR_EXISTS if B has a parent,
 * LS_ERROR_INVALID for another type or if it would close a loop, and LS_ERROR_LIMIT beyond LS_MAX_LINK_DEPTH. */
LS_API ls_result ls_articulation_attach(ls_world *world, ls_joint joint);
/* Makes it an ordinary joint again. Its body B becomes the base of the links beyond. */
LS_API ls_result ls_articulation_detach(ls_world *world, ls_joint joint);

/* Teleports a base with all its links, whose velocities turn with them. LS_ERROR_INVALID for a link. */
LS_API ls_result ls_articulation_set_pose(ls_world *world, ls_body base, ls_position position, ls_quat rotation);

/* The next three are LS_ERROR_INVALID if the joint is not attached, is suspended, or lacks a coordinate that is not 0.
 * The first two move the link and all beyond it at once, and leave every other joint's coordinates as they were. */
LS_API ls_result ls_link_set_position(ls_world *world, ls_joint joint, ls_vec3 position); /* rad or m */
LS_API ls_result ls_link_set_speed(ls_world *world, ls_joint joint, ls_vec3 speed);       /* rad/s or m/s */
/* N m or N on the link, and the opposite on its parent, throughout the next step. Calls add up. */
LS_API ls_result ls_link_apply_force(ls_world *world, ls_joint joint, ls_vec3 force);

typedef struct ls_link_state {
    uint32_t size;
    /* 1 while it is solved as an ordinary joint, if at all: it is broken, the link is not dynamic, or one of the two
     * bodies is disabled or has a locked axis. */
    uint32_t suspended;
    ls_body link, parent, base;
    ls_vec3 position, speed;
    ls_vec3 force;  /* of its limits, springs and motors, on average over the last step that solved it */
    uint32_t depth; /* 1 if the parent is the base */
} ls_link_state;

/* Fills a struct whose `size` must be set. LS_ERROR_NOT_FOUND for a joint that is not attached, too. */
LS_API ls_result ls_link_get_state(const ls_world *world, ls_joint joint, ls_link_state *state);

/* The attached joint that makes the body a link, or key 0. */
LS_API ls_joint ls_body_link_joint(const ls_world *world, ls_body body);

/* Returns how many attached joints lie beyond the body and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_articulation_joints(const ls_world *world, ls_body body, ls_joint *joints, uint32_t capacity);
