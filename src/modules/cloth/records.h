/* The state of a cloth, beside its deformable and its points. */
#pragma once
#include "modules/deformable/records.h"

#include <lockstep/cloth.h>

/* The settings of ls_cloth_def. */
typedef struct ls_fabric {
    float density, stretch_compliance, shear_compliance, bend_stiffness, stretch_limit;
    ls_vec3 wind;
    float air_density, drag, skin_drag;
    uint32_t self_collision;
    float thickness, self_friction;
} ls_fabric;

typedef struct ls_cloth_record {
    uint64_t deformable;
    ls_fabric cloth;
} ls_cloth_record;
