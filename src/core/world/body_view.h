/* What the caller reads while a step runs in the background: a second world, which has only the first one's settings
 * and bodies and is never stepped. The caller's writes to bodies are tried on it at once. */
#pragma once
#include "core/world/commands.h"

/* All zero is one that has not been used. */
typedef struct ls_body_view {
    ls_world *world;
    ls_saved_table seen;        /* the bodies that it was last brought up to date with */
    LS_ARRAY(uint64_t) written; /* the keys of those that have been changed in it since */
} ls_body_view;

void ls_body_view_free(ls_body_view *view, ls_world *source);
/* Copies the pages of bodies that have changed. After running out of memory it may be called again. */
bool ls_body_view_update(ls_body_view *view, ls_world *source);
/* A command that is not about one body, or that is refused, changes nothing. False when out of memory. */
bool ls_body_view_write(ls_body_view *view, ls_command_type type, ls_order order);
