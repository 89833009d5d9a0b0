#include "core/geometry/cast/ray.h"

#include "core/geometry/convex.h"
#include "core/geometry/surface/leaf.h"

/* A smaller slope counts as parallel, which keeps every quotient finite. */
#define LEAST_SLOPE 1e-18f

/* The stretch of a line that is within a convex solid. It is empty once `enter` passes `leave`. */
typedef struct stretch {
    float enter, leave;
    ls_vec3 normal;
} stretch;

static inline stretch whole_line(void)
{
    return (stretch){-FLT_MAX, FLT_MAX, {0.0f, 1.0f, 0.0f}};
}

static inline stretch nowhere(void)
{
    return (stretch){FLT_MAX, -FLT_MAX, {0.0f, 1.0f, 0.0f}};
}

static inline ls_vec3 ray_at(const ls_ray *ray, float distance)
{
    return vec3_add_scaled(ray->origin, ray->direction, distance);
}

/* Keeps what lies below a plane, given the origin's height above it and the line's slope. */
static inline void clip(stretch *inside, float height, float slope, ls_vec3 normal)
{
    if (slope > LEAST_SLOPE) {
        inside->leave = float_min(inside->leave, -height / slope);
    } else if (slope < -LEAST_SLOPE) {
        const float enter = -height / slope;
        if (enter > inside->enter) *inside = (stretch){enter, inside->leave, normal};
    } else if (height > 0.0f) {
        *inside = nowhere();
    }
}

static inline void clip_to_slab(stretch *inside, float at, float slope, float half, ls_vec3 axis)
{
    clip(inside, at - half, slope, axis);
    clip(inside, -at - half, -slope, vec3_neg(axis));
}

/* Goes by the line's nearest point to the centre, which stays precise however far off the origin is. */
static inline stretch within_ball(ls_vec3 origin, ls_vec3 direction, float radius)
{
    const float square = vec3_dot(direction, direction);
    if (square <= LEAST_SLOPE) return vec3_dot(origin, origin) <= radius * radius ? whole_line() : nowhere();
    const float middle = -vec3_dot(origin, direction) / square;
    const ls_vec3 nearest = vec3_add_scaled(origin, direction, middle);
    const float room = radius * radius - vec3_dot(nearest, nearest);
    if (room < 0.0f) return nowhere();
    const float half = float_sqrt(room / square);
    return (stretch){middle - half, middle + half, vec3_add_scaled(nearest, direction, -half)};
}

static inline ls_vec3 flattened(ls_vec3 v)
{
    return vec3_of(v.x, 0.0f, v.z);
}

static stretch within_cylinder(const ls_ray *ray, float radius, float half_height)
{
    stretch inside = within_ball(flattened(ray->origin), flattened(ray->direction), radius);
    clip_to_slab(&inside, ray->origin.y, ray->direction.y, half_height, vec3_of(0.0f, 1.0f, 0.0f));
    return inside;
}

static stretch within_capsule(const ls_ray *ray, float radius, float half_height)
{
    stretch inside = within_ball(flattened(ray->origin), flattened(ray->direction), radius);
    if (inside.enter > inside.leave) return inside;
    /* Where the line enters or leaves the endless tube beyond an end, that end's ball decides. */
    const float heights[2] = {ray_at(ray, inside.enter).y, ray_at(ray, inside.leave).y};
    for (uint32_t side = 0; side < 2; ++side) {
        if (float_abs(heights[side]) <= half_height) continue;
        const ls_vec3 end = vec3_of(0.0f, heights[side] < 0.0f ? -half_height : half_height, 0.0f);
        const stretch ball = within_ball(vec3_sub(ray->origin, end), ray->direction, radius);
        if (ball.enter > ball.leave) return ball;
        inside = side ? (stretch){inside.enter, ball.leave, inside.normal}
                      : (stretch){ball.enter, inside.leave, ball.normal};
    }
    return inside;
}

static stretch within_box(const ls_ray *ray, ls_vec3 half)
{
    stretch inside = whole_line();
    clip_to_slab(&inside, ray->origin.x, ray->direction.x, half.x, vec3_of(1.0f, 0.0f, 0.0f));
    clip_to_slab(&inside, ray->origin.y, ray->direction.y, half.y, vec3_of(0.0f, 1.0f, 0.0f));
    clip_to_slab(&inside, ray->origin.z, ray->direction.z, half.z, vec3_of(0.0f, 0.0f, 1.0f));
    return inside;
}

