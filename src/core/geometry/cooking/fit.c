/* Fits a box, sphere or capsule round points. The rotation is the best of those that their hull suggests, improved by
 * ever smaller turns; the sizes are then measured on all the points. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/cooking/ball.h"
#include "core/geometry/mass.h"

#include <lockstep/cooking.h>

/* A turned shape must save this share of the volume, so that a model that was built upright stays so. */
#define WORTH_TURNING 0.002f

enum { MAX_SEARCHED_POINTS = 1024, MAX_TURNS = 96, RADIUS_TRIES = 12 };

typedef struct cloud {
    const ls_vec3 *points;
    uint32_t count;
} cloud;

typedef struct fit {
    ls_pose pose;
    ls_vec3 half_extents; /* for a capsule, (0, half height, 0) */
    float radius;
    float volume; /* only to compare */
} fit;

typedef fit fitter(cloud all, ls_quat rotation);

static fit fit_box(cloud all, ls_quat rotation)
{
    const ls_mat3 axes = mat3_from_quat(rotation);
    ls_box box = box_empty();
    for (uint32_t i = 0; i < all.count; ++i) {
        const ls_vec3 point = mat3_apply_transposed(axes, all.points[i]);
        box = box_joined(box, (ls_box){point, point});
    }
    const ls_vec3 half = vec3_max(vec3_scale(vec3_sub(box.upper, box.lower), 0.5f), vec3_all(LS_MIN_SHAPE_SIZE));
    const ls_vec3 center = mat3_apply(axes, vec3_scale(vec3_add(box.lower, box.upper), 0.5f));
    return (fit){pose_of(center, rotation), half, 0.0f, half.x * half.y * half.z};
}

/* The shortest capsule of that radius on the line through `center`, which is flattened along the axis. */
static fit shortest_capsule(cloud all, ls_quat rotation, ls_vec3 center, float radius)
{
    const ls_vec3 axis = mat3_from_quat(rotation).y;
    float bottom = FLT_MAX, top = -FLT_MAX;
    for (uint32_t i = 0; i < all.count; ++i) {
        const ls_vec3 aside = vec3_sub(vec3_flattened(all.points[i], axis), center);
        const float cap = float_sqrt(float_max(radius * radius - vec3_dot(aside, aside), 0.0f));
        bottom = float_min(bottom, vec3_dot(all.points[i], axis) + cap);
        top = float_max(top, vec3_dot(all.points[i], axis) - cap);
    }
    const float half_height = float_max(0.5f * (top - bottom), 0.0f);
    return (fit){pose_of(vec3_add_scaled(center, axis, 0.5f * (top + bottom)), rotation),
                 {0.0f, half_height, 0.0f},
                 radius,
                 radius * radius * (3.0f * half_height + 2.0f * radius)};
}

/* Round blunt ends, a wider capsule is shorter and may be smaller. */
static fit fit_capsule(cloud all, ls_quat rotation)
{
    const ls_ball circle = ls_smallest_ball(all.points, all.count, mat3_from_quat(rotation).y);
    const float least = float_max(circle.radius, LS_MIN_SHAPE_SIZE);
    fit best = shortest_capsule(all, rotation, circle.center, least);
    for (uint32_t i = 1; i <= RADIUS_TRIES; ++i) {
        const fit wider = shortest_capsule(all, rotation, circle.center, least * (1.0f + 0.005f * (float)(i * i)));
        if (wider.volume < best.volume) best = wider;
    }
    return best;
}

/* The shortest turn of one unit vector onto another's line. */
static ls_quat turn_onto(ls_vec3 from, ls_vec3 line)
{
    const ls_vec3 to = vec3_scale(line, vec3_dot(from, line) < 0.0f ? -1.0f : 1.0f);
    return quat_normalize(quat_of(vec3_cross(from, to), vec3_length(to) + vec3_dot(from, to)));
}

typedef struct search {
    fitter *measure;
    cloud few;
    fit best;
} search;

