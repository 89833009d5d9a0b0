/* Character controllers: capsules and boxes that walk, slide, climb steps and ride platforms. See docs/characters.md.
 *
 * A character is a kinematic body. Its position is that of its feet and its up is its own Y axis, so ls_body_set_pose
 * teleports it, ls_body_destroy removes it, and queries, sensors and render poses see it as any other body.
 * These functions say what it wants; the next step moves it.
 *
 * Units are metres, kilograms, seconds and radians; vectors are in the world's axes. A body that is no character is
 * LS_ERROR_NOT_FOUND, and a value out of range LS_ERROR_INVALID. Thread rules are in world.h. */
#pragma once
#include "shape.h"

/* The number of a character's own shape. Its filter, material and flags are yours to change with ls_shape_set. */
#define LS_CHARACTER_SHAPE 1

enum { LS_CHARACTER_CAPSULE = 0, LS_CHARACTER_BOX = 1 };

enum {
    LS_CHARACTER_NO_RIDING = 1 << 0,   /* moving ground and belts do not carry it */
    LS_CHARACTER_NO_TURNING = 1 << 1,  /* turning ground carries it round, but leaves its rotation alone */
    LS_CHARACTER_NO_MOMENTUM = 1 << 2, /* it does not keep the velocity of the ground that it leaves */
    LS_CHARACTER_NO_RECOVERY = 1 << 3, /* it is not moved out of what it overlaps */
    LS_CHARACTER_TOUCH_EVENTS = 1 << 4 /* LS_EVENT_CHARACTER_TOUCH for each shape that it runs into or stands on */
};

typedef struct ls_character_def {
    uint32_t size;
    uint32_t kind;       /* LS_CHARACTER_CAPSULE */
    uint32_t flags;      /* 0 */
    float radius;        /* of a capsule, or half a box's width along its own X; 0.3 */
    float half_depth;    /* of a box, along its own Z; 0.3 */
    float height;        /* from end to end; for a capsule, at least twice the radius; 1.8 */
    float skin;          /* the gap that it keeps all round, at most half the radius; 0.01 */
    float step_height;   /* the highest ledge that it walks up; 0.3 */
    float max_slope;     /* the steepest ground that it stands on, 0 to 1.5; pi / 4 */
    float snap_distance; /* how far it steps down to stay on the ground; 0.3 */
    float mass;          /* it weighs on dynamic ground, and pushes lighter bodies rather than step on them; 80 */
    float push_force;    /* newtons: the most with which it pushes a dynamic body; 1000 */
} ls_character_def;

LS_API void ls_character_def_init(ls_character_def *def, uint32_t size);

static inline ls_character_def ls_character_default(void)
{
    ls_character_def def;
    ls_character_def_init(&def, sizeof def);
    return def;
}

/* As ls_settings_scale_lengths: multiplies the lengths and the force. Any thread may call it. */
LS_API ls_result ls_character_scale_lengths(ls_character_def *def, float units_per_metre);

/* Makes a kinematic body a character, and gives it its shape. LS_ERROR_EXISTS if the body has a shape of that number.
 * The character rests while its body is disabled or of another type. */
LS_API ls_result ls_character_create(ls_world *world, ls_body body, const ls_character_def *def);
/* Takes the controller and its shape away, and leaves the body. */
LS_API ls_result ls_character_destroy(ls_world *world, ls_body body);

/* Fills a definition, whose `size` must be set. Its height is the one asked for. */
LS_API ls_result ls_character_get(const ls_world *world, ls_body body, ls_character_def *def);
/* Get, change and set. All takes effect at once but a greater height, which waits as in ls_character_set_height. */
LS_API ls_result ls_character_set(ls_world *world, ls_body body, const ls_character_def *def);
/* Crouches or stands, with the feet where they are. It shrinks at once, and grows in the first step that has room. */
LS_API ls_result ls_character_set_height(ls_world *world, ls_body body, float height);

/* The velocity at which it walks, relative to its ground, until this is called again. It holds in the air too. A part
 * along its up lifts it, as on a ladder. */
LS_API ls_result ls_character_set_velocity(ls_world *world, ls_body body, ls_vec3 velocity);
/* A further way to go in the next step only, as from an animation. Calls add up. */
LS_API ls_result ls_character_move(ls_world *world, ls_body body, ls_vec3 displacement);
/* The next step turns it to that rotation, whatever its ground does, before it walks. Its up may change too. This is no
 * teleport, so its render poses turn smoothly. LS_ERROR_INVALID unless its body is kinematic and enabled. */
LS_API ls_result ls_character_turn(ls_world *world, ls_body body, ls_quat rotation);
/* Sets its free velocity, which gravity changes and landing ends: a jump, or a blast. It works in the air too, so look
 * at `footing` first. Gravity has the strength of the world's times the body's gravity_scale, against its up. */
LS_API ls_result ls_character_jump(ls_world *world, ls_body body, ls_vec3 velocity);

enum {
    LS_FOOTING_AIR = 0,
    LS_FOOTING_GROUND = 1,
    LS_FOOTING_STEEP = 2 /* sliding down what is steeper than max_slope */
};

enum {
    LS_CHARACTER_HIT_SIDE = 1 << 0,
    LS_CHARACTER_HIT_CEILING = 1 << 1,
    LS_CHARACTER_STEPPED_UP = 1 << 2,
    LS_CHARACTER_LANDED = 1 << 3,
    LS_CHARACTER_NO_HEADROOM = 1 << 4, /* it is lower than was asked for */
    LS_CHARACTER_STUCK = 1 << 5        /* it overlaps something and found no way out: it is being crushed */
};

/* As the last step left it. */
typedef struct ls_character_state {
    uint32_t size;
    uint32_t footing;
    ls_position position;  /* of its feet, now */
    ls_vec3 velocity;      /* at which it really moved, riding included */
    ls_vec3 free_velocity; /* from jumping and falling */
    uint32_t outcome;      /* LS_CHARACTER_HIT_SIDE and so on */
    float height;          /* now */
    /* What it stands or slides on, which may since have been destroyed. All 0 in the air. */
    ls_shape ground;
    ls_position ground_point;
    ls_vec3 ground_normal;
    ls_vec3 ground_velocity;  /* at which the ground carried it */
    uint32_t ground_triangle; /* of a mesh or height field; for other shapes, LS_NO_TRIANGLE */
    uint32_t ground_material; /* the triangle's */
} ls_character_state;

/* `state->size` must be set to sizeof *state. LS_ERROR_BUSY while a step runs in the background. */
LS_API ls_result ls_character_get_state(const ls_world *world, ls_body body, ls_character_state *state);
LS_API bool ls_body_is_character(const ls_world *world, ls_body body);
/* Returns how many characters there are and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_world_characters(const ls_world *world, ls_body *bodies, uint32_t capacity);
