/* What the parts of ls_replay_check share. Bodies and shapes are given by id. */
#pragma once
#include "modules/character/record.h"
#include "replay/inspect/key_map.h"
#include "replay/inspect/subjects.h"
#include "replay/inspect/walk.h"
#include "replay/inspect/words.h"

#include <lockstep/replay_check.h>

typedef struct ls_cause {
    ls_remark remark;
    uint64_t step;
    bool holds; /* false once a restore has undone it */
} ls_cause;

/* The last command of each of these kinds is remembered for each body. The layers' is under the key 0. */
typedef enum ls_blame {
    LS_BLAME_PLACING, /* of the body, its shapes or its joints */
    LS_BLAME_PUSH,
    LS_BLAME_FILTER,
    LS_BLAME_IGNORING,
    LS_BLAME_DISABLING,
    LS_BLAMES
} ls_blame;

/* What is known of a body in the step under way. */
typedef struct ls_track {
    uint64_t key;
    int64_t tick;
    float last_speed; /* of its centre, in the state before the commands */
    float allowance;  /* the speed of its fastest point after them, or that of what has struck it since */
    bool placed;      /* it has been created or teleported since the last step */
    bool struck;
    ls_position struck_at; /* where its probe was at its last impact */
    uint32_t group;        /* from 1, in the checker's groups */
} ls_track;

/* The dynamic bodies that touch or are joined to one that has gained speed. */
typedef struct ls_group_of_bodies {
    uint64_t lowest_key;
    float allowance;
    const ls_cause *placing, *push;
} ls_group_of_bodies;

typedef struct ls_sighting {
    uint32_t kind;
    uint64_t body, other, joint;
    uint64_t identity; /* if not 0, it stands for the body in telling one incident from another */
    uint64_t since;    /* the step at which it began */
    bool is_past;      /* it ended then too */
    ls_position position;
    float amount;
    const ls_cause *cause;
} ls_sighting;

/* A run of steps in which two bodies are deep in each other. */
typedef struct ls_overlap {
    uint64_t first, count;
} ls_overlap;

/* A body that may have been left with nothing to stand on. It is an incident if the body then falls. */
typedef struct ls_fall {
    ls_sighting sighting;
    ls_cause cause;
    uint32_t own_shape, floor_shape; /* their numbers */
    bool floor_changed;
    ls_label why; /* empty until the step of the command is over */
    ls_label floor;
} ls_fall;

typedef struct ls_checker {
    ls_walk walk;
    ls_check_def def;
    bool has_seen_body, has_seen_step;
    ls_key_map causes, episodes, overlaps, falls;
    LS_ARRAY(ls_incident) incidents;
    LS_ARRAY(ls_track) tracks; /* by body id */
    LS_ARRAY(ls_group_of_bodies) groups;
    ls_u32_array members;
} ls_checker;

static inline const ls_tuning *checker_tuning(const ls_checker *c)
{
    return &read_settings(c->walk.state)->tuning;
}

static inline bool checker_wants(const ls_checker *c, uint64_t body, uint64_t other)
{
    return !c->def.body.key || c->def.body.key == body || c->def.body.key == other;
}

/* NULL unless the body is a character, and is not suspended. */
static inline const ls_character_record *active_character(const ls_state *state, uint32_t body)
{
    return body_link(state, body)->type == LS_BODY_KINEMATIC ? find_character(state, read_body(state, body)->key)
                                                             : NULL;
}

/* That of a body that was not awake before the step says that it was at rest. */
ls_track *ls_track_of(ls_checker *c, uint32_t body);

/* NULL unless there is one in this step or the `steps` before it. Valid until the next command. */
const ls_cause *ls_recent_cause(const ls_checker *c, uint64_t body, ls_blame blame, uint64_t steps);
/* Either may be NULL. */
const ls_cause *ls_later_cause(const ls_cause *a, const ls_cause *b);

/* One that begins in this step, where the body now is. */
ls_sighting ls_sight(const ls_checker *c, uint32_t kind, uint32_t body);
/* Opens an incident or adds to one, which takes the words if this is its worst. */
ls_result ls_raise(ls_checker *c, const ls_sighting *sighting, const char *format, ...) LS_PRINTF(3, 4);

/* check_strain.c */
void ls_note_paces(ls_checker *c);
void ls_note_strike(ls_checker *c, const ls_flight pair[2]);
ls_result ls_check_speeds(ls_checker *c);
ls_result ls_check_depths(ls_checker *c);
ls_result ls_check_stretches(ls_checker *c);

/* check_crossings.c */
/* The direction against the body's gravity, or zero. */
ls_vec3 ls_upward(const ls_checker *c, uint32_t body);
/* A dynamic body's thickest solid shape, a character's own, or LS_NONE. The centre of that is its probe. */
uint32_t ls_core_shape(const ls_state *state, uint32_t body);
/* Why the first shape passes through the second; empty if it does not. */
ls_label ls_why_apart(const ls_checker *c, uint32_t shape_a, uint32_t shape_b, const ls_cause **cause);
/* The shape above a body that has none beneath it, or LS_NONE. */
uint32_t ls_find_ground_above(const ls_checker *c, uint32_t body);
ls_result ls_check_way_to_impact(ls_checker *c, const ls_flight *flight);
ls_result ls_check_crossing(ls_checker *c, uint32_t body);

/* check_falls.c */
ls_result ls_note_footings(ls_checker *c, const ls_command *command, const ls_subjects *subjects);
ls_result ls_note_placing(ls_checker *c, uint32_t body);
void ls_forget_undone_falls(ls_checker *c);
ls_result ls_check_falls(ls_checker *c);

/* The cosine of the steepest slope that counts as a floor. */
#define LS_FLOOR_COSINE 0.5f