static bool try_rotation(search *look, ls_quat rotation)
{
    const fit found = look->measure(look->few, rotation);
    if (found.volume >= look->best.volume) return false;
    look->best = found;
    return true;
}

/* The frame with each of its axes in turn as the capsule's. */
static void try_each_axis(search *look, ls_quat frame)
{
    const ls_mat3 axes = mat3_from_quat(frame);
    const ls_vec3 lines[3] = {axes.y, axes.x, axes.z};
    for (uint32_t i = 0; i < 3; ++i) try_rotation(look, turn_onto(vec3_of(0.0f, 1.0f, 0.0f), lines[i]));
}

/* The principal axes, and each way for a box to lie on a face and along one of its edges. */
static void try_hull_frames(search *look, const ls_hull *hull, ls_quat *principal)
{
    *principal = ls_mass_finish(&(ls_mass_sum){1.0f, hull->center, hull->unit_inertia}).inertia_rotation;
    try_rotation(look, *principal);
    for (uint32_t i = 0; i < 2 * hull->edge_count; ++i) {
        const ls_hull_edge edge = hull->edges[i / 2];
        const ls_vec3 normal = columns_at(hull->normals, i % 2 ? edge.left : edge.right);
        const ls_vec3 along = vec3_sub(columns_at(hull->vertices, edge.head), columns_at(hull->vertices, edge.tail));
        const ls_quat tilt = turn_onto(vec3_of(0.0f, 1.0f, 0.0f), normal);
        const ls_vec3 level = vec3_flattened(along, normal);
        if (vec3_length(level) > 1e-9f) try_rotation(look, quat_mul(turn_onto(mat3_from_quat(tilt).x, level), tilt));
    }
}

static void refine(search *look)
{
    float step = 0.05f;
    for (uint32_t turn = 0; turn < MAX_TURNS && step > 1e-5f; ++turn) {
        bool improved = false;
        for (uint32_t way = 0; way < 6; ++way) {
            float parts[3] = {0.0f, 0.0f, 0.0f};
            parts[way / 2] = way % 2 ? step : -step;
            const ls_quat nudge = quat_of(vec3_of(parts[0], parts[1], parts[2]), 1.0f);
            improved |= try_rotation(look, quat_normalize(quat_mul(look->best.pose.rotation, nudge)));
        }
        if (!improved) step *= 0.5f;
    }
}

/* `hull` is NULL if the points lie on `line`. */
static fit fit_turned(cloud all, const ls_hull *hull, ls_vec3 line, bool is_box)
{
    ls_vec3 corners[LS_MAX_HULL_VERTICES];
    search look = {fit_box, all, fit_box(all, quat_identity())};
    ls_quat principal = turn_onto(vec3_of(0.0f, 1.0f, 0.0f), line);
    if (all.count > MAX_SEARCHED_POINTS && hull) {
        for (uint32_t i = 0; i < hull->vertex_count; ++i) corners[i] = columns_at(hull->vertices, i);
        look.few = (cloud){corners, hull->vertex_count};
    }
    try_rotation(&look, principal);
    if (hull) try_hull_frames(&look, hull, &principal);
    if (!is_box) {
        const ls_quat box_frame = look.best.pose.rotation;
        look.measure = fit_capsule;
        look.best.volume = FLT_MAX;
        try_each_axis(&look, principal);
        try_each_axis(&look, box_frame);
    }
    if (hull) refine(&look);

    const fit turned = look.measure(all, look.best.pose.rotation);
    look.few = all;
    look.best = look.measure(all, quat_identity());
    if (!is_box) try_each_axis(&look, quat_identity());
    return turned.volume < (1.0f - WORTH_TURNING) * look.best.volume ? turned : look.best;
}

