/* The vector types of the API, and float functions that give the same bits everywhere. */
#pragma once
#include "fixed.h"

typedef struct ls_vec3 {
    float x, y, z;
} ls_vec3;

typedef struct ls_quat {
    float x, y, z, w;
} ls_quat;

/* A place in the world, in metres. */
typedef ls_fixed_vec3 ls_position;

/* Rounds to the nearest position; NaN and values out of range give one that every command refuses. */
LS_API ls_position ls_position_from_doubles(double x, double y, double z);
