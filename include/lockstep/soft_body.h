/* Elastic solids. A soft body is a deformable whose points are the corners of tetrahedra, and whose surface is a
 * collision mesh that they carry. See docs/soft-bodies.md, and deformable.h for errors and thread rules. */
#pragma once
#include "asset.h"
#include "deformable.h"

#define LS_MAX_SOFT_MESH_RESOLUTION 256
#define LS_MAX_SOFT_MESH_TETRAHEDRA 1000000
#define LS_MAX_SOFT_MESH_TRIANGLES 500000
#define LS_MAX_SOFT_BODY_SUBSTEPS 4096

typedef struct ls_soft_mesh_def {
    uint32_t size;
    uint32_t resolution; /* cells along the mesh's longest side, each of five tetrahedra; 8 */
    float longest_edge;  /* of the collision mesh, in cells, from 0.25 to 8; 1.5. Longer ones are split */
    /* These three are as in ls_solid_mesh_def, but by default a sheet is an error. */
    float largest_hole, sheet_thickness;
    uint32_t reserved; /* must be 0 */
    ls_solid_mesh_repairs *repairs;
} ls_soft_mesh_def;

LS_API void ls_soft_mesh_def_init(ls_soft_mesh_def *def, uint32_t size);

static inline ls_soft_mesh_def ls_soft_mesh_default(void)
{
    ls_soft_mesh_def def;
    ls_soft_mesh_def_init(&def, sizeof def);
    return def;
}

/* Cooks a closed mesh, wound either way, into tetrahedra that cover it and a collision mesh that is embedded in them.
 * `def` may be NULL for the defaults. A cell must be at least 0.1 mm long. Repairs, errors, ownership and threads are
 * as for ls_solid_mesh_create. */
LS_API ls_result ls_soft_mesh_create(const ls_mesh_def *mesh, const ls_soft_mesh_def *def,
                                     const ls_allocator *allocator, ls_asset **soft_mesh, ls_error *error);

/* The points at rest, valid while the asset lives. NULL and 0 for another kind of asset. */
LS_API const ls_vec3 *ls_soft_mesh_points(const ls_asset *soft_mesh, uint32_t *count);
/* Returns how many there are, and writes the four points of each of the first `capacity`. The first three are
 * counter-clockwise from the fourth. */
LS_API uint32_t ls_soft_mesh_tetrahedra(const ls_asset *soft_mesh, uint32_t *points, uint32_t capacity);
/* Ties places in the asset's frame, such as the vertices of a mesh for drawing, to the nearest tetrahedra.
 * LS_ERROR_INVALID for another kind of asset, a NULL array, or a place that is not within 10 km. */
LS_API ls_result ls_soft_mesh_embed(const ls_asset *soft_mesh, const ls_vec3 *places, uint32_t count,
                                    ls_embedding *embeddings, ls_error *error);

typedef struct ls_soft_material {
    uint32_t size;
    float youngs_modulus; /* Pa, from 1 to 10^12; 100,000 */
    float poissons_ratio; /* 0 to 0.49; 0.3 */
    /* Its viscosity over its modulus: seconds, from 0 to 10; 0.005. A vibration of w rad/s dies at half this times w
     * squared. It does not slow flight or spin. */
    float damping;
} ls_soft_material;

LS_API void ls_soft_material_init(ls_soft_material *material, uint32_t size);

static inline ls_soft_material ls_soft_material_default(void)
{
    ls_soft_material material;
    ls_soft_material_init(&material, sizeof material);
    return material;
}

typedef struct ls_soft_body_def {
    uint32_t size;
    float density; /* kg/m^3, from 0.1 to 100,000; 1,000 */
    ls_asset *mesh;
    /* Of every tetrahedron at first, as in ls_soft_material. */
    float youngs_modulus, poissons_ratio, damping;
    /* It takes as many substeps as its stiffness needs, at least those of its ls_deformable_def, and no more than the
     * greater of those and this; 512. What would need more is made softer. */
    uint32_t max_substeps;
    uint32_t self_collision; /* 1 */
    uint32_t reserved;       /* must be 0 */
} ls_soft_body_def;

LS_API void ls_soft_body_def_init(ls_soft_body_def *def, uint32_t size);

static inline ls_soft_body_def ls_soft_body_default(ls_asset *mesh)
{
    ls_soft_body_def def;
    ls_soft_body_def_init(&def, sizeof def);
    def.mesh = mesh;
    return def;
}

/* `def->radius` is the gap that its surface keeps from shapes, and `def->iterations` counts the passes over its
 * contacts. */
LS_API ls_result ls_soft_body_create(ls_world *world, const ls_deformable_def *def, const ls_soft_body_def *soft,
                                     ls_deformable *body);

/* Takes `density`, `max_substeps` and `self_collision`, and ignores the rest. */
LS_API ls_result ls_soft_body_set(ls_world *world, ls_deformable body, const ls_soft_body_def *soft);
/* `soft->size` must be set. The material is the last that was given to all tetrahedra at once. The mesh is lent. */
LS_API ls_result ls_soft_body_get(const ls_world *world, ls_deformable body, ls_soft_body_def *soft);

/* For `count` tetrahedra from number `first` on. */
LS_API ls_result ls_soft_body_set_material(ls_world *world, ls_deformable body, uint32_t first, uint32_t count,
                                           const ls_soft_material *material);
/* `material->size` must be set. */
LS_API ls_result ls_soft_body_get_material(const ls_world *world, ls_deformable body, uint32_t tetrahedron,
                                           ls_soft_material *material);

typedef struct ls_soft_body_state {
    uint32_t size;
    uint32_t tetrahedron_count;
    uint32_t substeps; /* that a step now takes */
    float stiffness;   /* the share of its modulus that its stiffest part gets: 1 unless `max_substeps` is too few */
    float mass;        /* kg */
    ls_vec3 velocity;  /* of its centre of mass */
    ls_position center;
    ls_vec3 angular_momentum; /* about that, kg m^2/s */
    float volume;             /* m^3, as it is now deformed */
} ls_soft_body_state;

/* `state->size` must be set. It reads every point. */
LS_API ls_result ls_soft_body_get_state(const ls_world *world, ls_deformable body, ls_soft_body_state *state);
