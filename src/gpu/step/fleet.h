/* The worlds of one call, and the stages that they go through together. A solo world is a fleet of one.
 *
 * A stage is false if the whole fleet has failed: the device has, or there is no memory for what they share. A world
 * that runs out of its own is only left behind. */
#pragma once
#include "gpu/step/offload.h"

typedef struct ls_run {
    uint32_t first, count;
} ls_run;

struct ls_member {
    ls_world *world;
    uint32_t flags;       /* its mirror's */
    uint32_t going_stale; /* the kinds that do, at the next send */
    bool has_failed;
    bool has_changed; /* the host may have written to it since the last send */
    bool is_described, needs_lodging;
    bool is_hosted; /* the host needs all its records after the solve, on the calling thread */
    bool pauses;    /* the host surveys it too, before the islands */
    bool wants_hash;
    uint32_t shape_classes; /* its offload's, as of the last send */
    uint32_t capacities[LS_MIRRORED_COUNT];
    ls_run pairs, notes[LS_NOTE_LISTS]; /* in the GPU's lists; notes are of bodies, joints and contacts */
    ls_run freight[LS_MIRRORED_COUNT];  /* in items, among the fleet's of that table */
};

/* What comes down first, and says how much more there is. */
typedef struct ls_counts {
    uint64_t pairs;
    uint32_t notes, unused;
} ls_counts;

typedef struct ls_fleet {
    ls_gpu *gpu;
    ls_device *device;
    ls_member *members;
    uint32_t count;
    ls_error error;
    ls_step_work work;
    ls_counts *counts; /* on the device */
    bool tree_is_fitted;
    uint32_t shape_key_bits;
    size_t freight_starts[LS_MIRRORED_COUNT]; /* bytes */
    size_t address_starts[LS_MIRRORED_COUNT]; /* items, in a fetch's list; the bodies' links come before them all */
    uint64_t clock;
    ls_world_stats times;
} ls_fleet;

/* fleet.c */

/* The worlds share a GPU, which is locked. `members` has room for them. */
void ls_fleet_open(ls_fleet *fleet, ls_world *const *worlds, ls_member *members, uint32_t count);
/* Gives the fleet's failure, if it has one, to each world's `fault`. */
void ls_fleet_close(ls_fleet *fleet);
bool ls_fleet_wait(ls_fleet *fleet);
/* For an allocation that was refused, on either side. Returns false. */
bool ls_fleet_lacks_memory(ls_fleet *fleet);
void ls_member_lacks_memory(ls_member *member);
void ls_member_set_flags(ls_member *member, uint32_t flags);
/* Adds the time since the last lap to a stage's. */
void ls_fleet_lap(ls_fleet *fleet, uint64_t *stage_ns);

/* False when out of memory. It touches only its own world, and never the device. */
typedef bool ls_member_fn(const ls_fleet *fleet, ls_member *member);
/* For each member that has not failed, on the first world's threads. */
void ls_each_member(ls_fleet *fleet, ls_member_fn *work);
/* For those that are hosted, on this thread: modules and observers expect that, and may use threads of their own. */
void ls_each_hosted_member(ls_fleet *fleet, ls_member_fn *work);

/* Lists the objects that have reasons: only contacts, or all. The count comes down with the next wait. */
void ls_count_notes(ls_fleet *fleet, bool only_contacts, ls_counts *counts);
/* Brings down that many pairs and notes, and gives each member its runs of them. */
bool ls_take_lists(ls_fleet *fleet, bool only_contacts, ls_counts counts);

/* send.c and fetch.c */

bool ls_send(ls_fleet *fleet);
bool ls_fetch(ls_fleet *fleet);
/* Numbers the members' freight of each table from 0, and says how much there is. */
void ls_stack_freight(ls_fleet *fleet, uint32_t counts[LS_MIRRORED_COUNT]);

/* arrangement.c */

/* Sends the changes, and readies `work` for launches. Any scratch may be lost, the tree only with notice. */
bool ls_arrange(ls_fleet *fleet);
bool ls_arrange_solver(ls_fleet *fleet, uint32_t constraints);

/* collide.c, solve.c, finish.c and step.c */

bool ls_collide_on_device(ls_fleet *fleet);
/* Unless it is. */
void ls_fit_tree(ls_fleet *fleet);
bool ls_solve_on_device(ls_fleet *fleet);
bool ls_finish_on_host(ls_fleet *fleet);
/* Of every member. */
bool ls_hash_on_device(ls_fleet *fleet);

/* requests.c: wants what the caller asked for after the last step. */
void ls_want_what_was_asked(ls_world *world, bool whole_kinds);

#define LS_EACH_MEMBER(member, fleet) /* NOLINTNEXTLINE(bugprone-macro-parentheses): it is declared */ \
    for (ls_member *member = (fleet)->members; member < (fleet)->members + (fleet)->count; ++member)

/* A thread for each place of a table. */
#define LS_LAUNCH_OVER(fleet, kernel, TABLE) \
    LS_LAUNCH((fleet)->device, kernel, (fleet)->work.totals[LS_MIRRORED_##TABLE], &(fleet)->work)
