/* Which bodies another depends on, and until when. Time is in a walk's ticks.
 *
 * A body depends on another while it is dynamic and they have a contact, a joint or a swept impact, when a command
 * on the other may wake it, or when a module says so. A body is needed up to the last tick at which it can still reach
 * the chosen one. It may stay after that, until it would depend on one that is not there. */
#pragma once
#include "replay/inspect/key_map.h"
#include "replay/inspect/walk.h"

/* The deformables are kept or left out together, as if they were a body with this key. */
#define LS_ALL_DEFORMABLES UINT64_C(0)

typedef struct ls_tie ls_tie;

typedef struct ls_dependence {
    ls_key_map bodies, pairs;
    LS_ARRAY(ls_tie) ties;
    uint32_t kept, all; /* bodies */
} ls_dependence;

/* Makes one pass of the walk. Free it whatever the result. */
ls_result ls_dependence_find(ls_dependence *dependence, ls_walk *walk, ls_body body);
void ls_dependence_free(ls_dependence *dependence);

/* The first tick without that body: 0 for one that is left out, and INT64_MAX for one that stays. */
int64_t ls_leaves_at(const ls_dependence *dependence, uint64_t body);

/* Visits each other body that can move and that a change to this one may wake; some more than once. */
typedef void ls_neighbour_visitor(void *context, uint32_t body, uint32_t neighbour);
void ls_visit_neighbours(const ls_world *world, uint32_t body, ls_neighbour_visitor *visit, void *context);
