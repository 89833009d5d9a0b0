/* Small meshes to cook as solids. Their bits are the same on every machine. */
#pragma once
#include <lockstep/lockstep.h>

enum { MODEL_ROOM = 6000 };

/* Start with all zero. Each triangle has corners of its own, as in many exported files. */
typedef struct model {
    uint32_t count;
    ls_vec3 corners[MODEL_ROOM][3];
} model;

void model_add_quad(model *m, ls_vec3 a, ls_vec3 b, ls_vec3 c, ls_vec3 d);
/* Its faces come in the order -x, +x, -y, +y, -z, +z, each cut into `cuts` by `cuts` squares. */
void model_add_box(model *m, ls_vec3 center, ls_vec3 half, int cuts);
/* Turns a line of (radius, height) pairs about the Y axis. Rising on the outside, it faces outward. */
void model_add_lathe(model *m, const float line[][2], int count, int sides);
/* Flat about the Y axis. */
void model_add_ring(model *m, float radius, float tube, int sides, int tube_sides);
void model_turn_over(model *m, uint32_t triangle);

/* Valid while the model is. */
ls_mesh_def model_definition(const model *m);

/* The caller releases these. */
ls_asset *cook_solid(const model *m);
ls_asset *new_solid_box(ls_vec3 half, int cuts);
ls_asset *new_solid_ring(float radius, float tube, int sides, int tube_sides);
/* A top at y = 0.9 to 1, 2 m by 1.2 m, on four legs that stand at y = 0 and reach into it. */
ls_asset *new_solid_table(void);
/* It stands at y = 0, and is 0.4 m high. Outside, its radius grows from 0.15 to 0.25 m; inside, it is 1 cm less. */
ls_asset *new_solid_cup(int sides);
