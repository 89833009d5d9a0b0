/* Cloth: a triangle mesh that resists stretching, shearing and bending. See docs/cloth.md.
 *
 * A cloth is a deformable, whose points are its mesh's vertices, by the same numbers. deformable.h has the functions
 * that pin, attach, read and destroy it, and the errors and thread rules. */
#pragma once
#include "asset.h"
#include "deformable.h"

#define LS_MAX_CLOTH_TRIANGLES 500000
#define LS_MAX_CLOTH_TRIANGLES_AT_VERTEX 256

/* How to cook a cloth. There is nothing to choose yet. */
typedef struct ls_cloth_mesh_def {
    uint32_t size;
    uint32_t reserved; /* 0 */
} ls_cloth_mesh_def;

LS_API void ls_cloth_mesh_def_init(ls_cloth_mesh_def *def, uint32_t size);

static inline ls_cloth_mesh_def ls_cloth_mesh_default(void)
{
    ls_cloth_mesh_def def;
    ls_cloth_mesh_def_init(&def, sizeof def);
    return def;
}

/* Cooks a cloth whose shape at rest is that mesh, and ignores its materials and winding. `def` may be NULL. Triangles
 * hang together where they share vertex numbers, so weld the seams first, as ls_mesh_clean does. Triangles with no area
 * are dropped, and so are those on the vertices of an earlier one. A vertex with no triangle left is LS_ERROR_INVALID,
 * and too many triangles is LS_ERROR_LIMIT. Other errors, ownership and threads are as for ls_mesh_create. */
LS_API ls_result ls_cloth_mesh_create(const ls_mesh_def *mesh, const ls_cloth_mesh_def *def,
                                      const ls_allocator *allocator, ls_asset **cloth_mesh, ls_error *error);

typedef struct ls_cloth_def {
    uint32_t size;
    /* It takes as many substeps as its fineness, its speed and the wind need: at least those of its ls_deformable_def,
     * and no more than the greater of those and this. From 1 to 256; 32. */
    uint32_t max_substeps;
    ls_asset *mesh;           /* from ls_cloth_mesh_create */
    float density;            /* kg/m^2; 0.3 */
    float stretch_compliance; /* m/N, of an edge, and so of any square of the cloth; 0 */
    float shear_compliance;   /* likewise, of an edge that is the diagonal of a rectangle; 0 */
    float bend_stiffness;     /* N m: the moment for each metre of width and unit of curvature; 1e-4 */
    /* No point gets farther from the rigid attachments than this share more than the way through the cloth at rest.
     * From 0 to LS_NO_STRETCH_LIMIT; 0.002. */
    float stretch_limit;
    ls_vec3 wind;            /* m/s, along the world's axes */
    float air_density;       /* kg/m^3; 1.2. With 0 there is no wind or drag */
    float drag;              /* its coefficient, for air that meets it square on; 1.2 */
    float skin_drag;         /* and for air along it; 0.05 */
    uint32_t self_collision; /* 1 */
    /* How far it keeps from itself, metres. With 0, the default, the less of twice the radius and 0.35 of a mean edge
     */
    float thickness;
    float self_friction; /* 0.3 */
} ls_cloth_def;

#define LS_NO_STRETCH_LIMIT 1000.0f

LS_API void ls_cloth_def_init(ls_cloth_def *def, uint32_t size);

static inline ls_cloth_def ls_cloth_default(ls_asset *mesh)
{
    ls_cloth_def def;
    ls_cloth_def_init(&def, sizeof def);
    def.mesh = mesh;
    return def;
}

/* The world keeps its own reference to the mesh. `created` may be NULL. */
LS_API ls_result ls_cloth_create(ls_world *world, const ls_deformable_def *def, const ls_cloth_def *cloth,
                                 ls_deformable *created);
/* Takes the settings, and ignores the mesh. */
LS_API ls_result ls_cloth_set(ls_world *world, ls_deformable cloth, const ls_cloth_def *def);
/* `def->size` must be set. It gets no new reference to the mesh. */
LS_API ls_result ls_cloth_get(const ls_world *world, ls_deformable cloth, ls_cloth_def *def);
