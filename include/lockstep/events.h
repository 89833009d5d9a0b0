/* What happened in the last step. Events are state: they are hashed, roll back, and come in one order everywhere.
 * They are chosen by the LS_SHAPE_*_EVENTS flags of either shape and the LS_BODY_*_EVENTS flags of a body. */
#pragma once
#include "world.h"

#define LS_NO_TRIANGLE UINT32_MAX

enum {
    /* Ends come first, since a pair that a command parted may meet again in the same step. An end is also reported when
     * a shape is destroyed, disabled or filtered out, so its keys may name nothing now. Sleep ends nothing. */
    LS_EVENT_CONTACT_END = 0,
    LS_EVENT_CONTACT_BEGIN = 1,
    LS_EVENT_HIT = 2,         /* an impact faster than the world's hit_threshold */
    LS_EVENT_SENSOR_EXIT = 3, /* A is the sensor */
    LS_EVENT_SENSOR_ENTER = 4,
    LS_EVENT_WAKE = 5, /* these three have only `a` */
    LS_EVENT_SLEEP = 6,
    LS_EVENT_MOVE = 7,
    LS_EVENT_JOINT_BREAK = 8,     /* `a` is the joint's key; always reported */
    LS_EVENT_CHARACTER_TOUCH = 9, /* character A ran into B, or stands on it; with the fields of a hit */
    /* These three are of destruction.h, and always reported. What a command breaks is reported by the next step. */
    LS_EVENT_BOND_BREAK = 10, /* between two chunks of piece A, as it then was; `shape_b` is 0 for an anchor */
    LS_EVENT_SPLIT = 11,      /* B is a new piece, which came off A */
    LS_EVENT_DEBRIS_GONE = 12 /* A's lifetime was over, and it has been destroyed */
};

/* Fields that a type does not use are 0. */
typedef struct ls_event {
    uint32_t index; /* among all the step's events */
    uint32_t type;
    uint64_t a, b; /* the bodies' keys */
    uint32_t shape_a, shape_b;
    /* For a hit: */
    ls_position point;
    ls_vec3 normal;    /* from A to B */
    float speed;       /* m/s of approach */
    float impulse;     /* N s that stopped the approach */
    uint32_t triangle; /* of a mesh or height field, else LS_NO_TRIANGLE */
    uint32_t material; /* the triangle's */
    uint32_t reserved[3];
} ls_event;

/* The last step's events of one type, ordered by `a`, `b` and the shapes. The array is valid until the world next steps
 * or is restored, rebuilt or reserved, so you may give commands while you read it. NULL if there are none. */
LS_API const ls_event *ls_world_events(const ls_world *world, uint32_t type, uint32_t *count);
