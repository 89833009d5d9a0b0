/* Finds what a flight would meet. It changes nothing, so searches may run at once. */
#pragma once
#include "core/world/sweep_flight.h"

/* Gets each pair of shapes' first meeting, in no fixed order and perhaps twice. */
typedef void ls_meeting_visitor(void *context, const ls_meeting *meeting);

void ls_sweep_find_static(const ls_world *world, const ls_flight *flight, ls_meeting_visitor *visit, void *context);

/* Those with moving bodies in which one of the two is a bullet. The sweeper's forest holds every flight. */
void ls_sweep_find_moving(const ls_world *world, const ls_flight *flight, ls_meeting_visitor *visit, void *context);

/* In the trees' floats, and grown by more than they can be wrong. */
ls_box ls_sweep_tree_box(const ls_world *world, const ls_bounds *bounds, float more);

/* How deep a pair goes before it counts as meeting. What merely slides along a surface never does. */
float ls_sweep_slop(const ls_state *state, const uint32_t shapes[2]);