static stretch within_hull(const ls_ray *ray, const ls_geometry *geometry)
{
    const ls_hull *hull = geometry->hull;
    const ls_vec3 scale = geometry->scale;
    const ls_vec3 shrink = geometry->scaled ? vec3_of(1.0f / scale.x, 1.0f / scale.y, 1.0f / scale.z) : vec3_all(1.0f);
    const ls_vec3 origin = vec3_mul(ray->origin, shrink), direction = vec3_mul(ray->direction, shrink);
    const lane least = lane_of(LEAST_SLOPE), never = lane_of(-FLT_MAX);
    float enters[LS_MAX_HULL_FACES + LS_HULL_PADDING];
    lane last_enter = never, first_leave = never; /* the second is negated */
    LS_EACH_BLOCK(at, hull->face_count)
    {
        const lane height = hull_plane_distances(hull, at, lane3_spread(origin));
        const lane slope = lane3_dot(columns_block(hull->normals, at), lane3_spread(direction));
        const lane way = height / lane_max(lane_abs(slope), least);
        const lane_mask falls = lane_less(slope, -least), rises = lane_greater(slope, least);
        const lane_mask passes_over = mask_and(mask_not(falls), lane_greater(height, lane_of(0.0f)));
        const lane enter = lane_select(falls, way, never);
        lane_store(enters + at, enter);
        last_enter = lane_max(last_enter, enter);
        first_leave = lane_max(first_leave, lane_select(rises, way, lane_select(passes_over, -never, never)));
    }
    const float leave = -lane_highest(first_leave);
    if (lane_highest(last_enter) > leave) return nowhere();
    const ls_found face = find_highest(enters, hull->face_count, last_enter);
    return (stretch){face.value, leave, vec3_mul(columns_at(hull->normals, face.index), shrink)};
}

/* The endless cone below the tip: the points whose distance from the axis is at most `flare` times their depth. */
static stretch within_nappe(const ls_ray *ray, float flare, float tip)
{
    const ls_vec3 at = flattened(ray->origin), along = flattened(ray->direction);
    const float width = flare * (tip - ray->origin.y), widening = -flare * ray->direction.y;
    const float exact_a = vec3_dot(along, along) - widening * widening;
    const float a = float_abs(exact_a) > LEAST_SLOPE ? exact_a : LEAST_SLOPE;
    const float b = vec3_dot(at, along) - width * widening, c = vec3_dot(at, at) - width * width;
    /* b^2 - ac, in a form that does not cancel near the tip. */
    const ls_vec3 aim = vec3_sub(vec3_scale(at, widening), vec3_scale(along, width));
    const float skew = at.x * along.z - at.z * along.x, discriminant = vec3_dot(aim, aim) - skew * skew;
    if (a > 0.0f && discriminant < 0.0f) return nowhere();
    const float root = float_sqrt(float_max(discriminant, 0.0f)), q = b < 0.0f ? root - b : -root - b;
    const float one = q / a, other = float_abs(q) > LEAST_SLOPE ? c / q : one;
    const float first = float_min(one, other), last = float_max(one, other);
    stretch inside = whole_line();
    if (a > 0.0f) {
        if (width + widening * (0.5f * first + 0.5f * last) < 0.0f) return nowhere();
        inside.enter = first;
        inside.leave = last;
    } else if (widening > 0.0f) {
        inside.enter = last;
    } else {
        inside.leave = first;
    }
    return inside;
}

static stretch within_cone(const ls_ray *ray, float radius, float half_height)
{
    const float flare = 0.5f * radius / half_height, middle = -vec3_dot(ray->origin, ray->direction);
    const ls_ray near = {ray_at(ray, middle), ray->direction};
    if (vec3_length(near.origin) > radius + half_height) return nowhere();
    stretch inside = within_nappe(&near, flare, half_height);
    if (float_abs(inside.enter) <= 2.0f * (radius + half_height)) {
        const ls_vec3 outward = flattened(ray_at(&near, inside.enter));
        const float from_axis = vec3_length(outward);
        if (from_axis > 1e-6f * radius) inside.normal = vec3_of(outward.x, flare * from_axis, outward.z);
    }
    clip(&inside, -near.origin.y - half_height, -near.direction.y, vec3_of(0.0f, -1.0f, 0.0f));
    return (stretch){inside.enter + middle, inside.leave + middle, inside.normal};
}

