/* How a module takes part in the solve. A guest takes constraints out of the solver's hands, and works on the nodes of
 * their islands after each stage. What binds its bodies into an island, for sleep too, is the core's joints and
 * contacts.
 *
 * A guest's work comes in tasks, each within one island. It runs when the stage has ended for the whole group, so its
 * results do not depend on lanes, threads or grouping as long as a task keeps its own constraints in key order. */
#pragma once
#include "core/dynamics/solver_work.h"

struct ls_islands;

typedef struct ls_solver_guest ls_solver_guest;

struct ls_solver_guest {
    /* The bodies have their seats, whose substeps it may raise. */
    void (*ask_for_substeps)(ls_solver_guest *self, struct ls_islands *islands);
    /* The bodies have their islands and posts. It takes its constraints with ls_actives_withdraw, and marks the islands
     * of its tasks LS_HELD_BY_GUEST. False when out of memory. */
    bool (*claim)(ls_solver_guest *self, struct ls_islands *islands);
    uint32_t (*count_tasks)(const ls_solver_guest *self, uint32_t group);
    /* On any thread. LS_STAGE_TENSION is called even in a group with no joints, and LS_STAGE_STORE never. */
    void (*after_stage)(ls_solver_guest *self, const ls_solver_work *work, ls_stage stage, uint32_t group,
                        uint32_t task);
    ls_solver_guest *next;
};