static ls_vec3 farthest_offset(cloud all, ls_vec3 from, ls_vec3 ignored_axis)
{
    ls_vec3 farthest = vec3_all(0.0f);
    for (uint32_t i = 0; i < all.count; ++i) {
        const ls_vec3 offset = vec3_flattened(vec3_sub(all.points[i], from), ignored_axis);
        if (vec3_dot(offset, offset) > vec3_dot(farthest, farthest)) farthest = offset;
    }
    return farthest;
}

/* `points` has room for one more. Flat ones get a hull from a point just off their plane. */
static ls_result fit_box_or_capsule(ls_vec3 *points, uint32_t count, bool is_box, const ls_allocator *allocator,
                                    fit *found)
{
    const cloud all = {points, count};
    const ls_vec3 span = farthest_offset(all, points[0], vec3_all(0.0f));
    const float length = vec3_length(span);
    const ls_vec3 line = length > 1e-9f ? vec3_scale(span, 1.0f / length) : vec3_of(0.0f, 1.0f, 0.0f);
    ls_asset *hull = NULL;
    ls_result result = ls_hull_create(points, count, allocator, &hull, NULL);
    if (result == LS_ERROR_INVALID) {
        points[count] = vec3_add_scaled(points[0], vec3_cross(line, farthest_offset(all, points[0], line)), 0.01f);
        result = ls_hull_create(points, count + 1, allocator, &hull, NULL);
    }
    if (result == LS_ERROR_MEMORY) return result;
    *found = fit_turned(all, ls_asset_hull(hull), line, is_box);
    ls_asset_release(hull);
    return LS_OK;
}

static LS_NOINLINE ls_result fit_shape(const ls_vec3 *points, uint32_t count, const ls_allocator *allocator,
                                       ls_shape_def *shape, ls_error *error)
{
    LS_TRY(ls_check_points(points, count, "shape", error));
    /* About their middle, points far from the origin keep their precision. */
    const ls_vec3 middle = fit_box((cloud){points, count}, quat_identity()).pose.position;
    ls_vec3 *centred = ls_allocate(allocator, count + 1, sizeof *centred);
    if (!centred) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; ++i) centred[i] = vec3_sub(points[i], middle);
    fit found = {.pose.rotation = quat_identity()};
    ls_result result = LS_OK;
    if (shape->type == LS_SHAPE_SPHERE) {
        const ls_ball ball = ls_smallest_ball(centred, count, vec3_all(0.0f));
        found.pose.position = ball.center;
        found.radius = float_max(ball.radius, LS_MIN_SHAPE_SIZE);
    } else {
        result = fit_box_or_capsule(centred, count, shape->type == LS_SHAPE_BOX, allocator, &found);
    }
    ls_release(allocator, centred, count + 1, sizeof *centred);
    if (result != LS_OK) return LS_OUT_OF_MEMORY(error);

    shape->radius = found.radius;
    shape->half_height = shape->type == LS_SHAPE_CAPSULE ? float_stored(found.half_extents.y) : 0.0f;
    shape->half_extents = shape->type == LS_SHAPE_BOX ? found.half_extents : vec3_all(0.0f);
    shape->position = vec3_stored(vec3_add(middle, found.pose.position));
    shape->rotation = quat_stored(found.pose.rotation);
    return LS_OK;
}

ls_result ls_shape_fit(const ls_vec3 *points, uint32_t count, const ls_allocator *allocator, ls_shape_def *shape,
                       ls_error *error)
{
    ls_shape_def whole = {0};
    LS_TRY(ls_read_definition(shape, &whole, sizeof whole, "ls_shape_def", error));
    if (whole.type != LS_SHAPE_BOX && whole.type != LS_SHAPE_SPHERE && whole.type != LS_SHAPE_CAPSULE)
        return LS_FAIL(error, LS_ERROR_INVALID, "only a box, sphere or capsule can be fitted, not a shape of type %u",
                       (unsigned)whole.type);
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = fit_shape(points, count, allocator, &whole, error);
    ls_float_mode_leave(mode);
    return result == LS_OK ? ls_write_definition(shape, &whole, sizeof whole) : result;
}
