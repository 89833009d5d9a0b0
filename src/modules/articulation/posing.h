/* Between the coordinates of joints and the poses and velocities of bodies, outside the solver. All is by id. */
#pragma once
#include "core/world/module.h"
#include "modules/articulation/record.h"

/* A joint as its two bodies stand. */
typedef struct ls_stance {
    uint32_t type;
    ls_quat frame, relative; /* frame A in the world, and frame B within it */
    ls_vec3 gap;             /* from anchor A to anchor B, in frame A, as the next is */
    ls_vec3 speed;
} ls_stance;

ls_stance ls_stance_of(const ls_state *state, uint32_t joint);

/* The part of a vector that a joint of that type has coordinates for. */
static inline ls_vec3 free_part(uint32_t type, ls_vec3 v)
{
    return type == LS_JOINT_BALL ? v : vec3_of(type == LS_JOINT_FIXED ? 0.0f : v.x, 0.0f, 0.0f);
}

/* The nearest rotation that it allows. */
static inline ls_quat allowed_rotation(uint32_t type, ls_quat relative)
{
    if (type == LS_JOINT_BALL) return quat_normalize(relative);
    const ls_quat twist = {relative.x, 0.0f, 0.0f, relative.w};
    return type == LS_JOINT_HINGE && quat_dot(twist, twist) > 1e-12f ? quat_normalize(twist) : quat_identity();
}

void ls_move_articulation(ls_world *world, uint32_t base, ls_position position, ls_quat rotation);
void ls_move_link(ls_world *world, uint32_t joint, ls_vec3 position);
void ls_speed_link(ls_world *world, uint32_t joint, ls_vec3 speed);
void ls_push_link(ls_world *world, uint32_t joint, ls_vec3 force);

/* Puts back on its joint each link that a command has left off it. */
bool ls_close_links(ls_world *world);
