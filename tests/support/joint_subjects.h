/* Subjects for subjects.h that are mostly joints. Their numbers are exact, so no rounding mode changes them. */
#pragma once
#include <lockstep/lockstep.h>

/* Thirty limited, driven hinges, each turned by an axis and an angle. */
void build_hinges(ls_world *world);
/* Random joints of every kind, so that unlike ones share batches, on the bodies that chaos.h goes on to disturb. */
void build_tangle(ls_world *world);
/* Paddles that rub on the floor, under the combine modes that prevail, driven through their springs. */
void build_dampers(ls_world *world);
