/* Short ways to make and measure rectangles of cloth. Any refused call fails the test. */
#pragma once
#include "support/points.h"

/* Point `row * columns + column` is at corner + across * column / (columns - 1) + down * row / (rows - 1). */
typedef struct sheet_plan {
    uint32_t columns, rows;
    ls_vec3 corner, across, down;
    float jitter; /* inner points are moved by up to this share of a cell, and diagonals are then chosen by chance */
} sheet_plan;

typedef struct sheet {
    sheet_plan plan;
    ls_deformable_def def;
    ls_cloth_def cloth;
    ls_world *world;
    ls_deformable handle;
} sheet;

ls_vec3 sheet_point(const sheet_plan *plan, uint32_t point);
/* The caller releases it. */
ls_asset *cook_sheet(const sheet_plan *plan);

/* A level square about the y axis, with the default settings, yet to be laid. */
sheet level_sheet(uint32_t side_points, float side, float height);
void lay_sheet(ls_world *world, sheet *laid);
/* Attaches `count` points, `stride` apart, where they were laid. */
void hold_points(const sheet *laid, ls_body body, uint32_t first, uint32_t stride, uint32_t count);
/* These pin a square. */
void hold_two_sides(const sheet *cloth);
void hold_all_round(const sheet *cloth);

/* Bodies of that mass, with no damping. */
ls_body add_mass(ls_world *world, ls_body_def def, ls_shape_def shape, double mass, double volume);
ls_body add_ball(ls_world *world, ls_body_def def, float radius, double mass);

typedef struct stretch {
    double mean, most; /* of the edges, with those that have shrunk as 0 */
    double column;     /* of the column that has grown most, along its edges */
} stretch;

stretch stretch_of(const sheet *laid);
spot momentum_of(const sheet *laid);
/* How many times an edge passes through a triangle that it shares no vertex with. */
uint32_t crossings_in(const sheet *laid);
/* The least distance from the place to any triangle. */
double distance_to_sheet(const sheet *laid, spot place);
