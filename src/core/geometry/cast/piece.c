#include "core/geometry/cast/piece.h"

#include "core/geometry/simplex.h"

enum { RETRIES = 3 };

/* In units of the rounding error. */
#define WAY_BACK 100.0f

float ls_geometry_thickness(const ls_geometry *geometry)
{
    const float radius = geometry->radius, half_height = geometry->half_extents.y;
    switch (geometry->type) {
    case LS_SHAPE_BOX: return vec3_lowest(geometry->half_extents);
    case LS_SHAPE_HULL:
        return geometry->hull->thickness * (geometry->scaled ? vec3_lowest(vec3_abs(geometry->scale)) : 1.0f);
    case LS_SHAPE_CYLINDER: return float_min(radius, half_height);
    case LS_SHAPE_CONE: return radius * half_height / vec3_length(vec3_of(radius, 2.0f * half_height, 0.0f));
    default: return radius;
    }
}

void ls_piece_init(ls_piece *piece, const ls_geometry *geometry, const ls_triangle *triangle)
{
    const ls_pose origin = pose_of(vec3_all(0.0f), quat_identity());
    const ls_geometry point = {.type = LS_SHAPE_SPHERE};
    if (triangle)
        convex_place_triangle(&piece->core, triangle->corners);
    else
        convex_place(&piece->core, geometry->type == LS_SHAPE_PLANE ? &point : geometry, &origin);
    piece->geometry = geometry;
    piece->triangle = triangle;
    piece->center = convex_center(&piece->core);
    piece->skin = geometry_skin(geometry);
    piece->radius = geometry->type <= LS_SHAPE_CAPSULE ? geometry->half_extents.y : piece->core.radius;
    piece->thickness = ls_geometry_thickness(geometry);
}

static inline float extent_of(const ls_piece *piece, ls_vec3 direction)
{
    return vec3_dot(piece->core.position, direction) + convex_extent(&piece->core, direction) + piece->skin;
}

float ls_piece_room(const ls_piece *a, const ls_pose *pose_a, const ls_piece *b, const ls_pose *pose_b, ls_vec3 normal)
{
    return vec3_dot(vec3_sub(pose_b->position, pose_a->position), normal) -
           (extent_of(a, quat_unrotate(pose_a->rotation, normal)) +
            extent_of(b, quat_unrotate(pose_b->rotation, vec3_neg(normal))));
}

static ls_proximity distance_to_plane(const ls_piece *a, ls_pose pose_a, ls_pose plane)
{
    ls_proximity nearest;
    nearest.normal = vec3_neg(mat3_from_quat_precisely(plane.rotation).y);
    const ls_vec3 lowest = convex_support_point(&a->core, quat_unrotate(pose_a.rotation, nearest.normal));
    nearest.on_a = vec3_add_scaled(pose_apply(pose_a, lowest), nearest.normal, a->skin);
    nearest.separation = nearest.lower_bound = vec3_dot(vec3_sub(plane.position, nearest.on_a), nearest.normal);
    nearest.on_b = vec3_add_scaled(nearest.on_a, nearest.normal, nearest.separation);
    return nearest;
}

static ls_vec3 nearest_on(ls_triangle triangle, ls_vec3 point)
{
    for (uint32_t i = 0; i < 3; ++i) triangle.corners[i] = vec3_sub(triangle.corners[i], point);
    return vec3_add(point, nearest_on_triangle(triangle.corners, 0, 1, 2).point);
}

/* The search's point on its second solid is only as good as its normal, so B goes first or has its point put right. */
static ls_proximity distance_to_convex(const ls_piece *a, ls_pose pose_a, const ls_piece *b, ls_pose pose_b)
{
    const ls_vec3 origin = b->triangle || a->radius <= b->radius ? pose_a.position : pose_b.position;
    pose_a.position = vec3_sub(pose_a.position, origin);
    pose_b.position = vec3_sub(pose_b.position, origin);
    ls_proximity nearest;
    if (b->triangle) {
        ls_triangle placed = *b->triangle;
        for (uint32_t i = 0; i < 3; ++i) placed.corners[i] = pose_apply(pose_b, placed.corners[i]);
        nearest = ls_triangle_distance(a->geometry, &pose_a, &placed);
        if (type_is_curved(a->geometry->type)) nearest.on_b = nearest_on(placed, nearest.on_b);
    } else {
        const ls_proximity back = ls_geometry_distance(b->geometry, &pose_b, a->geometry, &pose_a);
        nearest = (ls_proximity){vec3_neg(back.normal), back.on_b, back.on_a, back.separation, back.lower_bound};
    }
    nearest.on_a = vec3_add(nearest.on_a, origin);
    nearest.on_b = vec3_add(nearest.on_b, origin);
    return nearest;
}

/* Between solids that all but touch, rounding now and then leads the search astray, which shows as less room along its
 * normal than the separation; and within a curved solid it may stop short. It is then run again with A moved back to
 * where it is just clear, and whichever normal leaves the most room is kept. */
ls_proximity ls_piece_distance(const ls_piece *a, ls_pose pose_a, const ls_piece *b, ls_pose pose_b)
{
    if (b->geometry->type == LS_SHAPE_PLANE) return distance_to_plane(a, pose_a, pose_b);
    ls_proximity best = distance_to_convex(a, pose_a, b, pose_b);
    const float noise = 2e-6f * (a->radius + b->radius + float_abs(best.separation)) + 1e-7f;
    const bool astray = best.separation - best.lower_bound > noise;
    const bool curved = type_is_curved(a->geometry->type) || type_is_curved(b->geometry->type);
    if (!astray && !(curved && best.separation < -noise)) return best;

    const ls_vec3 between = vec3_sub(pose_apply(pose_b, b->center), pose_apply(pose_a, a->center));
    ls_vec3 inward = astray && vec3_length(between) > noise ? vec3_unit(between) : best.normal;
    for (uint32_t attempt = 1; attempt <= RETRIES; ++attempt) {
        const float back = float_max(-best.separation, 0.0f) + WAY_BACK * noise / (float)attempt;
        const ls_pose clear = pose_of(vec3_add_scaled(pose_a.position, inward, -back), pose_a.rotation);
        const ls_proximity again = distance_to_convex(a, clear, b, pose_b);
        const float room = ls_piece_room(a, &pose_a, b, &pose_b, again.normal);
        if (room > best.lower_bound + (astray ? 0.0f : noise))
            best =
                (ls_proximity){again.normal, vec3_add_scaled(again.on_b, again.normal, -room), again.on_b, room, room};
        else if (!astray)
            break;
        inward = best.normal;
    }
    return best;
}

bool ls_piece_faces(const ls_piece *a, ls_pose pose, const ls_triangle *triangle)
{
    return vec3_dot(vec3_sub(pose_apply(pose, a->center), triangle->corners[0]), ls_triangle_front(triangle)) >= 0.0f;
}
