/* What drawing.c, drawing_shapes.c and the modules share. */
#pragma once
#include "core/base/float_mode.h"
#include "core/geometry/geometry.h"

#include <lockstep/drawing.h>

typedef struct ls_pen {
    ls_draw_def def;
    bool everywhere;
    ls_float_mode callers_mode;
    ls_line *lines;
    uint32_t capacity, held;
    uint64_t count;

    ls_pose frame; /* of the points that it is given, from the origin */
    uint32_t color;
} ls_pen;

/* Whether a box, measured from the origin, reaches into the region that is drawn. */
bool ls_pen_reaches(const ls_pen *pen, ls_vec3 lower, ls_vec3 upper);
void ls_pen_line(ls_pen *pen, ls_vec3 from, ls_vec3 to);
void ls_pen_box(ls_pen *pen, ls_vec3 lower, ls_vec3 upper);
void ls_pen_geometry(ls_pen *pen, const ls_geometry *geometry);
