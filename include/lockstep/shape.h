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
    /* The next three cannot be part of a dynamic body. */
    LS_SHAPE_PLANE = 6, /* solid wherever its own y is negative */
    LS_SHAPE_MESH = 7,  /* triangles that collide from the side on which they run counter-clockwise */
    LS_SHAPE_HEIGHT_FIELD = 8,
    LS_SHAPE_SOLID_MESH = 9 /* a mesh with an inside: it may be concave, and part of any body */
};

enum {
    LS_SHAPE_SENSOR = 1 << 0,        /* pushes nothing, has no mass, and reports the shapes that enter and leave it */
    LS_SHAPE_NO_SIMULATION = 1 << 1, /* for queries only; it still has its density */
    LS_SHAPE_NO_QUERY = 1 << 2,
    LS_SHAPE_CONTACT_EVENTS = 1 << 3, /* begin and end */
    LS_SHAPE_HIT_EVENTS = 1 << 4,
    LS_SHAPE_CHARACTERS_ONLY = 1 << 5 /* an obstacle to characters, which bodies pass through */
};

/* How a pair's two values become one. Of two modes the later in this list is used. */
enum {
    LS_COMBINE_USUAL = 0, /* the geometric mean for friction, and the larger for restitution */
    LS_COMBINE_AVERAGE = 1,
    LS_COMBINE_MIN = 2,
    LS_COMBINE_MULTIPLY = 3,
    LS_COMBINE_MAX = 4,
    LS_COMBINE_MIN_FIRST = 5, /* these two are the minimum and the average again, for when those should prevail */
    LS_COMBINE_AVERAGE_FIRST = 6
};

typedef struct ls_shape_def {
    uint32_t size;
    uint32_t type;
    ls_asset *asset;      /* hull, mesh, height field and solid mesh */
    uint32_t number;      /* 1 to 65,535; 0 takes the one after the body's highest */
    float radius;         /* sphere, capsule, cylinder and cone, metres */
    float half_height;    /* cylinder and cone; for a capsule, half the distance between the centres of its ends */
    ls_vec3 half_extents; /* box */
    ls_vec3 scale;        /* of an asset, along its own axes; (1, 1, 1) */
    ls_vec3 position;     /* in the body's frame */
    ls_quat rotation;
    float density;            /* kg/m^3; 1000. With 0 the shape adds no mass */
    float friction;           /* while sliding; 0.6 */
    float restitution;        /* 0 to 1; 0 */
    float static_friction;    /* what starting to slide must overcome, if more than `friction`; 0 */
    float rolling_resistance; /* metres: the torque against rolling and spinning for each newton of load; 0. A pair uses
                                 the larger */
    ls_vec3 surface_velocity; /* m/s in the shape's frame, as of a conveyor belt; 0 */
    uint32_t friction_combine, restitution_combine;
    uint32_t flags; /* 0 */
    /* Two shapes collide if their layers do (filter.h) and each one's mask has a bit of the other's category. If they
     * have the same group, and it is not 0, that decides instead: above 0 they collide, and below 0 they do not. */
    uint32_t layer;     /* 0 to 31; 0 */
    uint32_t category;  /* 1 */
    uint32_t mask;      /* all */
    int32_t group;      /* 0 */
    uint64_t user_data; /* state, and recorded; 0 */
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

static inline ls_shape_def ls_shape_cylinder(float radius, float half_height)
{
    ls_shape_def def = ls_shape_capsule(radius, half_height);
    def.type = LS_SHAPE_CYLINDER;
    return def;
}

static inline ls_shape_def ls_shape_cone(float radius, float half_height)
{
    ls_shape_def def = ls_shape_capsule(radius, half_height);
    def.type = LS_SHAPE_CONE;
    return def;
}

static inline ls_shape_def ls_shape_mesh(ls_asset *mesh)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_MESH);
    def.asset = mesh;
    return def;
}

static inline ls_shape_def ls_shape_height_field(ls_asset *height_field)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_HEIGHT_FIELD);
    def.asset = height_field;
    return def;
}

static inline ls_shape_def ls_shape_solid_mesh(ls_asset *solid_mesh)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SOLID_MESH);
    def.asset = solid_mesh;
    return def;
}

static inline ls_shape_def ls_shape_plane(void)
{
    return ls_shape_default(LS_SHAPE_PLANE);
}

/* Both work out the body's mass again from all its shapes, and wake it and what the shape touches. Once the body
 * has been simulated, its other shapes keep their motion, so a spinning body's velocity changes with its centre.
 * `shape` may be NULL. */
LS_API ls_result ls_shape_create(ls_world *world, ls_body body, const ls_shape_def *def, ls_shape *shape);
LS_API ls_result ls_shape_destroy(ls_world *world, ls_shape shape);

/* Changes anything about a shape but its number: get, change and set. It updates the mass and wakes as those do. A
 * shape keeps its triangles' materials, and a height field its edits, unless it is given another asset. */
LS_API ls_result ls_shape_set(ls_world *world, ls_shape shape, const ls_shape_def *def);
/* ls_shape_set for just these two. */
LS_API ls_result ls_shape_set_material(ls_world *world, ls_shape shape, float friction, float restitution);

/* Gives the triangles of a mesh, solid mesh or height field that have a material number, 1 to 254, the material fields
 * of `def`, from `friction` to `restitution_combine`. Until then they have the shape's own, as number 0 always does. */
LS_API ls_result ls_shape_set_triangle_material(ls_world *world, ls_shape shape, uint32_t number,
                                                const ls_shape_def *def);
/* As ls_shape_get, with the material fields of that number. */
LS_API ls_result ls_shape_get_triangle_material(const ls_world *world, ls_shape shape, uint32_t number,
                                                ls_shape_def *def);

/* A rectangle of a height field's samples. */
typedef struct ls_height_area {
    uint32_t column, row, columns, rows;
} ls_height_area;

/* Changes this shape's heights and materials, not its asset's, and wakes what lies there. Each array has an item for
 * each sample, row after row, or is NULL. A sample's material is that of the cell whose first corner it is, and LS_HOLE
 * makes a hole. Heights are before the shape's scale. Ground raised past a body's centre at once lets it fall through.
 */
LS_API ls_result ls_height_field_edit(ls_world *world, ls_shape shape, const ls_height_area *area, const float *heights,
                                      const uint8_t *materials);
LS_API ls_result ls_height_field_get(const ls_world *world, ls_shape shape, const ls_height_area *area, float *heights,
                                     uint8_t *materials);

/* Fills a definition, whose `size` must be set, that would create the shape again. Its asset is lent, not retained. */
LS_API ls_result ls_shape_get(const ls_world *world, ls_shape shape, ls_shape_def *def);
/* Returns how many shapes the body has, and writes the first `capacity` by rising number. */
LS_API uint32_t ls_body_shapes(const ls_world *world, ls_body body, ls_shape *shapes, uint32_t capacity);
