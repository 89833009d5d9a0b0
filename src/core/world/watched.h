#pragma once
#include <lockstep/math.h>

/* A contact that reports, as it was before the solve. */
typedef struct ls_watched {
    uint32_t contact;
    float speed; /* the fastest approach of its points, at `point` */
    ls_position point;
    ls_vec3 normal;
} ls_watched;
