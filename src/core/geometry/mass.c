#include "core/geometry/mass.h"

#include "core/geometry/hull.h"
#include "core/geometry/surface/layout.h"
#include "core/geometry/tensor.h"

#define BALL_VOLUME 4.18879020f /* of radius 1 */
#define DISC_AREA 3.14159265f
/* A product of inertia below this share of its two moments is rounding, and turning to remove it gains nothing. */
#define NEGLIGIBLE 5e-7f

enum { MAX_SWEEPS = 12 };

typedef struct solid {
    float volume;
    ls_vec3 center;
    ls_sym3 unit_inertia; /* of one kilogram, about the centre */
} solid;

/* A sphere is a capsule of no height. */
static solid capsule_solid(float radius, float half_height)
{
    const float square = radius * radius, ends = BALL_VOLUME * radius, middle = 2.0f * DISC_AREA * half_height;
    const float ends_share = ends / (ends + middle), middle_share = middle / (ends + middle);
    const float along = (0.4f * ends_share + 0.5f * middle_share) * square;
    const float across = ends_share * (0.4f * square + half_height * (half_height + 0.75f * radius)) +
                         middle_share * (0.25f * square + half_height * half_height / 3.0f);
    return (solid){.volume = (ends + middle) * square,
                   .unit_inertia = {.xx = across, .yy = half_height > 0.0f ? along : across, .zz = across}};
}

static solid cylinder_solid(float radius, float half_height)
{
    const float across = 0.25f * radius * radius;
    const ls_sym3 second = {.xx = across, .yy = half_height * half_height / 3.0f, .zz = across};
    return (solid){.volume = 2.0f * DISC_AREA * radius * radius * half_height,
                   .unit_inertia = sym3_inertia(second, 1.0f)};
}

static solid cone_solid(float radius, float half_height)
{
    const ls_sym3 second = {.xx = radius * radius, .yy = half_height * half_height, .zz = radius * radius};
    return (solid){0.5f * BALL_VOLUME * radius * radius * half_height, vec3_of(0.0f, -0.5f * half_height, 0.0f),
                   sym3_inertia(second, 0.15f)};
}

/* `from` has the means of xx, xy and so on, about the centre. */
static solid scaled_solid(float volume, ls_vec3 center, ls_sym3 from, ls_vec3 scale)
{
    const ls_sym3 by = sym3_outer(scale);
    const ls_sym3 second = {from.xx * by.xx, from.yy * by.yy, from.zz * by.zz,
                            from.xy * by.xy, from.xz * by.xz, from.yz * by.yz};
    return (solid){volume * float_abs(scale.x * scale.y * scale.z), vec3_mul(center, scale),
                   sym3_inertia(second, 1.0f)};
}

static solid hull_solid(const ls_geometry *geometry)
{
    const ls_hull *hull = geometry->hull;
    if (!geometry->scaled) return (solid){hull->volume, hull->center, hull->unit_inertia};
    return scaled_solid(hull->volume, hull->center, hull->unit_moments, geometry->scale);
}

static solid solid_of(const ls_geometry *geometry)
{
    const ls_vec3 half = geometry->half_extents;
    switch (geometry->type) {
    case LS_SHAPE_SPHERE:
    case LS_SHAPE_CAPSULE: return capsule_solid(geometry->radius, half.y);
    case LS_SHAPE_BOX: {
        const ls_sym3 second = {.xx = half.x * half.x, .yy = half.y * half.y, .zz = half.z * half.z};
        return (solid){.volume = 8.0f * half.x * half.y * half.z, .unit_inertia = sym3_inertia(second, 1.0f / 3.0f)};
    }
    case LS_SHAPE_HULL: return hull_solid(geometry);
    case LS_SHAPE_CYLINDER: return cylinder_solid(geometry->radius, half.y);
    case LS_SHAPE_CONE: return cone_solid(geometry->radius, half.y);
    case LS_SHAPE_SOLID_MESH: {
        const ls_solid *mesh = &geometry->surface->solid;
        return scaled_solid(mesh->volume, mesh->center, mesh->unit_moments, geometry_scale(geometry));
    }
    default: return (solid){0};
    }
}

