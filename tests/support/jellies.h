/* Short ways to make and measure soft bodies. Any refused call fails the test. */
#pragma once
#include "support/models.h"
#include "support/points.h"

/* The caller releases these. */
ls_asset *cook_soft(const model *m, uint32_t resolution);
/* About its origin. */
ls_asset *new_soft_box(ls_vec3 size, uint32_t resolution);
ls_asset *new_soft_ball(float radius, uint32_t resolution);

typedef struct jelly {
    ls_deformable_def def;
    ls_soft_body_def soft;
    ls_world *world;
    ls_deformable handle;
} jelly;

#define JELLY_GAP 0.005

/* Yet to be added, with its origin at that height and a radius of JELLY_GAP. */
jelly jelly_of(ls_asset *mesh, float youngs_modulus, float poissons_ratio, double height);
/* It takes over the caller's reference to the mesh. */
void add_jelly(ls_world *world, jelly *made);
/* Attaches the points that are, at rest, at that height in the mesh. */
void hold_layer(const jelly *made, float y, ls_body body);

ls_soft_body_state jelly_state(const jelly *made);
/* Of its collision mesh, as for cloud_of but with no velocities. */
cloud surface_of(const jelly *made);
/* The least of its tetrahedra's volumes, as a share of that at rest. */
double least_volume_share(const jelly *made);

/* For a subject: two slabs of one body, of two materials, that fall on each other, with a pebble on them and a weight
 * tied on. */
void build_trifle(ls_world *world);
