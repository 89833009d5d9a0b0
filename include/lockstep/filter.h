/* Which pairs collide, beside each shape's category, mask and group (shape.h). Thread rules are in world.h.
 * A change takes effect at the next step, and wakes the bodies that it may affect. */
#pragma once
#include "body.h"

#define LS_LAYERS 32

/* At first every layer collides with every layer, itself too. */
LS_API ls_result ls_world_set_layers_collide(ls_world *world, uint32_t layer_a, uint32_t layer_b, bool collide);
LS_API bool ls_world_layers_collide(const ls_world *world, uint32_t layer_a, uint32_t layer_b);

/* Keeps two bodies from colliding, or lets them again. It is forgotten when either is destroyed. */
LS_API ls_result ls_body_set_ignored(ls_world *world, ls_body a, ls_body b, bool ignored);
LS_API bool ls_body_is_ignored(const ls_world *world, ls_body a, ls_body b);
