/* The state of a cloth, beside its deformable and its points. */
#pragma once
#include "modules/deformable/records.h"

#include <lockstep/cloth.h>

#define LS_MAX_BURDEN 1048576.0f

/* The settings of ls_cloth_def. */
typedef struct ls_fabric {
    float density, stretch_compliance, shear_compliance, bend_stiffness, stretch_limit;
    ls_vec3 wind;
    float air_density, drag, skin_drag;
    uint32_t self_collision;
    float thickness, self_friction;
    uint32_t max_substeps;
} ls_fabric;

typedef struct ls_cloth_record {
    uint64_t deformable;
    ls_fabric cloth;
    float burden; /* how many times heavier it is to bodies than it weighs: see kernels/burden.h */
} ls_cloth_record;
