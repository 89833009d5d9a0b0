/* Ways to step other than ls_world_step, and the clock and poses of a game loop. See docs/stepping.md.
 * Thread rules are in world.h. */
#pragma once
#include "shape.h"

/* Turns the time that frames take into whole steps, without drift. It is the game's, and no part of any world. */
typedef struct ls_accumulator {
    uint32_t rate;          /* steps a second, as in the world's settings */
    uint32_t max_steps;     /* in one frame; time beyond them is dropped, so the game slows down and does not stall */
    uint64_t remainder;     /* billionths of a step; 0 at first */
    uint64_t dropped_steps; /* so far */
} ls_accumulator;

/* Returns how many steps to run now. */
LS_API uint32_t ls_accumulator_advance(ls_accumulator *accumulator, uint64_t elapsed_ns);
/* The share of a step that is left over, from 0 to just under 1. */
LS_API float ls_accumulator_alpha(const ls_accumulator *accumulator);

/* Where to draw a body's frame. */
typedef struct ls_render_pose {
    ls_body body;
    uint64_t user_data;
    ls_position position;
    ls_quat rotation;
} ls_render_pose;

/* Each body `alpha`, from 0 to 1, of the way through the last step; or, as its flags say, that far into the next or
 * where it is. One that was teleported or restored since is where it is. A key that names no body gets a pose of all
 * zeros and makes the result LS_ERROR_NOT_FOUND; the others are still written. */
LS_API ls_result ls_world_render_poses(const ls_world *world, float alpha, const ls_body *bodies, uint32_t count,
                                       ls_render_pose *poses);
/* The same, in no set order, for each body that may be elsewhere than at the last call with this `cursor`, however many
 * steps ago that was. A cursor starts at 0, which gives all bodies, as does a restore. If `*count` comes out above
 * `capacity` the result is LS_ERROR_LIMIT, and the cursor stays. */
LS_API ls_result ls_world_moved_poses(const ls_world *world, float alpha, uint64_t *cursor, ls_render_pose *poses,
                                      uint32_t capacity, uint32_t *count);

/* The split step: ls_world_step in two halves, with the contacts open to edits in between. Meanwhile reads and queries
 * work; other commands, saving and serializing are LS_ERROR_BUSY, the hash is 0, and a restore abandons the step. */
LS_API ls_result ls_world_collide(ls_world *world);
LS_API ls_result ls_world_solve(ls_world *world);

#define LS_MAX_CONTACT_POINTS 4

/* Where two shapes touch, or are about to. */
typedef struct ls_contact {
    ls_shape a, b;
    uint32_t part; /* 0, but a mesh or height field has one for each patch that is touched */
    uint32_t point_count;
    ls_position points[LS_MAX_CONTACT_POINTS]; /* midway between the surfaces */
    float separations[LS_MAX_CONTACT_POINTS];  /* metres; below 0 where they overlap */
    ls_vec3 normal;                            /* from A to B */
    float friction, restitution;
    uint32_t triangle, material; /* of B, if it is a mesh or height field; otherwise LS_NO_TRIANGLE and 0 */
    uint32_t reserved[5];
} ls_contact;

/* The rest of the split step is LS_ERROR_INVALID except between ls_world_collide and ls_world_solve. */

/* The contacts of awake bodies, by rising keys: those of `bodies`, or all if that is NULL. `*count` is how many there
 * are, and the first `capacity` are written. */
LS_API ls_result ls_world_contacts(ls_world *world, const ls_body *bodies, uint32_t body_count, ls_contact *contacts,
                                   uint32_t capacity, uint32_t *count);

/* Edits are commands, so they are recorded, and they last for this step. The two shapes may come in either order. */

/* The pair is neither solved nor swept, whether or not it has a contact yet. It reports no begin or hit, and if it had
 * begun it ends. Shape number 0 stands for all of a body's shapes. Sensors are not affected. */
LS_API ls_result ls_contact_disable(ls_world *world, ls_shape a, ls_shape b);
/* These two are LS_ERROR_NOT_FOUND unless ls_world_contacts would list the contact. The friction is static too. */
LS_API ls_result ls_contact_set_material(ls_world *world, ls_shape a, ls_shape b, uint32_t part, float friction,
                                         float restitution);
/* Friction drags `b` over `a` at that velocity, in m/s and the world's axes, in place of the materials' own. */
LS_API ls_result ls_contact_set_surface_velocity(ls_world *world, ls_shape a, ls_shape b, uint32_t part,
                                                 ls_vec3 velocity);

/* Starts a step on a thread of the world's own, which calls its job system and its allocator. Until ls_world_step_end:
 *
 * - The reads of body.h but ls_body_shapes, the settings and the step number show the state before the step, with the
 *   caller's writes over it.
 * - Writes but bundles return LS_OK and wait in a queue. A new body or joint needs a key, and a new shape a number; a
 *   height field can be edited only if it was there before the step.
 * - All else is LS_ERROR_BUSY, or gives 0 or nothing, but for destroying the world, which waits for the step. */
LS_API ls_result ls_world_step_begin(ls_world *world);

typedef struct ls_write_error {
    uint32_t index; /* how many writes were queued before it */
    ls_error error;
} ls_write_error;

/* Waits for the step, gives the queued writes in order, and returns the step's result. `*count` is how many were
 * refused, and the first `capacity` are written. `errors` and `count` may be NULL. */
LS_API ls_result ls_world_step_end(ls_world *world, ls_write_error *errors, uint32_t capacity, uint32_t *count);
