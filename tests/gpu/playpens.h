/* Small worlds with deformables of each kind, which between them launch every kernel. */
#pragma once
#include "gpu_worlds.h"
#include "support/sheets.h"

enum { FLUID, GRAINS, GAS, CLOTH, LIMP_CLOTH, JELLY, KINDS };

/* Each kind has the same key in every world. */
static inline ls_deformable deformable_of(uint32_t kind)
{
    return (ls_deformable){100 + kind};
}

static inline bool is_cloth(uint32_t kind)
{
    return kind == CLOTH || kind == LIMP_CLOTH;
}

/* A cube about the origin. It lasts until the next call. */
static inline ls_mesh_def cube_mesh(float half)
{
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    static ls_vec3 corners[8];
    for (int i = 0; i < 8; ++i)
        corners[i] = (ls_vec3){i & 1 ? half : -half, i & 2 ? half : -half, i & 4 ? half : -half};
    return (ls_mesh_def){sizeof(ls_mesh_def), 8, corners, triangles, NULL, 12};
}

static inline void pour(ls_world *world, ls_deformable_def def, uint32_t kind, double x, double half)
{
    static const uint32_t phases[] = {
        [FLUID] = LS_PARTICLE_FLUID, [GRAINS] = LS_PARTICLE_GRANULAR, [GAS] = LS_PARTICLE_GAS};
    const ls_deformable system = add_particles(world, def, phases[kind]);
    ls_particle_material material = ls_particle_material_default(phases[kind]);
    material.surface_tension = 0.07f;
    material.vorticity = 0.1f;
    must(ls_particles_set_material(world, system, 0, &material));
    fill_box(world, system, 0, (spot){x - half, 0, -half}, (spot){x + half, 0.3, half});
}

/* Pinned at a corner, and thrown back over itself. */
static inline void drape(ls_world *world, ls_deformable_def def, double x, double half)
{
    sheet cloth = level_sheet((uint32_t)(30 * half), 2 * (float)half, 0.07f);
    cloth.def.key = def.key;
    cloth.def.substeps = def.substeps;
    cloth.def.position = ls_position_from_doubles(x, 0, 0);
    cloth.cloth.wind = (ls_vec3){2, 0, 1};
    if (def.key == deformable_of(LIMP_CLOTH).key) cloth.cloth.bend_stiffness = 0;
    lay_sheet(world, &cloth);
    hold_points(&cloth, (ls_body){0}, 0, 1, 2);
    must(ls_deformable_push(world, cloth.handle, ls_position_from_doubles(x, 0, half), (float)half, (ls_vec3){0, 1, -4},
                            0));
}

static inline void set_jelly(ls_world *world, ls_deformable_def def, double x, double half)
{
    const ls_mesh_def cube = cube_mesh((float)half);
    ls_soft_mesh_def cooking = ls_soft_mesh_default();
    cooking.resolution = (uint32_t)(15 * half);
    ls_asset *mesh = NULL;
    must(ls_soft_mesh_create(&cube, &cooking, NULL, &mesh, NULL));
    ls_soft_body_def soft = ls_soft_body_default(mesh);
    soft.max_substeps = def.substeps;
    def.position = ls_position_from_doubles(x, half + 0.03, 0);
    ls_deformable jelly;
    must(ls_soft_body_create(world, &def, &soft, &jelly));
    ls_asset_release(mesh);
    ls_soft_material weak = ls_soft_material_default();
    weak.youngs_modulus = 2000;
    must(ls_soft_body_set_material(world, jelly, 0, 10, &weak));
}

/* It lies on y = 0, and is `half` to either side of x. It never sleeps. */
static inline void add_deformable(ls_world *world, uint32_t kind, double x, double half)
{
    ls_deformable_def def = ls_deformable_default();
    def.key = deformable_of(kind).key;
    def.radius = 0.05f;
    def.substeps = 3;
    def.sleep_speed = 0;
    if (is_cloth(kind))
        drape(world, def, x, half);
    else if (kind == JELLY)
        set_jelly(world, def, x, half);
    else
        pour(world, def, kind, x, half);
}

/* With a box that falls on it, and unless it is particles, a ball that is tied to it. */
static inline ls_body add_plaything(ls_world *world, uint32_t kind, double x)
{
    add_deformable(world, kind, x, 0.21);
    if (kind >= CLOTH) {
        ls_position place;
        must(ls_deformable_point(world, deformable_of(kind), 5, &place, NULL));
        const ls_body ball = add_dynamic(world, ls_shape_sphere(0.04f), x + 0.3, 0.2, -0.2);
        must(ls_deformable_attach(world, deformable_of(kind), 5, ball, place, 1e-4f));
    }
    ls_body_def box = body_at(LS_BODY_DYNAMIC, x, is_cloth(kind) ? 0.15 : 0.55, 0);
    box.velocity.y = -2;
    return add_solid(world, box, ls_shape_box(0.08f, 0.03f, 0.06f));
}

enum { STEPS_TO_STICK = 40 };

/* Its underside is pinned above its top, so that in time it tries to mend its folds. */
static inline ls_world *add_stuck_jelly(ls_world *world)
{
    add_deformable(world, JELLY, 0, 0.21);
    const cloud rest = cloud_of(world, deformable_of(JELLY));
    for (uint32_t i = 0; i < rest.count; ++i) {
        const spot at = spot_of(rest.positions[i]);
        if (at.y > rest.lower.y + 0.01 && at.y < rest.upper.y - 0.01) continue;
        must(ls_deformable_attach(world, deformable_of(JELLY), i, (ls_body){0},
                                  ls_position_from_doubles(at.x, 0.2 - 0.1 * at.y, at.z), 0));
    }
    return world;
}

static inline ls_world *fill_playpen(ls_world *world)
{
    add_floor(world, 0.5f);
    for (uint32_t kind = 0; kind < KINDS; ++kind) add_plaything(world, kind, 2.0 * kind);
    return world;
}