static ls_sym3 turn_tensor(ls_sym3 tensor, ls_quat rotation)
{
    const ls_mat3 rows = mat3_from_quat(quat_conjugate(rotation));
    const ls_vec3 x = sym3_apply(tensor, rows.x), y = sym3_apply(tensor, rows.y), z = sym3_apply(tensor, rows.z);
    return (ls_sym3){vec3_dot(rows.x, x), vec3_dot(rows.y, y), vec3_dot(rows.z, z),
                     vec3_dot(rows.x, y), vec3_dot(rows.x, z), vec3_dot(rows.y, z)};
}

void ls_mass_add(ls_mass_sum *sum, const ls_geometry *geometry, ls_pose pose, float density)
{
    const solid part = solid_of(geometry);
    const float mass = part.volume * density, total = sum->mass + mass;
    if (mass <= 0.0f) return;
    /* Moving the centre at each step avoids the cancellation of summing about a distant origin. */
    const ls_vec3 offset = vec3_sub(pose_apply(pose, part.center), sum->center);
    const float share = mass / total;
    sum->inertia = sym3_add_scaled(sum->inertia, turn_tensor(part.unit_inertia, pose.rotation), mass);
    sum->inertia = sym3_add_scaled(sum->inertia, sym3_inertia(sym3_outer(offset), 1.0f), sum->mass * share);
    sum->center = vec3_add_scaled(sum->center, offset, share);
    sum->mass = total;
}

/* One Jacobi rotation about `axis`. `products[i]` couples the two axes other than i. */
static bool remove_product(float moments[3], float products[3], uint32_t axis, ls_quat *rotation)
{
    const uint32_t p = (axis + 1) % 3, q = (axis + 2) % 3;
    const float product = products[axis];
    if (float_abs(product) <= NEGLIGIBLE * float_sqrt(float_abs(moments[p])) * float_sqrt(float_abs(moments[q])))
        return false;
    const float cotangent = float_clamp(0.5f * (moments[p] - moments[q]) / product, -1e18f, 1e18f);
    const float tangent =
        (cotangent < 0.0f ? -1.0f : 1.0f) / (float_abs(cotangent) + float_sqrt(cotangent * cotangent + 1.0f));
    const float cosine = 1.0f / float_sqrt(tangent * tangent + 1.0f), sine = tangent * cosine;
    const float with_p = products[q], with_q = products[p];
    moments[p] += tangent * product;
    moments[q] -= tangent * product;
    products[axis] = 0.0f;
    products[q] = cosine * with_p + sine * with_q;
    products[p] = cosine * with_q - sine * with_p;

    float turn[3] = {0.0f, 0.0f, 0.0f};
    turn[axis] = sine;
    *rotation = quat_normalize(quat_mul(*rotation, quat_of(vec3_of(turn[0], turn[1], turn[2]), 1.0f + cosine)));
    return true;
}

ls_mass ls_mass_finish(const ls_mass_sum *sum)
{
    float moments[3] = {sum->inertia.xx, sum->inertia.yy, sum->inertia.zz};
    float products[3] = {sum->inertia.yz, sum->inertia.xz, sum->inertia.xy};
    ls_quat rotation = quat_identity();
    float least = 0.0f;
    for (uint32_t sweep = 0; sweep < MAX_SWEEPS; ++sweep) {
        bool turned = false;
        for (uint32_t axis = 0; axis < 3; ++axis) turned |= remove_product(moments, products, axis, &rotation);
        if (!turned) break;
        /* A slanted needle's smallest moment is lost in the rounding of its others, and must not come out negative. */
        least = FLT_EPSILON * float_max(float_max(moments[0], moments[1]), moments[2]);
    }
    return (ls_mass){sum->mass, sum->center, vec3_max(vec3_of(moments[0], moments[1], moments[2]), vec3_all(least)),
                     rotation};
}
