/* Lit triangles and text on SDL's 2D renderer. It has no depth buffer, so what is painted later lies on top. */
#pragma once
#include "view.h"

/* Where the fixed camera sees a point, and how far away it is. */
SDL_FPoint paint_project(ls_vec3 point);
float paint_distance(ls_vec3 point);

/* Marks on the ground. A ring with no inner radius is a disc. */
void paint_patch(SDL_Renderer *renderer, const ls_vec3 *corners, uint32_t count, SDL_Color color); /* convex */
void paint_ring(SDL_Renderer *renderer, ls_vec3 center, float inner, float outer, SDL_Color color);

/* A convex solid, whose triangles are in its own frame. */
typedef struct paint_solid {
    const ls_shape_triangle *triangles;
    uint32_t count;
    ls_vec3 position, scale;
    ls_quat rotation;
    SDL_Color color;
    /* May be NULL. Gives a triangle another colour. */
    SDL_Color (*pattern)(const ls_shape_triangle *triangle, SDL_Color color);
} paint_solid;

void paint_lit(SDL_Renderer *renderer, const paint_solid *solid);
void paint_shadow(SDL_Renderer *renderer, const paint_solid *solid, SDL_Color color);

/* font.c: capitals, 5 dots high, that many pixels each. `anchor` is 0 for the left end at x, 1 for the right. */
void paint_text(SDL_Renderer *renderer, SDL_FPoint at, float anchor, float dot, SDL_Color color, const char *text);
