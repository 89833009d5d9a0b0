/* Reading a solid mesh's signed distance field. */
#pragma once
#include "core/geometry/surface/walk.h"

/* How many more samples than cells of the solid lie along each side. */
enum { LS_FIELD_BORDER = 4 };

/* In cells: more than a reading can differ from the true distance, beside the surface. */
#define LS_FIELD_ERROR 1.25f

#define LS_MIN_SOLID_MESH_SIZE 1e-3f

LS_KERNEL uint32_t field_sample_count(const ls_solid *solid)
{
    return solid->counts[0] * solid->counts[1] * solid->counts[2];
}

/* The last sample, in cells. */
LS_KERNEL ls_vec3 field_last(const ls_solid *solid)
{
    return vec3_of((float)(solid->counts[0] - 1), (float)(solid->counts[1] - 1), (float)(solid->counts[2] - 1));
}

/* From the asset's frame to cells. */
LS_KERNEL ls_vec3 field_place(const ls_solid *solid, ls_vec3 point)
{
    return vec3_scale(vec3_sub(point, solid->origin), 1.0f / solid->cell_size);
}

LS_KERNEL ls_vec3 field_sample_place(const ls_solid *solid, uint32_t sample)
{
    const uint32_t x = sample % solid->counts[0], row = sample / solid->counts[0];
    const uint32_t y = row % solid->counts[1], z = row / solid->counts[1];
    return vec3_add_scaled(solid->origin, vec3_of((float)x, (float)y, (float)z), solid->cell_size);
}

/* Samples are square roots, which keeps them fine near the surface. */
LS_KERNEL float field_between(const int8_t *pair, float share)
{
    const float first = (float)pair[0] * float_abs((float)pair[0]), second = (float)pair[1] * float_abs((float)pair[1]);
    return first + (second - first) * share;
}

/* The signed distance, unscaled, at a point of the asset's frame. Beyond the grid it is understated. */
LS_KERNEL_ROUTINE float field_read(const ls_solid *solid, ls_vec3 point)
{
    const ls_vec3 place = field_place(solid, point);
    const ls_vec3 held = vec3_clamp(place, vec3_all(0.0f), vec3_sub(field_last(solid), vec3_all(1e-3f)));
    const uint32_t x = (uint32_t)held.x, y = (uint32_t)held.y, z = (uint32_t)held.z;
    const ls_vec3 share = vec3_sub(held, vec3_of((float)x, (float)y, (float)z));
    const size_t row = solid->counts[0], layer = row * solid->counts[1];
    float in_layer[2];
    for (size_t i = 0; i < 2; ++i) {
        const int8_t *corner = solid->samples + x + y * row + (z + i) * layer;
        const float low = field_between(corner, share.x);
        in_layer[i] = low + (field_between(corner + row, share.x) - low) * share.y;
    }
    const float within = (in_layer[0] + (in_layer[1] - in_layer[0]) * share.z) * solid->unit;
    const float beyond = vec3_length(vec3_sub(place, held)) * solid->cell_size;
    return beyond > 0.0f ? float_sqrt(within * within + beyond * beyond) : within;
}

/* What the field says for sure of a point of the geometry's frame. */
typedef struct ls_reading {
    float clearance; /* if positive, the point is at least this far outside */
    float depth;     /* likewise, inside */
} ls_reading;

LS_KERNEL ls_reading solid_reading(const ls_geometry *geometry, ls_vec3 point)
{
    const ls_solid *solid = &geometry->surface->solid;
    const ls_vec3 scale = geometry_scale(geometry);
    const float distance = field_read(solid, geometry->scaled ? vec3_divide(point, scale) : point);
    const float least = vec3_lowest(vec3_abs(scale)), error = LS_FIELD_ERROR * solid->cell_size;
    const ls_reading reading = {(distance - error) * least, (-distance - error) * least};
    return reading;
}

LS_KERNEL float likely_depth(ls_reading reading)
{
    return 0.5f * (reading.depth - reading.clearance);
}

/* The unit direction, in the geometry's frame, in which the distance grows fastest. */
LS_KERNEL_ROUTINE ls_vec3 solid_slope(const ls_geometry *geometry, ls_vec3 point)
{
    const ls_solid *solid = &geometry->surface->solid;
    const ls_vec3 scale = geometry_scale(geometry), at = vec3_divide(point, scale);
    float rises[3];
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const float cell = solid->cell_size;
        const ls_vec3 step = vec3_of(axis == 0 ? cell : 0.0f, axis == 1 ? cell : 0.0f, axis == 2 ? cell : 0.0f);
        rises[axis] = (field_read(solid, vec3_add(at, step)) - field_read(solid, vec3_sub(at, step))) / cell;
    }
    const ls_vec3 slope = vec3_divide(vec3_of(rises[0], rises[1], rises[2]), scale);
    return vec3_dot(slope, slope) > 1e-20f ? vec3_unit(slope) : vec3_of(0.0f, 1.0f, 0.0f);
}

/* A point within it, in the geometry's frame. */
LS_KERNEL ls_vec3 solid_core(const ls_geometry *geometry)
{
    return vec3_mul(geometry->surface->solid.core, geometry_scale(geometry));
}

LS_KERNEL float solid_thickness(const ls_geometry *geometry)
{
    return geometry->surface->solid.thickness * vec3_lowest(vec3_abs(geometry_scale(geometry)));
}

/* The middle of its bounds, in the geometry's frame. */
LS_KERNEL ls_vec3 solid_middle(const ls_geometry *geometry)
{
    const ls_box bounds = geometry->surface->bounds;
    return vec3_mul(vec3_scale(vec3_add(bounds.lower, bounds.upper), 0.5f), geometry_scale(geometry));
}

/* Of a ball about the middle that holds it. */
LS_KERNEL float solid_radius(const ls_geometry *geometry)
{
    const ls_box bounds = geometry->surface->bounds;
    return 0.5f * vec3_length(vec3_mul(vec3_sub(bounds.upper, bounds.lower), geometry_scale(geometry)));
}
