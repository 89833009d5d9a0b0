/* Static bodies that are finished in advance: records, links, hashes and a tree, which a world takes by copying. That
 * leaves the same state as the commands that made them would. */
#pragma once
#include "core/world/world.h"

/* All zero is none. */
typedef struct ls_scenery {
    ls_world *model;
    /* Entry i is the sum of the hashes of the first i records. */
    LS_ARRAY(uint64_t) body_sums, shape_sums;
} ls_scenery;

/* `model` has only had bodies and shapes created in it. Returns whether they can be scenery, memory permitting; if so,
 * the scenery owns the model, which must never change again. */
bool ls_scenery_make(ls_scenery *scenery, ls_world *model);
void ls_scenery_free(ls_scenery *scenery);

/* Whether there is scenery, and the world can take it in place of its commands. */
bool ls_scenery_suits(const ls_scenery *scenery, const ls_world *world);
/* The lowest of its bodies' keys that the world has too, or 0. */
uint64_t ls_scenery_taken_key(const ls_scenery *scenery, const ls_world *world);
/* It suits the world, which has room for its records and assets, and none of its keys. */
void ls_scenery_add(const ls_scenery *scenery, ls_world *world);
