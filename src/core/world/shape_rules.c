/* What makes a shape valid, for commands and for loading. */
#include "core/geometry/fracture.h"
#include "core/geometry/mass.h"
#include "core/state/graph.h"
#include "core/world/commands.h"

#define LEAST_SCALE 1e-4f
/* An asset reaches LS_MAX_SHAPE_SIZE along each axis, and no scale may take it much farther. */
#define MOST_REACH (2.0f * LS_MAX_SHAPE_SIZE)

static ls_result check_size(const char *name, float size, float least, ls_error *error)
{
    if (size >= least && size <= LS_MAX_SHAPE_SIZE) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is %g; it must be from %g to %g m", name, (double)size, (double)least,
                   (double)LS_MAX_SHAPE_SIZE);
}

static ls_result check_sizes(const ls_shape_record *shape, ls_error *error)
{
    ls_shape_record unused = *shape;
    if (type_has_radius(shape->type)) {
        LS_TRY(check_size("radius", shape->radius, LS_MIN_SHAPE_SIZE, error));
        unused.radius = 0.0f;
    }
    if (type_has_half_height(shape->type)) {
        LS_TRY(check_size("half_height", shape->half_extents.y,
                          shape->type == LS_SHAPE_CAPSULE ? 0.0f : LS_MIN_SHAPE_SIZE, error));
        unused.half_extents.y = 0.0f;
    }
    if (shape->type == LS_SHAPE_BOX) {
        LS_TRY(check_size("half_extents.x", shape->half_extents.x, LS_MIN_SHAPE_SIZE, error));
        LS_TRY(check_size("half_extents.y", shape->half_extents.y, LS_MIN_SHAPE_SIZE, error));
        LS_TRY(check_size("half_extents.z", shape->half_extents.z, LS_MIN_SHAPE_SIZE, error));
        unused.half_extents = vec3_all(0.0f);
    }
    if (unused.radius == 0.0f && vec3_length(unused.half_extents) == 0.0f) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "the shape has a size that its type does not use");
}

static ls_result check_asset(const ls_shape_record *shape, const ls_geometry *geometry, const ls_asset *asset,
                             ls_error *error)
{
    if (!type_has_asset(shape->type)) {
        if (!asset && !ls_asset_name_is_set(shape->asset) && !geometry->scaled) return LS_OK;
        return LS_FAIL(error, LS_ERROR_INVALID, "only a hull, mesh or height field has an asset and a scale");
    }
    const bool fits = shape->type == LS_SHAPE_HULL ? geometry->hull != NULL : geometry->surface != NULL;
    if (ls_asset_fracture(asset))
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "the asset is a fracture, which is for a destructible and no single shape");
    if (!fits || !ls_asset_names_equal(ls_asset_get_name(asset), shape->asset))
        return LS_FAIL(error, LS_ERROR_INVALID, "the shape needs an asset that was cooked as its type");
    const ls_vec3 scale = vec3_abs(shape->scale);
    if (float_min(float_min(scale.x, scale.y), scale.z) < LEAST_SCALE)
        return LS_FAIL(error, LS_ERROR_INVALID, "scale must be at least %g in size on each axis", (double)LEAST_SCALE);
    if (!geometry->scaled || ls_geometry_reach(geometry) <= MOST_REACH) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT, "with that scale the shape would reach more than %g m", (double)MOST_REACH);
}

static ls_result check_on_body(const ls_shape_record *shape, const ls_geometry *geometry, uint32_t body_type,
                               ls_error *error)
{
    if (body_type != LS_BODY_DYNAMIC) return LS_OK;
    if (type_is_open(shape->type))
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "a plane, mesh or height field cannot be part of a dynamic body, but a solid mesh can");
    if (shape->density == 0.0f || shape->flags & LS_SHAPE_SENSOR) return LS_OK;
    ls_mass_sum sum = {0};
    ls_mass_add(&sum, geometry, pose_of(vec3_all(0.0f), quat_identity()), shape->density);
    if (sum.mass >= LS_MIN_MASS && sum.mass <= LS_MAX_SHAPE_MASS) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT, "the shape's mass would be %g kg; choose a density that gives %g to %g",
                   (double)sum.mass, (double)LS_MIN_MASS, (double)LS_MAX_SHAPE_MASS);
}

ls_result ls_check_shape_on(const ls_state *state, uint32_t shape, uint32_t body_type, ls_error *error)
{
    return check_on_body(read_shape(state, shape), &shape_link(state, shape)->geometry, body_type, error);
}

ls_result ls_check_geometry(const ls_shape_record *shape, const ls_asset *asset, uint32_t body_type, ls_error *error)
{
    const ls_geometry geometry = ls_shape_geometry(shape, asset);
    LS_TRY(check_sizes(shape, error));
    LS_TRY(check_asset(shape, &geometry, asset, error));
    return check_on_body(shape, &geometry, body_type, error);
}
