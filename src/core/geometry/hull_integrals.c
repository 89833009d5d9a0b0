#include "core/geometry/hull_integrals.h"

#include "core/geometry/tensor.h"

/* In units of the hull's span, which keeps fifth powers in range, and about a chosen point. */
typedef struct moments {
    float volume;
    ls_vec3 first;
    ls_sym3 second;
} moments;

static void add_tetrahedron(moments *sum, const ls_vec3 corners[4], float volume)
{
    const ls_vec3 total = vec3_add(vec3_add(corners[0], corners[1]), vec3_add(corners[2], corners[3]));
    sum->volume += volume;
    sum->first = vec3_add_scaled(sum->first, total, volume / 4.0f);
    for (uint32_t i = 0; i < 5; ++i)
        sum->second = sym3_add_scaled(sum->second, sym3_outer(i < 4 ? corners[i] : total), volume / 20.0f);
}

/* The tetrahedra share the first vertex, so their volumes come from exact products however thin the hull is. */
static moments integrate(const ls_hull *hull, const ls_grid_point *grid, float unit, ls_vec3 about)
{
    const ls_grid_point apex = grid[0];
    moments sum = {0};
    for (uint32_t face = 0; face < hull->face_count; ++face) {
        const uint32_t first = hull->face_starts[face];
        for (uint32_t i = first + 2; i < hull->face_starts[face + 1]; ++i) {
            const ls_grid_point at[4] = {grid[hull->corners[first]], grid[hull->corners[i - 1]], grid[hull->corners[i]],
                                         apex};
            ls_vec3 corners[4];
            for (uint32_t k = 0; k < 4; ++k) corners[k] = vec3_sub(vec3_scale(grid_offset(at[k], apex), unit), about);
            add_tetrahedron(&sum, corners,
                            grid_volume(grid_area(at[0], at[1], at[2]), apex, at[0]) * unit * unit * unit / 6.0f);
        }
    }
    return sum;
}

bool ls_hull_integrate(ls_hull *hull, const ls_grid_point *grid, float spacing, float span)
{
    const moments rough = integrate(hull, grid, 1.0f / span, vec3_all(0.0f));
    if (rough.volume * span * span * span < 1.0f) return false;
    const float size = span * spacing;
    const ls_vec3 center = vec3_scale(rough.first, 1.0f / rough.volume);
    hull->center = vec3_add_scaled(grid_position(grid[0], spacing), center, size);
    hull->volume = rough.volume * size * size * size;
    const ls_sym3 second = integrate(hull, grid, 1.0f / span, center).second;
    hull->unit_inertia = sym3_inertia(second, size * size / rough.volume);
    hull->unit_moments = sym3_add_scaled((ls_sym3){0}, second, size * size / rough.volume);
    return true;
}
