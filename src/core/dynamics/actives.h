/* The active constraints of a step: which bodies they connect, and which portion of the solver's work each falls in.
 * Every pass over them is shared among threads. */
#pragma once
#include "core/dynamics/rest.h"
#include "core/state/state.h"

#include <lockstep/jobs.h>
#include <stdatomic.h>

/* A joint, or a contact with points. */
typedef struct ls_active {
    uint32_t slot;
    uint32_t body_slots[2];
    uint8_t colour;
    uint8_t point_count; /* 0 for a joint */
    bool framed;         /* a joint with frames */
    bool carried;        /* one body is kinematic, and moving */
} ls_active;

/* In the place of a seat's parent: a static or sleeping body, or a kinematic one at rest; a moving kinematic one. */
#define LS_STILL LS_NONE
#define LS_CARRIER (LS_NONE - 1U)

/* Seat 0 stands for every resting body, and the awake ones follow in the order of their slots. */
typedef struct ls_seat {
    atomic_uint parent; /* a seat of the same island and never a later one; itself for the island's first */
    atomic_uint holds;
    uint8_t substeps, iterations, colour_count;
} ls_seat;

/* Where a seat's body is solved. */
typedef struct ls_post {
    uint32_t node;    /* in its group, from 1; 0 if it is still; or LS_CARRIER */
    uint32_t portion; /* LS_NONE unless it is dynamic */
} ls_post;

/* Constraints that one thread lays out, and that are batched only with each other. */
typedef struct ls_portion {
    uint32_t first_active, active_count; /* in `order` */
    uint32_t joint_count, overflow_count, carried_count, framed_count;
    uint32_t colours; /* a bit for each that it has */
} ls_portion;

enum { LS_MOST_CHUNKS = 32 };

typedef struct ls_actives {
    uint32_t first_awake; /* the slot of seat 1 */
    LS_ARRAY(ls_seat) seats;
    LS_ARRAY(ls_post) posts;

    /* The awake joints and contacts are cut into equal chunks, and each chunk's actives lie at its start. */
    LS_ARRAY(ls_active) list;
    uint32_t chunk_count, chunk_size, chunk_fills[LS_MOST_CHUNKS];
    uint32_t contact_count;

    LS_ARRAY(ls_portion) portions;
    LS_ARRAY(ls_portion) tallies; /* by chunk, then portion */
    ls_u32_array order;           /* indices of the list, by portion */
} ls_actives;

static inline uint32_t seat_of(const ls_actives *actives, uint32_t body_slot)
{
    return u32_max(body_slot + 1, actives->first_awake) - actives->first_awake;
}

static inline uint32_t parent_of(const ls_seat *seat)
{
    return atomic_load_explicit(&seat->parent, memory_order_relaxed);
}

void ls_actives_free(ls_actives *actives, const ls_allocator *allocator);
bool ls_actives_reserve(ls_actives *actives, const ls_allocator *allocator, uint32_t thread_count, uint32_t bodies,
                        uint32_t constraints, uint32_t portions);

/* Fills the seats and the list. These two are false when out of memory. */
bool ls_actives_collect(ls_actives *actives, const ls_state *state, const ls_job_system *jobs);

/* Drops from the list each constraint that `takes` is true of. */
void ls_actives_withdraw(ls_actives *actives, bool (*takes)(void *context, const ls_active *active), void *context);

/* Given the posts, fills that many portions. Those from `first_shared` on hand their overflow to portion 0. */
bool ls_actives_apportion(ls_actives *actives, const ls_allocator *allocator, const ls_job_system *jobs,
                          uint32_t portion_count, uint32_t first_shared);
