/* KHR_implicit_shapes. Where the engine has no such shape, or the node's scale would make it another, a hull stands in.
 */
#include "gltf/import.h"

#include <string.h>

enum { SPHERE, BOX, CAPSULE, CYLINDER, PLANE };
/* A hull's points lie on the true surface. These are about as many as it can have. */
enum { CYLINDER_SIDES = 64, ROUND_SIDES = 20, ROUND_BANDS = 12 };

#define LEAST_SIZE 1e-4
#define ENDLESS_HALF_SIDE 1000.0

typedef struct implicit_shape {
    uint32_t type;
    dvec half;          /* a box's or a plane's extents; y is also half of any height */
    double bottom, top; /* radii */
    bool double_sided;
} implicit_shape;

static void add_point(gltf_soup *soup, const affine *local, dvec point)
{
    soup->vertices[soup->vertex_count++] = narrow_vec(affine_apply(local, point));
}

static void add_ring(gltf_soup *soup, const affine *local, uint32_t sides, double radius, double y)
{
    for (uint32_t i = 0; i < sides; ++i) {
        const float angle = narrow(2 * GLTF_PI * i / sides);
        add_point(soup, local, dvec_of(radius * (double)ls_cos(angle), y, radius * (double)ls_sin(angle)));
    }
}

/* From a pole to where the side leaves the sphere, `arc` away. */
static void add_cap(gltf_soup *soup, const affine *local, double center, double radius, double up, double arc,
                    uint32_t bands)
{
    add_point(soup, local, dvec_of(0, center + up * radius, 0));
    for (uint32_t i = 1; radius > 0 && i <= bands; ++i) {
        const float angle = narrow(arc * i / bands);
        add_ring(soup, local, ROUND_SIDES, radius * (double)ls_sin(angle),
                 center + up * radius * (double)ls_cos(angle));
    }
}

static void add_capsule(gltf_soup *soup, const affine *local, implicit_shape shape)
{
    double upper = shape.half.y, lower = -shape.half.y;
    if (double_abs(shape.top - shape.bottom) >= upper - lower) { /* one sphere holds the other */
        upper = lower = shape.top > shape.bottom ? upper : lower;
        shape.top = shape.bottom = double_max(shape.top, shape.bottom);
    }
    const double arc = (double)ls_acos(narrow((shape.bottom - shape.top) * double_inverse(upper - lower)));
    const uint32_t bands = (uint32_t)double_clamp(arc / GLTF_PI * ROUND_BANDS + 0.5, 1, ROUND_BANDS - 1);
    add_cap(soup, local, upper, shape.top, 1, arc, bands);
    add_cap(soup, local, lower, shape.bottom, -1, GLTF_PI - arc, ROUND_BANDS - bands);
}

static void add_points(importer *in, const void *source, gltf_soup *soup, const affine *local, const affine *global)
{
    (void)global;
    const implicit_shape *shape = source;
    ls_gltf_spend(in->reader, 20000);
    ls_gltf_soup_reserve(in->reader, soup, LS_MAX_HULL_VERTICES, 0);
    if (shape->type == BOX) {
        for (uint32_t i = 0; i < 8; ++i)
            add_point(soup, local, dvec_mul(shape->half, dvec_of(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1)));
    } else if (shape->type == CYLINDER) {
        add_ring(soup, local, CYLINDER_SIDES, shape->bottom, -shape->half.y);
        add_ring(soup, local, CYLINDER_SIDES, shape->top, shape->half.y);
    } else {
        add_capsule(soup, local, *shape);
    }
}

static void add_rectangle(importer *in, const void *source, gltf_soup *soup, const affine *local, const affine *global)
{
    (void)global;
    static const uint32_t corners[12] = {0, 2, 1, 1, 2, 3, 0, 1, 2, 1, 3, 2};
    const implicit_shape *shape = source;
    ls_gltf_soup_reserve(in->reader, soup, 4, 4);
    const double side = dmat_mirrors(local->basis) ? -1 : 1;
    for (uint32_t i = 0; i < 4; ++i)
        add_point(soup, local, dvec_mul(shape->half, dvec_of(i & 1 ? side : -side, 0, i & 2 ? 1 : -1)));
    memcpy(soup->indices, corners, sizeof corners);
    soup->triangle_count = shape->double_sided ? 4 : 2;
}

static double read_length(gltf_reader *reader, const cJSON *object, const char *name, double absent)
{
    return ls_json_number(reader, object, name, 0, absent);
}

