/* What particle systems, cloths and soft bodies have in common. Each is a deformable: numbered points with a radius,
 * which meet rigid shapes and push dynamic bodies. All three kinds share one key space. With no flags set,
 * deformables pass through each other, whatever their filters.
 *
 * The setters are commands, with the errors and thread rules of body.h, and each wakes the deformable. The getters only
 * read, and give LS_ERROR_BUSY or nothing while a step runs in the background. */
#pragma once
#include "body.h"

typedef struct ls_deformable {
    uint64_t key;
} ls_deformable;

enum { LS_DEFORMABLE_PARTICLES = 0, LS_DEFORMABLE_CLOTH = 1, LS_DEFORMABLE_SOFT_BODY = 2 };

#define LS_MAX_DEFORMABLE_POINTS 8000000

/* A place as a weighted sum of a deformable's points. */
typedef struct ls_embedding {
    uint32_t points[4];
    float weights[4];
} ls_embedding;

typedef struct ls_deformable_def {
    uint32_t size;
    uint32_t reserved;    /* 0 */
    uint64_t key;         /* 0 takes one from the counter */
    ls_position position; /* of the asset's origin, or the middle of a particle system's range */
    ls_quat rotation;     /* of the asset */
    ls_vec3 velocity;     /* of the asset's points */
    /* The rest are its options. */
    float radius;        /* of each point, metres, from 0.0005 to 10; 0.025. Particles rest twice this apart */
    uint32_t substeps;   /* 1 to 256; 8. Stiffness grows with their square */
    uint32_t iterations; /* in each substep, 1 to 64; 1 */
    float friction;      /* against shapes, mixed with theirs as a shape's is; 0.6 */
    float damping;       /* 1/s; 0 */
    float gravity_scale; /* 1 */
    float max_speed;     /* m/s; 100 */
    float sleep_speed;   /* m/s; LS_WORLDS_SLEEP_SPEED. With 0 it never sleeps */
    uint32_t layer, category, mask; /* these four are as for a shape */
    int32_t group;
    uint32_t flags; /* 0: none is defined yet. Behaviour that is added later will be asked for here */
    uint64_t user_data;
} ls_deformable_def;

LS_API void ls_deformable_def_init(ls_deformable_def *def, uint32_t size);

static inline ls_deformable_def ls_deformable_default(void)
{
    ls_deformable_def def;
    ls_deformable_def_init(&def, sizeof def);
    return def;
}

LS_API ls_result ls_deformable_destroy(ls_world *world, ls_deformable deformable);

/* Takes the options of `def`, and ignores the fields before them. */
LS_API ls_result ls_deformable_set_options(ls_world *world, ls_deformable deformable, const ls_deformable_def *def);
/* Its key and options, and as `position` the origin that its points are now kept about. `def->size` must be set. */
LS_API ls_result ls_deformable_get(const ls_world *world, ls_deformable deformable, ls_deformable_def *def);

/* Puts `count` points, from number `first` on, at `positions` from `origin`. `velocities` may be NULL, for none. */
LS_API ls_result ls_deformable_set_points(ls_world *world, ls_deformable deformable, uint32_t first, uint32_t count,
                                          ls_position origin, const ls_vec3 *positions, const ls_vec3 *velocities);

/* Adds `velocity`, and `outward` m/s away from the centre, to each point within `radius` metres of it. */
LS_API ls_result ls_deformable_push(ls_world *world, ls_deformable deformable, ls_position center, float radius,
                                    ls_vec3 velocity, float outward);

/* Holds a point of a cloth or soft body at `anchor`, a place in the world, which from then on moves with `body`. With a
 * body whose key is 0 it is pinned to the world. `compliance` is in m/N, and 0 is rigid. It replaces the point's
 * earlier attachment, and ends with its body. An attached point meets no shapes. */
LS_API ls_result ls_deformable_attach(ls_world *world, ls_deformable deformable, uint32_t point, ls_body body,
                                      ls_position anchor, float compliance);
LS_API ls_result ls_deformable_detach(ls_world *world, ls_deformable deformable, uint32_t point);

typedef struct ls_deformable_state {
    uint32_t size;
    uint32_t kind;
    uint32_t point_count;
    uint32_t vertex_count, triangle_count; /* of its surface; particles have none */
    uint32_t asleep;
    ls_position lower, upper; /* the bounds of its points' centres */
    float top_speed;          /* of any point, m/s */
    uint32_t substeps;        /* that its next step will take at least */
} ls_deformable_state;

/* `state->size` must be set. */
LS_API ls_result ls_deformable_get_state(const ls_world *world, ls_deformable deformable, ls_deformable_state *state);

/* Returns how many deformables there are, and if all fit in `capacity`, writes them by rising key. */
LS_API uint32_t ls_world_deformables(const ls_world *world, ls_deformable *deformables, uint32_t capacity);

/* Either result may be NULL. LS_ERROR_NOT_FOUND if there is no such point. */
LS_API ls_result ls_deformable_point(const ls_world *world, ls_deformable deformable, uint32_t point,
                                     ls_position *position, ls_vec3 *velocity);

/* These return how many there are, or 0 for no such deformable, and write the first `capacity`. Any array may be NULL.
 * Positions are measured from `origin`. */
LS_API uint32_t ls_deformable_points(const ls_world *world, ls_deformable deformable, ls_position origin,
                                     ls_vec3 *positions, ls_vec3 *velocities, uint32_t capacity);
LS_API uint32_t ls_deformable_vertices(const ls_world *world, ls_deformable deformable, ls_position origin,
                                       ls_vec3 *vertices, uint32_t capacity);
/* Three vertex numbers for each, counter-clockwise from its front. They never change. */
LS_API uint32_t ls_deformable_triangles(const ls_world *world, ls_deformable deformable, uint32_t *indices,
                                        uint32_t capacity);
