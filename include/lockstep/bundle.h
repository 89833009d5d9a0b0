/* Level streaming: bodies that are prepared on any thread, and later added to a world, or removed, all at once. */
#pragma once
#include "world.h"

typedef struct ls_bundle ls_bundle;

/* Starts a bundle, and lends an empty world to build it in with the usual functions, which check what they are given
 * there and then. Give its bodies and joints keys of your own; do not step it, restore it or change its settings. */
LS_API ls_result ls_bundle_create(const ls_allocator *allocator, ls_bundle **bundle, ls_world **workshop,
                                  ls_error *error);

/* Ends the building and takes the workshop back. LS_ERROR_INVALID if it was used for something else, LS_ERROR_MEMORY if
 * a command could not be kept; the bundle is then good only to destroy. Afterwards it never changes, and any threads
 * and worlds may use it at once. */
LS_API ls_result ls_bundle_finish(ls_bundle *bundle, ls_error *error);

/* NULL is ignored. What it added to a world stays there. */
LS_API void ls_bundle_destroy(ls_bundle *bundle);

/* Gives the world all the commands that built the bundle, or none: LS_ERROR_EXISTS if one of its keys is in use. They
 * are recorded and rolled back like any others, so call this at an agreed step, and again whenever that step is run
 * again. */
LS_API ls_result ls_world_add_bundle(ls_world *world, const ls_bundle *bundle);

/* Destroys those of the world's bodies that have the bundle's keys. */
LS_API ls_result ls_world_remove_bundle(ls_world *world, const ls_bundle *bundle);
