/* The mass properties of a solid mesh: exact for each part, less what the grid finds that overlapping parts share. */
#include "core/geometry/solid/draft.h"
#include "core/geometry/tensor.h"

/* The bounds are stretched to a cube of this side, which suits the range of fixed point. */
#define SIDE 16.0f
/* A volume below this share of the bounds' is rounding. */
#define LEAST_SHARE 1e-6f

enum { VOLUME, FIRST, SECOND = FIRST + 3, AREA = SECOND + 6, TERMS };

/* A million floats would lose too much in a sum, so these are fixed point, and wrap. */
typedef struct integrals {
    ls_vec3 middle, stretch;
    uint64_t sums[TERMS];
} integrals;

static void add_terms(integrals *all, float volume, ls_vec3 first, ls_sym3 second)
{
    const float terms[AREA] = {1.0f,      first.x,   first.y,   first.z,   second.xx,
                               second.yy, second.zz, second.xy, second.xz, second.yz};
    for (uint32_t i = 0; i < AREA; ++i) all->sums[i] += (uint64_t)fixed_from_float(volume * terms[i]);
}

static float sum_of(const integrals *all, uint32_t term)
{
    return float_from_fixed((ls_fixed)all->sums[term]);
}

static ls_vec3 stretched(const integrals *all, ls_vec3 point)
{
    return vec3_mul(vec3_sub(point, all->middle), all->stretch);
}

/* The tetrahedron between it and the middle. */
static bool add_triangle(void *context, const ls_triangle *triangle)
{
    integrals *all = context;
    ls_vec3 at[3], total = vec3_all(0.0f);
    ls_sym3 second = {0};
    for (uint32_t i = 0; i < 3; ++i) {
        at[i] = stretched(all, triangle->corners[i]);
        total = vec3_add(total, at[i]);
        second = sym3_add_scaled(second, sym3_outer(at[i]), 0.05f);
    }
    add_terms(all, vec3_dot(triangle_area(at), at[0]) / 6.0f, vec3_scale(total, 0.25f),
              sym3_add_scaled(second, sym3_outer(total), 0.05f));
    const float least = vec3_lowest(all->stretch);
    all->sums[AREA] += (uint64_t)fixed_from_float(0.5f * vec3_length(triangle_area(triangle->corners)) * least * least);
    return true;
}

/* A cell of the grid counts only for what lies within the bounds. */
static void remove_overlaps(integrals *all, const ls_field_draft *field)
{
    const ls_vec3 half = vec3_scale(all->stretch, 0.5f * field->solid.cell_size), edge = vec3_all(0.5f * SIDE);
    for (uint32_t i = 0; i < field->samples.count; ++i) {
        const int winding = (int)field->windings.items[i];
        if (winding == 0 || winding == 1) continue;
        const ls_vec3 at = stretched(all, field_sample_place(&field->solid, i));
        const ls_vec3 size = vec3_sub(vec3_min(vec3_add(at, half), edge), vec3_max(vec3_sub(at, half), vec3_neg(edge)));
        add_terms(all, (float)(1 - winding) * size.x * size.y * size.z, at, sym3_outer(at));
    }
}

/* Holds a product within what its two moments allow. */
static float product_within(float product, float first, float second)
{
    const float most = 0.9999f * float_sqrt(first) * float_sqrt(second);
    return float_stored(float_clamp(product, -most, most));
}

bool ls_solid_integrate(const ls_surface *mesh, ls_field_draft *field)
{
    const ls_vec3 size = vec3_sub(mesh->bounds.upper, mesh->bounds.lower), shrink = vec3_scale(size, 1.0f / SIDE);
    if (vec3_lowest(size) <= LEAST_SHARE * vec3_highest(size)) return false;
    integrals all = {.middle = vec3_add_scaled(mesh->bounds.lower, size, 0.5f),
                     .stretch = vec3_of(SIDE / size.x, SIDE / size.y, SIDE / size.z)};
    ls_surface_visit_box(&(ls_geometry){.type = LS_SHAPE_MESH, .surface = mesh}, mesh->bounds, add_triangle, &all);
    const float of_parts = sum_of(&all, VOLUME);
    remove_overlaps(&all, field);
    const float volume = sum_of(&all, VOLUME), longest = vec3_highest(shrink);
    if (float_min(volume, of_parts) <= LEAST_SHARE * SIDE * SIDE * SIDE) return false;

    float means[AREA];
    for (uint32_t i = 0; i < AREA; ++i) means[i] = sum_of(&all, i) / volume;
    const ls_vec3 center = vec3_of(means[FIRST], means[FIRST + 1], means[FIRST + 2]);
    const float *m = means + SECOND;
    const ls_sym3 second = sym3_add_scaled((ls_sym3){m[0], m[1], m[2], m[3], m[4], m[5]}, sym3_outer(center), -1.0f);
    const ls_sym3 by = sym3_outer(shrink);
    const ls_vec3 squares =
        vec3_mul(vec3_clamp(vec3_of(second.xx, second.yy, second.zz), vec3_all(1e-4f), vec3_all(0.25f * SIDE * SIDE)),
                 vec3_of(by.xx, by.yy, by.zz));
    ls_solid *solid = &field->solid;
    solid->volume = volume * shrink.x * shrink.y * shrink.z;
    solid->center =
        vec3_stored(vec3_clamp(vec3_add(all.middle, vec3_mul(center, shrink)), mesh->bounds.lower, mesh->bounds.upper));
    solid->unit_moments = (ls_sym3){squares.x,
                                    squares.y,
                                    squares.z,
                                    product_within(second.xy * by.xy, squares.x, squares.y),
                                    product_within(second.xz * by.xz, squares.x, squares.z),
                                    product_within(second.yz * by.yz, squares.y, squares.z)};
    /* Volume over area is half a plate's thickness, half a rod's radius and a third of a ball's. */
    const float per_area = solid->volume / float_max(sum_of(&all, AREA) * longest * longest, LS_TINY);
    solid->thickness = float_min(2.0f * per_area, 0.5f * vec3_lowest(size));
    return true;
}
