#pragma once
#include <lockstep/math.h>

/* Cutting a concave polygon takes time with the square of its corners, or more. */
enum { MAX_CONCAVE_CORNERS = 4096 };

typedef enum polygon_outcome { POLYGON_CUT, POLYGON_CROSSES_ITSELF, POLYGON_TOO_LARGE } polygon_outcome;

/* Writes count - 2 triangles that cover the polygon and face as it does. A convex one becomes a fan round its first
 * corner, and so does what is left of one that crosses itself. `corners` is used up. */
polygon_outcome cut_polygon(const ls_vec3 *vertices, uint32_t *corners, uint32_t count, uint32_t *triangles);
