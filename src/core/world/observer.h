/* How the recorder follows a world. An observer may read, hash and serialize the world, but not change it. */
#pragma once
#include "core/world/command.h"

#include <lockstep/query.h>

typedef struct ls_observer ls_observer;
struct ls_flight;

struct ls_observer {
    /* The command is valid, has its keys resolved, and is about to be applied. */
    void (*command)(ls_observer *observer, const ls_command *command);
    /* From ls_world_query_recorded: a whole, valid query and its answer. May be NULL. */
    void (*query)(ls_observer *observer, const ls_query *query, const ls_answer *answer);
    void (*before_step)(ls_observer *observer);
    /* With anything but LS_OK the world has failed, and its step number has not moved. LS_ERROR_BUSY is a split
     * step that a restore is about to abandon. */
    void (*after_step)(ls_observer *observer, ls_result result);
    /* A snapshot of either kind has replaced the state. */
    void (*restored)(ls_observer *observer);
    /* The world is about to go, and has dropped the observer. */
    void (*destroyed)(ls_observer *observer);
    /* A sweep has brought two bodies together, which leaves no sign in the state. On the step's thread; may be NULL. */
    void (*impact)(ls_observer *observer, const struct ls_flight *pair);
    /* Likewise for a module that has let one body affect another. They are ids. */
    void (*influence)(ls_observer *observer, uint32_t source, uint32_t dependant);
    ls_observer *next; /* the world's */
};

void ls_world_add_observer(ls_world *world, ls_observer *observer);
void ls_world_remove_observer(ls_world *world, ls_observer *observer);

/* Names a point in this world's history. Each command, recorded query and step gives a stamp that was never given
 * before, already in place when observers are told. Restoring one of the world's own in-memory snapshots brings back
 * the stamp it was saved at; any other restore gives a new one. */
uint64_t ls_world_stamp(const ls_world *world);

const ls_allocator *ls_world_allocator(const ls_world *world);
/* Where to write what ls_world_error returns. */
ls_error *ls_world_error_slot(ls_world *world);
