/* The awake bodies and their active constraints, sorted into islands, and the islands into groups for the solver.
 * It is all worked out afresh in each step. */
#pragma once
#include "core/state/state.h"

/* What a constraint acts on: a member's index within its group, or one of these. */
#define LS_STILL LS_NONE          /* a static body, or a kinematic one at rest */
#define LS_CARRIER (LS_NONE - 1U) /* a moving kinematic body */

/* A joint, or a contact with points. */
typedef struct ls_active {
    uint32_t slot;
    uint32_t members[2];
    uint32_t body_slots[2];
    uint8_t colour;
    uint8_t point_count; /* 0 for a joint */
    bool framed;         /* a joint with frames */
} ls_active;

typedef struct ls_effort {
    uint8_t substeps, iterations;
} ls_effort;

/* A kinematic body is an island by itself. */
typedef struct ls_island {
    uint64_t lowest_key;
    uint32_t first_body, body_count;
    uint32_t active_count, overflow_count, framed_count;
    uint32_t carried_count; /* of its constraints, those with a carrier; any of them keeps it awake */
    uint32_t group;
    ls_effort effort;
} ls_island;

/* The first two groups, which may be empty. Other groups read the kinematic bodies, so those move last. */
enum { LS_SHARED_GROUP /* islands too large for one thread */, LS_KINEMATIC_GROUP, LS_FIRST_PRIVATE_GROUP };

/* Whole islands that are solved together. */
typedef struct ls_group {
    uint32_t first_body, body_count;
    uint32_t first_active, active_count, overflow_count, carried_count, framed_count;
    ls_effort effort; /* which its islands share */
} ls_group;

typedef struct ls_islands {
    LS_ARRAY(ls_island) islands;
    LS_ARRAY(ls_sort_item) order; /* the islands by effort, then lowest key */
    LS_ARRAY(ls_group) groups;
    ls_u32_array bodies;         /* ids, by group and then island */
    LS_ARRAY(ls_active) actives; /* by group */
    uint32_t contact_count;      /* of the actives */

    LS_ARRAY(ls_active) unsorted;
    ls_u32_array island_of, member_of; /* by awake body */
} ls_islands;

void ls_islands_free(ls_islands *islands, const ls_allocator *allocator);
bool ls_islands_reserve(ls_islands *islands, const ls_allocator *allocator, uint32_t bodies, uint32_t constraints);

/* The most bodies plus constraints in a group that one thread takes, out of that many in all. */
uint32_t ls_most_private_weight(uint32_t total_weight, uint32_t thread_count);

/* False when out of memory. */
bool ls_islands_build(ls_islands *islands, const ls_state *state, uint32_t thread_count);

/* Puts to sleep each island that has been at rest for long enough. */
void ls_islands_sleep(const ls_islands *islands, ls_state *state);
