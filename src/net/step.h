/* One step of the game and its world. */
#pragma once
#include "net/simulate.h"

/* Has the match note the commands of each step, for a desync report. */
void ls_step_observe(ls_match *match);
/* Runs the present step on the inputs in the spare state, and saves the outcome there. */
ls_result ls_step_into_spare(ls_match *match);
/* Saves the world alone there. */
ls_result ls_save_world_into_spare(ls_match *match);
/* Passes on the result of a call to the world, with its message. */
ls_result ls_from_world(ls_match *match, const ls_world *world, ls_result result);