/* False for a type that some other extension defines. */
static bool read_shape(importer *in, uint32_t index, implicit_shape *shape)
{
    static const char *const names[] = {"sphere", "box", "capsule", "cylinder", "plane"};
    gltf_reader *reader = in->reader;
    const cJSON *json = json_enter(reader, &in->shapes, index);
    ls_json_require(reader, json, "type");
    const char *type = ls_json_text(reader, json, "type");
    *shape = (implicit_shape){0};
    while (shape->type <= PLANE && strcmp(type, names[shape->type]) != 0) ++shape->type;
    const cJSON *sizes = shape->type <= PLANE ? ls_json_object(reader, json, type) : NULL;
    if (shape->type == SPHERE) {
        shape->top = shape->bottom = read_length(reader, sizes, "radius", 0.5);
    } else if (shape->type == BOX) {
        shape->half = dvec_scale(ls_json_vector(reader, sizes, "size", dvec_of(1, 1, 1)), 0.5);
        if (shape->half.x < 0 || shape->half.y < 0 || shape->half.z < 0)
            ls_gltf_fail(reader, LS_ERROR_DAMAGED, "size cannot be negative");
    } else if (shape->type == PLANE) {
        shape->half =
            dvec_of(read_length(reader, sizes, "sizeX", -2) / 2, 0, read_length(reader, sizes, "sizeZ", -2) / 2);
        shape->double_sided = ls_json_flag(reader, sizes, "doubleSided");
    } else if (shape->type <= PLANE) {
        shape->half.y = read_length(reader, sizes, "height", 0.5) / 2;
        shape->bottom = read_length(reader, sizes, "radiusBottom", 0.25);
        shape->top = read_length(reader, sizes, "radiusTop", 0.25);
    } else {
        ls_gltf_remark(in, "its shape is of the unknown type \"%.64s\", and is left out", type);
    }
    json_leave(reader);
    return shape->type <= PLANE;
}

static bool alike(double a, double b)
{
    return double_abs(a - b) <= 1e-4 * double_max(a, b);
}

static float size_of(importer *in, double length)
{
    if (length < LEAST_SIZE) ls_gltf_remark(in, "its shape is too thin, and is made 0.2 mm thick");
    return narrow(double_max(length, LEAST_SIZE));
}

/* Points the shape's y along a direction in the body's frame. */
static void aim(shape_site *site, dvec y)
{
    const dvec up = dquat_unrotate(site->split.rotation, dvec_unit(y));
    const dquat turn = up.y < -0.999999 ? (dquat){1, 0, 0, 0} : dquat_normalize((dquat){up.z, 0, -up.x, 1 + up.y});
    site->def.rotation = narrow_quat(dquat_mul(site->split.rotation, turn));
}

/* False if the engine has no such shape. */
static bool form_exactly(importer *in, shape_site *site, const implicit_shape *shape)
{
    const dvec scale = dvec_abs(site->split.scale);
    const bool round = alike(scale.x, scale.z), tapered = !alike(shape->top, shape->bottom);
    ls_shape_def *def = &site->def;
    if (site->split.sheared) return false;
    if (shape->type == BOX) {
        const dvec half = dvec_mul(shape->half, scale);
        def->type = LS_SHAPE_BOX;
        def->half_extents.x = size_of(in, half.x);
        def->half_extents.y = size_of(in, half.y);
        def->half_extents.z = size_of(in, half.z);
        return true;
    }
    if (shape->type == CYLINDER) {
        if (!round || (tapered && shape->top * shape->bottom > 0)) return false;
        def->type = tapered ? LS_SHAPE_CONE : LS_SHAPE_CYLINDER;
        def->half_height = size_of(in, shape->half.y * scale.y);
        if (tapered) aim(site, dvec_scale(site->local.basis.y, shape->top > 0 ? -1 : 1));
    } else {
        if (!round || !alike(scale.x, scale.y) || tapered) return false;
        def->type = shape->type == SPHERE ? LS_SHAPE_SPHERE : LS_SHAPE_CAPSULE;
        def->half_height = narrow(shape->half.y * scale.y);
    }
    def->radius = size_of(in, double_max(shape->top, shape->bottom) * scale.x);
    return true;
}

static bool form_plane(importer *in, shape_site *site, implicit_shape shape)
{
    const dmat basis = site->local.basis;
    const dvec normal = dvec_scale(dvec_cross(basis.z, basis.x), dmat_mirrors(basis) ? -1 : 1);
    const bool endless = shape.half.x < 0 || shape.half.z < 0;
    if (shape.half.x < 0 && shape.half.z < 0 && !shape.double_sided && !site->dynamic) {
        site->def.type = LS_SHAPE_PLANE;
        aim(site, normal);
        return true;
    }
    if (endless && site->dynamic) {
        ls_gltf_remark(in, "an endless plane cannot be part of a dynamic body, and is left out");
        return false;
    }
    if (endless) ls_gltf_remark(in, "its endless plane ends %g m from its origin", ENDLESS_HALF_SIDE);
    if (shape.half.x < 0) shape.half.x = ENDLESS_HALF_SIDE * double_inverse(dvec_length(basis.x));
    if (shape.half.z < 0) shape.half.z = ENDLESS_HALF_SIDE * double_inverse(dvec_length(basis.z));
    return ls_gltf_form_cooked(in, site, site->dynamic ? FORM_HULL : FORM_MESH, add_rectangle, &shape, NULL);
}

bool ls_gltf_form_implicit(importer *in, shape_site *site, uint32_t shape)
{
    implicit_shape given;
    if (!read_shape(in, shape, &given)) return false;
    if (given.type == PLANE) return form_plane(in, site, given);
    if (form_exactly(in, site, &given)) return true;
    if (given.type == CYLINDER)
        ls_gltf_remark(in, "a hull stands in for its tapered or stretched cylinder, to 0.13%% of its radius");
    if (given.type == SPHERE || given.type == CAPSULE)
        ls_gltf_remark(in, "a hull stands in for its %s, to 2.5%% of its radius",
                       given.type == SPHERE ? "stretched sphere" : "tapered or stretched capsule");
    return ls_gltf_form_cooked(in, site, FORM_HULL, add_points, &given, &in->of_shapes[shape]);
}
