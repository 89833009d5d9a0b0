/* The impulse of an impact. */
#pragma once
#include "core/world/sweep_flight.h"

/* Deflects the two flights, which start at the meeting's time. Returns the hit, whose
 * impulse is 0 if they were not closing. */
ls_event ls_sweep_respond(const ls_state *state, const ls_meeting *meeting, ls_flight flights[2]);
