/* What a module tells the drawing, the viewer and the replay tools, none of which know its records. */
#pragma once
#include "core/state/state.h"

/* Adds to a line about a body. Each clause starts with a comma and a space. */
typedef struct ls_narrator ls_narrator;
struct ls_narrator {
    void (*say)(ls_narrator *narrator, const char *format, ...) LS_PRINTF(2, 3);
    /* The body need not exist. */
    void (*name_body)(ls_narrator *narrator, uint64_t key);
};

/* Something to be seen that is no shape, such as a wheel. */
typedef struct ls_solid {
    uint64_t body; /* which it belongs to, and takes its colour from */
    uint32_t type; /* a sphere, capsule, box, cylinder or cone, with the sizes of an ls_geometry */
    float radius;
    ls_vec3 half_extents;
    ls_pose pose;     /* in the body's frame */
    float brightness; /* from 0 to 1, which is the body's own */
} ls_solid;

typedef void ls_solid_visitor(void *context, const ls_solid *solid);

/* A body stands on another's shape, with no contact between them. Either shape may be gone. */
typedef struct ls_support {
    uint64_t body, ground;
    uint32_t own_shape, ground_shape;
} ls_support;

typedef void ls_support_visitor(void *context, const ls_support *support);
