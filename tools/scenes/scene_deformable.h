/* What a scene's command says of a deformable. */
#pragma once
#include <lockstep/lockstep.h>

typedef struct ls_scene_deformable {
    ls_deformable_def def; /* its key names the deformable in every command */
    uint32_t kind;
    union {
        ls_particles_def particles;
        ls_cloth_def cloth;
        struct {
            uint32_t number;
            ls_particle_material def;
        } material;
        struct { /* of particles to add or remove; a box if it has no positions */
            ls_position center;
            ls_vec3 half_extents, velocity;
            uint32_t material; /* to remove, a bit for each */
            uint32_t count;
            const ls_vec3 *positions, *velocities;
        } batch;
        ls_soft_body_def soft_body;
        struct {
            uint32_t first, count;
            ls_soft_material def;
        } tissue;
        struct {
            ls_position center;
            float radius, outward;
            ls_vec3 velocity;
        } push;
        struct {
            uint32_t point;
            ls_body body;
            bool has_anchor; /* or else it is held where it then is */
            ls_position anchor;
            float compliance;
        } attachment;
    };
} ls_scene_deformable;
