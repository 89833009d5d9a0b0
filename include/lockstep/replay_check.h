/* Searching a replay for the marks of a physics bug. See docs/debugging.md. Thread rules are in replay.h. */
#pragma once
#include "replay_inspect.h"

#define LS_MAX_INCIDENTS 10000

enum {
    LS_INCIDENT_EXPLOSION = 0,       /* a speed that nothing around it explains, or one that jumps to the limit */
    LS_INCIDENT_PENETRATION = 1,     /* deep, and either lasting or there from the moment that one was placed */
    LS_INCIDENT_CROSSED_SURFACE = 2, /* it went through something static or kinematic, or was put beneath it */
    LS_INCIDENT_LOST_SUPPORT = 3,    /* a command took away its floor, or filtered it away, and it fell */
    LS_INCIDENT_ESCAPE = 4,          /* its position is out of the bounds */
    LS_INCIDENT_STRETCHED_JOINT = 5
};

/* "explosion", "lost_support" and so on; NULL past the last. */
LS_API const char *ls_incident_name(uint32_t kind);

/* What recurs within half a second is one incident. Its texts are safe to print. */
typedef struct ls_incident {
    uint32_t kind;
    float amount; /* at its worst: the speed, the depth or the stretch; otherwise 0 */
    uint64_t step, last_step;
    ls_body body, other;  /* `other` is 0 if there is none */
    ls_joint joint;       /* likewise */
    ls_position position; /* of the body when it began, less the playback's origin */
    uint64_t cause_step;
    char text[640];
    char cause[640]; /* the command that is likely to blame, or empty */
} ls_incident;

/* Lengths and speeds are in the world's units. */
typedef struct ls_check_def {
    uint32_t size;
    uint32_t bounded; /* 1 to look for escapes from `bounds`; 0 */
    ls_region bounds;
    ls_body body;  /* only incidents that involve it; 0 for all */
    float speed;   /* that no body should reach; 0 for the world's max_speed */
    float depth;   /* 0 for half the inner radius of the thinner dynamic shape, and at least 2 cm */
    float stretch; /* 0 for the reach of the smaller dynamic body, and at least 5 cm */
    /* Is given each incident at the end, by rising step, even if the playback then fails. */
    void (*report)(void *context, const ls_incident *incident);
    void *context;
} ls_check_def;

LS_API void ls_check_def_init(ls_check_def *def, uint32_t size);

static inline ls_check_def ls_check_default(void)
{
    ls_check_def def;
    ls_check_def_init(&def, sizeof def);
    return def;
}

/* LS_OK whether or not it finds any. It stops with LS_ERROR_LIMIT past LS_MAX_INCIDENTS, and is LS_ERROR_NOT_FOUND if
 * the range has no step, or lacks the body. Steps that a restore undid are searched too. */
LS_API ls_result ls_replay_check(ls_replay *replay, const ls_playback *playback, const ls_check_def *def,
                                 ls_error *error);
