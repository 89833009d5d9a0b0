#include "core/geometry/geometry.h"

#include "core/geometry/turned_bounds.h"

ls_box ls_geometry_bounds(const ls_geometry *geometry, ls_quat rotation)
{
    return turned_bounds(geometry, rotation);
}

static float scaled_hull_reach(const ls_hull *hull, ls_vec3 scale)
{
    float reach = 0.0f;
    for (uint32_t i = 0; i < hull->vertex_count; ++i)
        reach = float_max(reach, vec3_length(vec3_mul(columns_at(hull->vertices, i), scale)));
    return reach;
}

float ls_geometry_reach(const ls_geometry *geometry)
{
    if (geometry_is_surface(geometry)) return vec3_length(box_farthest(scaled_surface_bounds(geometry)));
    if (geometry->type == LS_SHAPE_HULL)
        return geometry->scaled ? scaled_hull_reach(geometry->hull, geometry->scale) : geometry->hull->reach;
    if (type_is_curved(geometry->type)) return vec3_length(vec3_of(geometry->radius, geometry->half_extents.y, 0.0f));
    return vec3_length(geometry->half_extents) + geometry->radius;
}
