/* Shapes give a body its surface and its mass. Thread rules are in world.h. */
#pragma once
#include "asset.h"
#include "body.h"

#define LS_MAX_SHAPES_PER_BODY 1024

/* A shape is named by its body and a number within it. */
typedef struct ls_shape {
    ls_body body;
    uint64_t number;
} ls_shape;

enum {
    LS_SHAPE_SPHERE = 0,
    LS_SHAPE_CAPSULE = 1, /* along its Y axis */
    LS_SHAPE_BOX = 2,
    LS_SHAPE_HULL = 3,
    LS_SHAPE_CYLINDER = 4, /* along its Y axis */
    LS_SHAPE_CONE = 5,     /* along its Y axis, with its tip at +half_height and its base at -half_height */
    /* The rest cannot be part of a dynamic body. */
    LS_SHAPE_PLANE = 6, /* solid wherever its own y is negative */
    LS_SHAPE_MESH = 7,  /* triangles that collide from the side on which they run counter-clockwise */
    LS_SHAPE_HEIGHT_FIELD = 8
};

typedef struct ls_shape_def {
    uint32_t size;
    uint32_t type;
    ls_asset *asset;      /* hull, mesh and height field */
    uint32_t number;      /* 1 to 65,535; 0 takes the one after the body's highest */
    float radius;         /* sphere, capsule, cylinder and cone, metres */
    float half_height;    /* cylinder and cone; for a capsule, half the distance between the centres of its ends */
    ls_vec3 half_extents; /* box */
    ls_vec3 scale;        /* of an asset, along its own axes; (1, 1, 1) */
    ls_vec3 position;     /* in the body's frame */
    ls_quat rotation;
    float density;     /* kg/m^3; 1000. With 0 the shape adds no mass */
    float friction;    /* 0.6. A pair uses the geometric mean */
    float restitution; /* 0 to 1; 0. A pair uses the larger */
} ls_shape_def;

LS_API void ls_shape_def_init(ls_shape_def *def, uint32_t size);

static inline ls_shape_def ls_shape_default(uint32_t type)
{
    ls_shape_def def;
    ls_shape_def_init(&def, sizeof def);
    def.type = type;
    return def;
}

static inline ls_shape_def ls_shape_sphere(float radius)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    def.radius = radius;
    return def;
}

static inline ls_shape_def ls_shape_capsule(float radius, float half_height)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_CAPSULE);
    def.radius = radius;
    def.half_height = half_height;
    return def;
}

static inline ls_shape_def ls_shape_box(float half_x, float half_y, float half_z)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_BOX);
    def.half_extents.x = half_x;
    def.half_extents.y = half_y;
    def.half_extents.z = half_z;
    return def;
}

static inline ls_shape_def ls_shape_hull(ls_asset *hull)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_HULL);
    def.asset = hull;
    return def;
}

static inline ls_shape_def ls_shape_plane(void)
{
    return ls_shape_default(LS_SHAPE_PLANE);
}

/* Both work out the body's mass again from all its shapes, keep its velocity, and wake it and what the shape touches.
 * `shape` may be NULL. */
LS_API ls_result ls_shape_create(ls_world *world, ls_body body, const ls_shape_def *def, ls_shape *shape);
LS_API ls_result ls_shape_destroy(ls_world *world, ls_shape shape);

LS_API ls_result ls_shape_set_material(ls_world *world, ls_shape shape, float friction, float restitution);

/* Fills a definition, whose `size` must be set, that would create the shape again. Its asset is lent, not retained. */
LS_API ls_result ls_shape_get(const ls_world *world, ls_shape shape, ls_shape_def *def);
/* Returns how many shapes the body has, and writes the first `capacity` by rising number. */
LS_API uint32_t ls_body_shapes(const ls_world *world, ls_body body, ls_shape *shapes, uint32_t capacity);
