/* Short ways to build and read joints. Any refused call fails the test. */
#pragma once
#include "support/worlds.h"

#define PI 3.14159265358979323846
#define X_AXIS ((ls_vec3){1, 0, 0})
#define Y_AXIS ((ls_vec3){0, 1, 0})
#define Z_AXIS ((ls_vec3){0, 0, 1})

/* A world where nothing sleeps, with or without gravity. */
ls_world *new_workshop(bool gravity);
ls_shape_def weighing(ls_shape_def shape, float mass);
/* A static body at the origin, with no shape. */
ls_body add_ground(ls_world *world);

ls_joint add_placed(ls_world *world, ls_joint_def def, spot anchor, ls_vec3 axis);
/* Joins the body to new ground at the origin. */
ls_joint mount(ls_world *world, uint32_t type, ls_body body, ls_vec3 axis);

ls_joint_state joint_state_of(const ls_world *world, ls_joint joint);
ls_joint_axis_state axis_of(const ls_world *world, ls_joint joint, uint32_t axis);
/* The angle of the turn from one rotation to the other. */
double angle_between(ls_quat a, ls_quat b);
