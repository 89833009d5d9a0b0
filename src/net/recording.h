/* The match's recording. Its failures are notices, and never stop play. */
#pragma once
#include "net/simulate.h"

/* The world must be at the final state. */
void ls_recording_open(ls_match *match);
/* Each of these does nothing without a recorder. */
void ls_recording_add_notes(ls_match *match, const ls_saved_state *coming);
void ls_recording_confirm(ls_match *match);
void ls_recording_close(ls_match *match);
