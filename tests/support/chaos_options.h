/* The shapes, options, filters and terrain of chaos.h. */
#pragma once
#include "support/dice.h"

enum { FLOOR_KEY = 100000, FIELD_SAMPLES = 13 };

/* The mesh and the height field. */
ls_asset *chaos_cook_mesh(void);
ls_asset *chaos_cook_solid(void);
ls_asset *chaos_cook_field(void);

void chaos_lay_floor(const chaos *source, ls_world *world);
ls_shape_def chaos_shape(dice *d);
void chaos_choose_options(dice *d, ls_body_def *def);
/* One of the commands that change those. */
ls_result chaos_change_something(dice *d, ls_body body);
