/* A soft body's own state. */
#pragma once
#include "core/geometry/soft/soft_mesh.h"
#include "modules/deformable/records.h"

/* Seconds. The second gives a fold time to spring open by itself: mending one too soon can leave a ring twisted. */
#define LS_RECOVERY_TIME 1.0f
#define LS_STUCK_TIME 0.5f

enum { LS_BLOCK_CELLS = 4, LS_BLOCK_TETRAHEDRA = LS_BLOCK_CELLS * LS_CELL_TETRAHEDRA };

typedef struct ls_soft_body_record {
    uint64_t deformable;
    float density;
    uint32_t max_substeps, self_collision;
    float youngs_modulus, poissons_ratio, damping; /* of the tetrahedra that have no block */
    float recovery;                                /* seconds for which it has yet to recover from a crush */
    float stuck; /* seconds of that in which it was crushed with nothing pressing it */
} ls_soft_body_record;

/* Tetrahedra 20 * number and on. */
typedef struct ls_material_block {
    uint64_t deformable;
    uint32_t number, reserved;
    float youngs_modulus[LS_BLOCK_TETRAHEDRA], poissons_ratio[LS_BLOCK_TETRAHEDRA], damping[LS_BLOCK_TETRAHEDRA];
} ls_material_block;

/* Newtons: what shapes bore on vertices 8 * number and on, as the last step ended. The next starts from that. */
typedef struct ls_support_block {
    uint64_t deformable;
    uint32_t number, reserved;
    ls_vec3 force[LS_BLOCK_POINTS];
} ls_support_block;

#define LS_SOFT_OPTION_FIELDS(record)                                         \
    LS_FIELD_IN(record, density, FLOAT, 0.1f, 1e5f),                          \
        LS_FIELD_IN(record, max_substeps, U32, 1, LS_MAX_SOFT_BODY_SUBSTEPS), \
        LS_FIELD_IN(record, self_collision, U32, 0, 1)

#define LS_SOFT_MATERIAL_FIELDS(record)                                                                         \
    LS_FIELD_IN(record, youngs_modulus, FLOAT, 1, 1e12f), LS_FIELD_IN(record, poissons_ratio, FLOAT, 0, 0.49f), \
        LS_FIELD_IN(record, damping, FLOAT, 0, 10)
