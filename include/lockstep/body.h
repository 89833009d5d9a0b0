/* Rigid bodies. Units are metres, kilograms, seconds and radians; vectors are in the world's axes.
 * A key that names no body is LS_ERROR_NOT_FOUND. Every change wakes the body's island. Thread rules are in world.h. */
#pragma once
#include "world.h"

/* Callers choose keys from 1 to LS_MAX_KEY. Those above come from the world's counter. */
#define LS_MAX_KEY UINT64_C(0x7fffffffffffffff)
#define LS_MAX_NAME_BYTES 127

typedef struct ls_body {
    uint64_t key;
} ls_body;

enum {
    LS_BODY_STATIC = 0,    /* never moves by itself */
    LS_BODY_KINEMATIC = 1, /* moves at its velocity, whatever it meets */
    LS_BODY_DYNAMIC = 2
};

typedef struct ls_body_def {
    uint32_t size;
    uint32_t type;    /* LS_BODY_DYNAMIC */
    uint64_t key;     /* 0 takes one from the counter */
    const char *name; /* UTF-8, shown in replays; copied; may be NULL */
    ls_position position;
    ls_quat rotation; /* normalised for you */
    ls_vec3 velocity; /* of the centre of mass */
    ls_vec3 angular_velocity;
    float linear_damping; /* 1/s; 0 */
    float angular_damping;
} ls_body_def;

LS_API void ls_body_def_init(ls_body_def *def, uint32_t size);

static inline ls_body_def ls_body_default(void)
{
    ls_body_def def;
    ls_body_def_init(&def, sizeof def);
    return def;
}

/* LS_ERROR_EXISTS if the key is taken. `body` may be NULL. A dynamic body has 1 kg until a shape gives it mass. */
LS_API ls_result ls_body_create(ls_world *world, const ls_body_def *def, ls_body *body);
/* Its shapes and joints go with it, and whatever touched it wakes. */
LS_API ls_result ls_body_destroy(ls_world *world, ls_body body);

/* Teleports a body of any type. */
LS_API ls_result ls_body_set_pose(ls_world *world, ls_body body, ls_position position, ls_quat rotation);
/* LS_ERROR_INVALID for a static body. */
LS_API ls_result ls_body_set_velocity(ls_world *world, ls_body body, ls_vec3 velocity);
LS_API ls_result ls_body_set_angular_velocity(ls_world *world, ls_body body, ls_vec3 angular_velocity);
LS_API ls_result ls_body_set_damping(ls_world *world, ls_body body, float linear, float angular);

/* Impulses (N s, N m s) change the velocity at once. Forces and torques (N, N m) add up and act throughout the next
 * step. Without a point they act at the centre of mass. LS_ERROR_INVALID unless the body is dynamic. */
LS_API ls_result ls_body_apply_impulse(ls_world *world, ls_body body, ls_vec3 impulse);
LS_API ls_result ls_body_apply_impulse_at(ls_world *world, ls_body body, ls_vec3 impulse, ls_position point);
LS_API ls_result ls_body_apply_angular_impulse(ls_world *world, ls_body body, ls_vec3 impulse);
LS_API ls_result ls_body_apply_force(ls_world *world, ls_body body, ls_vec3 force);
LS_API ls_result ls_body_apply_force_at(ls_world *world, ls_body body, ls_vec3 force, ls_position point);
LS_API ls_result ls_body_apply_torque(ls_world *world, ls_body body, ls_vec3 torque);

typedef struct ls_body_state {
    ls_position position; /* of the body's frame */
    ls_quat rotation;
    ls_vec3 velocity; /* of the centre of mass */
    ls_vec3 angular_velocity;
    uint32_t type;
    uint32_t asleep; /* 0 for a static body */
} ls_body_state;

/* In the body's frame. The inertia tensor is diagonal in the axes that `inertia_rotation` turns to. */
typedef struct ls_mass {
    float mass;
    ls_vec3 center;
    ls_vec3 inertia;
    ls_quat inertia_rotation;
} ls_mass;

LS_API bool ls_body_exists(const ls_world *world, ls_body body);
LS_API ls_result ls_body_get_state(const ls_world *world, ls_body body, ls_body_state *state);
/* Mass and inertia are 0 unless the body is dynamic. */
LS_API ls_result ls_body_get_mass(const ls_world *world, ls_body body, ls_mass *mass);
LS_API ls_result ls_body_get_damping(const ls_world *world, ls_body body, float *linear, float *angular);
/* NULL if it has none. Valid until the world next changes. */
LS_API const char *ls_body_name(const ls_world *world, ls_body body);

/* Between the world and the body's frame. */
LS_API ls_result ls_body_local_point(const ls_world *world, ls_body body, ls_position point, ls_vec3 *local);
LS_API ls_result ls_body_world_point(const ls_world *world, ls_body body, ls_vec3 local, ls_position *point);

/* Returns how many bodies there are and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_world_bodies(const ls_world *world, ls_body *bodies, uint32_t capacity);
