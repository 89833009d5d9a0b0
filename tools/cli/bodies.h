/* Prints a world's bodies by rising key, with positions less `origin`. */
#pragma once
#include "command.h"

/* Prints "hash" and "bodies", the last members of the caller's JSON object, and closes it. */
exit_status finish_state_json(ls_world *world, ls_position origin);
exit_status print_body_table(const ls_world *world, ls_position origin);
/* The counts of objects and the hash, as two indented lines. */
void print_state_summary(ls_world *world);
