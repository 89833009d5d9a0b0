/* Finding where two replays part, or a replay and this machine. Thread rules are in replay.h. */
#pragma once
#include "replay.h"

enum {
    LS_DIFFERENCE_NONE = 0,
    LS_DIFFERENCE_REVISION = 1,   /* other physics revisions, so the states cannot be compared */
    LS_DIFFERENCE_START = 2,      /* other starting states */
    LS_DIFFERENCE_COMMANDS = 3,   /* other commands, or a restore or a failed step on one side */
    LS_DIFFERENCE_INPUTS = 4,     /* other raw inputs, and perhaps other commands or game hashes after them */
    LS_DIFFERENCE_DIVERGENCE = 5, /* the same state and commands gave other states */
    LS_DIFFERENCE_LENGTH = 6,     /* equal in the steps that both have */
    LS_DIFFERENCE_QUERY = 7,      /* a recorded query has another answer, in the same state */
    LS_DIFFERENCE_GAME = 8        /* the same inputs and physics states gave other game hashes */
};

/* What the files do not tell is 0 or empty. */
typedef struct ls_difference {
    uint32_t size;
    uint32_t kind;
    uint64_t step;
    uint32_t command; /* its place in the step, from 0; for an input, a query or a game hash, its place among those */
    uint32_t objects; /* how many records differ in `state` */
    uint64_t state;   /* the state compared field by field: the first that differs, or else the next keyframe */
    uint64_t key;     /* of the first of those records; for a shape or a contact, of its first body */
    uint64_t bits[2]; /* of its first differing value: in `a` and `b`, or here and in the file */
    uint64_t ulps;    /* between the two, for a float or a fixed-point number */
    char section[64]; /* "bodies" */
    char name[128];   /* the body's, or the game hash's */
    char field[80];   /* "angular_velocity.y"; empty if one side lacks the record */
    char text[4096];  /* the whole report, safe to print: lines that each end in a newline */
} ls_difference;

/* In both, `difference->size` must be set to sizeof *difference. `def`, for re-simulation, may be NULL. */

/* LS_OK whether or not they differ. Reports the first step in which the states, the game hashes or the answers to a
 * query part or, if none does, the first with other commands or inputs. Marks, lines and metadata are not compared. */
LS_API ls_result ls_replay_diff(ls_replay *a, ls_replay *b, const ls_player_def *def, ls_difference *difference,
                                ls_error *error);

/* Call when ls_player_step or ls_player_seek has just returned LS_ERROR_DIVERGED; else LS_ERROR_INVALID. */
LS_API ls_result ls_player_explain(ls_player *player, ls_difference *difference, ls_error *error);
