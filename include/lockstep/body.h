/* Rigid bodies. Units are metres, kilograms, seconds and radians; vectors are in the world's axes.
 * A key that names no body is LS_ERROR_NOT_FOUND. A change wakes the body's island unless it says otherwise.
 * Thread rules are in world.h. */
#pragma once
#include "world.h"

/* Callers choose keys from 1 to LS_MAX_KEY. Those above come from the world's counter, up to LS_FIRST_PART_KEY.
 * From there on they name the parts that the library makes for an owner, such as the pieces of a broken body. */
#define LS_MAX_KEY UINT64_C(0x7fffffffffffffff)
#define LS_FIRST_PART_KEY UINT64_C(0xc000000000000000)
#define LS_MAX_NAME_BYTES 127

typedef struct ls_body {
    uint64_t key;
} ls_body;

enum {
    LS_BODY_STATIC = 0,    /* never moves by itself */
    LS_BODY_KINEMATIC = 1, /* moves at its velocity, up to the speed caps, whatever it meets */
    LS_BODY_DYNAMIC = 2
};

enum {
    /* A locked axis is one of the world's. */
    LS_BODY_LOCK_X = 1 << 0,
    LS_BODY_LOCK_Y = 1 << 1,
    LS_BODY_LOCK_Z = 1 << 2,
    LS_BODY_LOCK_TURN_X = 1 << 3,
    LS_BODY_LOCK_TURN_Y = 1 << 4,
    LS_BODY_LOCK_TURN_Z = 1 << 5,
    LS_BODY_BULLET = 1 << 6,    /* swept against moving bodies too, not only static ones */
    LS_BODY_NO_SWEEP = 1 << 7,  /* not swept at all, so it may pass through thin walls */
    LS_BODY_STABILIZE = 1 << 8, /* damped while it is slow and something bears on it, so heaps settle sooner */
    LS_BODY_DISABLED = 1 << 9,  /* out of the simulation and of queries; its joints hold nothing */
    LS_BODY_SLEEP_EVENTS = 1 << 10,
    LS_BODY_MOVE_EVENTS = 1 << 11,
    LS_BODY_REPORT_IMMOVABLE = 1 << 12, /* kinematic: its contact events also cover static and kinematic bodies */
    LS_BODY_EXTRAPOLATE = 1 << 13,      /* for rendering: ahead by its velocity, and not between its last two poses */
    LS_BODY_NO_SMOOTHING = 1 << 14      /* for rendering: its last pose as it is */
};

#define LS_WORLDS_SLEEP_SPEED (-1.0f)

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
    /* The options, which ls_body_set_options can change. */
    uint32_t flags;          /* 0 */
    float gravity_scale;     /* 1 */
    float max_speed;         /* m/s, under the world's; no more than that */
    float max_angular_speed; /* rad/s, likewise */
    float sleep_speed;       /* m/s; LS_WORLDS_SLEEP_SPEED. With 0 the body never sleeps by itself */
    uint32_t substeps;       /* 1 to 64; 1. An island takes the largest of its bodies' and the world's */
    uint32_t iterations;     /* likewise */
    uint64_t user_data;      /* state, and recorded, so not a pointer; 0 */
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

/* Fills a definition, whose `size` must be set, that would create the body as it is now. Its name is lent. */
LS_API ls_result ls_body_get(const ls_world *world, ls_body body, ls_body_def *def);
/* Takes only the options from `def`: get, change and set. A sleeping body wakes only if its flags or gravity change. */
LS_API ls_result ls_body_set_options(ls_world *world, ls_body body, const ls_body_def *def);
/* Sets or clears LS_BODY_DISABLED. */
LS_API ls_result ls_body_set_enabled(ls_world *world, ls_body body, bool enabled);
/* Its contacts end, and its joints stay. A static body loses its velocity. */
LS_API ls_result ls_body_set_type(ls_world *world, ls_body body, uint32_t type);

/* Gives a kinematic body the velocity that takes it to that pose, exactly, in the next step, pushing what is in its
 * way. Its own speed caps can leave it short. It then stops, unless it is given another target or a velocity. */
LS_API ls_result ls_body_set_target(ls_world *world, ls_body body, ls_position position, ls_quat rotation);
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

enum {
    LS_PUSH_FORCE = 0,
    LS_PUSH_IMPULSE = 1,
    LS_PUSH_ACCELERATION = 2,    /* a force, whatever the mass */
    LS_PUSH_VELOCITY_CHANGE = 3, /* an impulse, whatever the mass */
    LS_PUSH_SET_VELOCITY = 4
};

/* The general form of the above, on a dynamic body. Without `wake`, a sleeping body ignores it and a resting one is not
 * kept from sleeping: for wind and the like. */
LS_API ls_result ls_body_push(ls_world *world, ls_body body, uint32_t mode, ls_vec3 linear, ls_vec3 angular, bool wake);

/* Wakes a dynamic body and sets its wake counter: the seconds, 0 or more, for which it stays awake whatever it does. */
LS_API ls_result ls_body_wake(ls_world *world, ls_body body, float seconds);
/* Stops a dynamic body and its whole island and puts them to sleep. LS_ERROR_INVALID if a joint ties the island to a
 * moving kinematic body. */
LS_API ls_result ls_body_sleep(ls_world *world, ls_body body);

typedef struct ls_body_state {
    ls_position position; /* of the body's frame */
    ls_quat rotation;
    ls_vec3 velocity; /* of the centre of mass */
    ls_vec3 angular_velocity;
    uint32_t type;
    uint32_t asleep;      /* 0 for a static or disabled body */
    ls_vec3 acceleration; /* over the last step, from gravity, forces, contacts and joints */
    ls_vec3 angular_acceleration;
    float wake_counter; /* seconds left */
    uint32_t flags;
    uint64_t user_data;
    uint32_t reserved[8];
} ls_body_state;

/* In the body's frame. The inertia tensor is diagonal in the axes that `inertia_rotation` turns to. */
typedef struct ls_mass {
    float mass;
    ls_vec3 center;
    ls_vec3 inertia;
    ls_quat inertia_rotation;
} ls_mass;

enum { LS_MASS_TOTAL = 1, LS_MASS_CENTER = 2, LS_MASS_INERTIA = 4 };

/* Puts those parts of `mass` in place of what the shapes give, until this is called again; with no parts `mass` may be
 * NULL. A total without an inertia scales the shapes' inertia. */
LS_API ls_result ls_body_override_mass(ls_world *world, ls_body body, uint32_t parts, const ls_mass *mass);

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
