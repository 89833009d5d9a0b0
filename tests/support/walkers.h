/* A character in a level that is described upright and in metres, and built in one of several ways. */
#pragma once
#include "support/worlds.h"

/* The bits of a rig's variant. */
enum {
    RIG_BOX = 1,
    RIG_MESHES = 2,
    RIG_ASKEW = 4 /* tilted, in centimetres and far from the origin */,
    RIG_VARIANTS = 8
};

#define DEGREES(angle) ((angle)*3.14159265358979 / 180)
/* The default radius and skin. */
#define WALKER_REACH 0.31
/* It may rest a tenth of its skin too near. */
#define WALKER_SLACK 1.5e-3

typedef struct rig {
    ls_world *world;
    ls_body walker;
    ls_character_def def; /* in metres, for the next walker */
    int variant;
    ls_quat frame;
    float scale;
    ls_position origin;
} rig;

rig rig_open(int variant);
/* With a floor whose top is at y = 0, and a walker standing at the origin. */
rig rig_open_furnished(int variant);
void rig_close(rig *r);

ls_vec3 rig_vector(const rig *r, double x, double y, double z);
ls_position rig_position(const rig *r, double x, double y, double z);
/* Back in the level's frame and in metres. */
spot rig_spot(const rig *r, ls_vec3 v);
spot rig_place_of(const rig *r, ls_body body);

/* A box by its corners: a mesh in some variants, unless it is dynamic. */
ls_body rig_block(const rig *r, uint32_t type, spot lower, spot upper);
ls_body rig_wall(const rig *r, spot lower, spot upper);
/* A static slab, 20 m square and 1 m thick, whose top passes through that point and rises at that angle along X. */
ls_body rig_ramp(const rig *r, double x, double y, double degrees);
ls_body rig_crate(const rig *r, spot lower, spot upper, float kilograms, float friction);
/* It becomes the rig's walker. */
ls_body rig_walker(rig *r, double x, double y, double z);

/* Sets the walker's velocity, steps, and returns where it is. */
spot rig_walk(const rig *r, double x, double z, int steps);
ls_character_state walker_state(const rig *r);
