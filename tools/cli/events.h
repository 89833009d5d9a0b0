/* Prints the events of a world's last step, in their order, with points less `origin`. */
#pragma once
#include "command.h"

void print_event_lines(const ls_world *world, ls_position origin);
/* As items of the caller's JSON array, which has `printed` so far. Returns how many it then has. */
uint64_t print_json_events(const ls_world *world, ls_position origin, uint64_t printed);
