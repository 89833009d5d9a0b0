/* Rules out, several at a time, the triangles that a moving solid stays clear of, and bounds when it meets the rest. */
#pragma once
#include "core/geometry/cast/piece.h"

/* All in the surface's frame. Time is a fraction of the way. */
typedef struct ls_screen {
    ls_box box; /* which holds the solid as it moves by `travel` */
    ls_vec3 travel, inverse;
    bool follows_solid; /* or else only the box is known */
    bool turns;
    ls_convex from, to; /* its core at each end, about its position there */
    ls_vec3 origin, shift;
    float reach; /* a triangle that stays farther from the core is of no interest */
} ls_screen;

void ls_screen_start(ls_screen *screen, ls_box box, ls_vec3 travel);

/* The solid starts at `pose`, and its position moves by `shift`. It meets what comes within `margin`. */
void ls_screen_follow(ls_screen *screen, const ls_piece *solid, ls_pose pose, ls_vec3 shift, float margin);

/* It also turns, through `angle` to `rotation`, about a point `lever` from its position. */
void ls_screen_turn(ls_screen *screen, const ls_piece *solid, ls_quat rotation, float angle, float lever);

/* As ls_surface_sweep's `screen`. Triangles met later than `limit` may be left out; it changes no bit of the rest. */
uint32_t ls_screen_leaf(const ls_screen *screen, const ls_leaf *leaf, float limit, float *enters);