static stretch within(const ls_geometry *geometry, const ls_ray *ray)
{
    const float radius = geometry->radius, half_height = geometry->half_extents.y;
    stretch below = whole_line();
    switch (geometry->type) {
    case LS_SHAPE_SPHERE: return within_ball(ray->origin, ray->direction, radius);
    case LS_SHAPE_CAPSULE: return within_capsule(ray, radius, half_height);
    case LS_SHAPE_BOX: return within_box(ray, geometry->half_extents);
    case LS_SHAPE_HULL: return within_hull(ray, geometry);
    case LS_SHAPE_CYLINDER: return within_cylinder(ray, radius, half_height);
    case LS_SHAPE_CONE: return within_cone(ray, radius, half_height);
    default: clip(&below, ray->origin.y, ray->direction.y, below.normal); return below;
    }
}

bool ls_ray_enters(const ls_geometry *geometry, const ls_ray *ray, ls_ray_entry *entry)
{
    const stretch inside = within(geometry, ray);
    *entry = (ls_ray_entry){inside.enter, inside.normal};
    return inside.enter <= inside.leave && inside.leave > 0.0f;
}

/* After Woop, Benthin and Wald (2013): each corner is projected by itself, and an edge's two triangles take the same
 * two products, so they cannot both think that the ray is on the other's side. */
bool ls_ray_crosses(const ls_ray_view *view, const ls_triangle *triangle, bool from_behind_too, ls_ray_entry *entry)
{
    const ls_vec3 *corners = triangle->corners;
    const ls_vec3 a = mat3_apply_transposed(view->axes, vec3_sub(corners[0], view->origin));
    const ls_vec3 b = mat3_apply_transposed(view->axes, vec3_sub(corners[1], view->origin));
    const ls_vec3 c = mat3_apply_transposed(view->axes, vec3_sub(corners[2], view->origin));
    const ls_vec3 weights = vec3_of(b.z * c.y - b.y * c.z, c.z * a.y - c.y * a.z, a.z * b.y - a.y * b.z);
    const bool front = vec3_lowest(weights) >= 0.0f, back = vec3_highest(weights) <= 0.0f;
    if (front == back || (back && !from_behind_too)) return false;
    const float total = vec3_sum(weights);
    /* Seen edge on, the weights are mere rounding, and may name a point that is not on the ray. */
    const ls_vec3 lower = vec3_min(vec3_min(a, b), c), upper = vec3_max(vec3_max(a, b), c);
    if (float_max(lower.y, lower.z) > 0.0f || float_min(upper.y, upper.z) < 0.0f) return false;
    const ls_vec3 area = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    entry->distance = vec3_dot(weights, vec3_of(a.x, b.x, c.x)) / total;
    entry->normal = front ? area : vec3_neg(area);
    return entry->distance >= 0.0f;
}

/* The weights have the same bits as in ls_ray_crosses. */
uint32_t ls_ray_screen(const ls_ray_view *view, const ls_leaf *leaf, bool from_behind_too, float *enters)
{
    const lane_mat3 axes = lane_mat3_spread(view->axes);
    const lane zero = lane_of(0.0f);
    uint32_t fronts = 0, backs = 0;
    LS_EACH_BLOCK(at, leaf->count)
    {
        lane3 seen[3];
        leaf_corners(*leaf, at, seen);
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i) seen[i] =
            lane_mat3_apply_transposed(axes, lane3_sub(seen[i], lane3_spread(view->origin)));
        const lane3 a = seen[0], b = seen[1], c = seen[2];
        const lane3 weights = lane3_of(b.z * c.y - b.y * c.z, c.z * a.y - c.y * a.z, a.z * b.y - a.y * b.z);
        fronts |= mask_bits(lane_less_equal(zero, lane_min(lane_min(weights.x, weights.y), weights.z))) << at;
        backs |= mask_bits(lane_less_equal(lane_max(lane_max(weights.x, weights.y), weights.z), zero)) << at;
        lane_store(enters + at, zero);
    }
    return (fronts | (from_behind_too ? backs : 0)) & leaf_bits(*leaf);
}
