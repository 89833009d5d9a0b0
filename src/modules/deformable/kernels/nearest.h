/* The planes by which one point meets one collider. */
#pragma once
#include "core/geometry/solid/field.h"
#include "core/geometry/surface/front.h"
#include "modules/deformable/work.h"

/* Out of the solid, and how far the point's centre is from it that way. */
typedef struct ls_clearance {
    ls_vec3 normal;
    float distance;
} ls_clearance;

LS_KERNEL ls_clearance clearance_of(ls_vec3 normal, float distance)
{
    const ls_clearance clearance = {normal, distance};
    return clearance;
}

LS_KERNEL ls_clearance clearance_along(ls_vec3 way, ls_vec3 otherwise)
{
    const float distance = vec3_length(way);
    return clearance_of(distance > 1e-9f ? vec3_scale(way, 1.0f / distance) : otherwise, distance);
}

/* A sphere or capsule is a thin box with a skin. */
LS_KERNEL ls_clearance clear_of_box(ls_vec3 half, float skin, ls_vec3 at)
{
    const ls_vec3 beyond = vec3_sub(vec3_abs(at), half);
    const float most = vec3_highest(beyond);
    const ls_vec3 face = beyond.y == most   ? vec3_of(0.0f, at.y < 0.0f ? -1.0f : 1.0f, 0.0f)
                         : beyond.x == most ? vec3_of(at.x < 0.0f ? -1.0f : 1.0f, 0.0f, 0.0f)
                                            : vec3_of(0.0f, 0.0f, at.z < 0.0f ? -1.0f : 1.0f);
    const ls_clearance core = most > 0.0f ? clearance_along(vec3_sub(at, vec3_clamp(at, vec3_neg(half), half)), face)
                                          : clearance_of(face, most);
    return clearance_of(core.normal, core.distance - skin);
}

LS_KERNEL ls_vec3 foot_on_segment(ls_vec3 from, ls_vec3 to, ls_vec3 at)
{
    const ls_vec3 way = vec3_sub(to, from);
    const float share = vec3_dot(vec3_sub(at, from), way) * float_inverse(vec3_dot(way, way));
    return vec3_add_scaled(from, way, float_clamp(share, 0.0f, 1.0f));
}

LS_KERNEL ls_vec3 nearer_of(ls_vec3 a, ls_vec3 b)
{
    return vec3_dot(a, a) <= vec3_dot(b, b) ? a : b;
}

/* In the half plane through its axis, where x is the distance from that. */
LS_KERNEL ls_clearance clear_of_curved(const ls_geometry *solid, ls_vec3 point)
{
    const float radius = solid->radius, half = solid->half_extents.y;
    const ls_vec3 outward = radial_direction(point), at = vec3_of(vec3_dot(outward, point), point.y, 0.0f);
    ls_clearance flat = clear_of_box(vec3_of(radius, half, FLT_MAX), 0.0f, at);
    if (solid->type == LS_SHAPE_CONE) {
        const ls_vec3 rim = vec3_of(radius, -half, 0.0f), side = vec3_unit(vec3_of(2.0f * half, radius, 0.0f));
        const float below = -half - at.y, beside = vec3_dot(side, vec3_sub(at, rim));
        flat = below > beside ? clearance_of(vec3_of(0.0f, -1.0f, 0.0f), below) : clearance_of(side, beside);
        if (flat.distance > 0.0f)
            flat = clearance_along(nearer_of(vec3_sub(at, foot_on_segment(rim, vec3_of(0.0f, half, 0.0f), at)),
                                             vec3_sub(at, foot_on_segment(rim, vec3_of(0.0f, -half, 0.0f), at))),
                                   flat.normal);
    }
    return clearance_of(vec3_of(outward.x * flat.normal.x, flat.normal.y, outward.z * flat.normal.x), flat.distance);
}

/* By the face that it is farthest before, or if it is not over that, by the face's nearest edge. Either parts them. */
LS_KERNEL ls_clearance clear_of_hull(const ls_geometry *solid, ls_vec3 at)
{
    const ls_hull *hull = solid->hull;
    const ls_vec3 scale = geometry_scale(solid);
    ls_clearance best = clearance_of(vec3_of(0.0f, 1.0f, 0.0f), -FLT_MAX);
    uint32_t face = 0;
    for (uint32_t i = 0; i < hull->face_count; ++i) {
        ls_vec3 normal = columns_at(hull->normals, i);
        float offset = hull->offsets[i];
        if (solid->scaled) {
            normal = vec3_divide(normal, scale);
            offset /= vec3_length(normal);
            normal = vec3_unit(normal);
        }
        if (vec3_dot(normal, at) - offset <= best.distance) continue;
        best = clearance_of(normal, vec3_dot(normal, at) - offset);
        face = i;
    }
    if (best.distance <= 0.0f) return best;
    const uint32_t first = hull->face_starts[face], end = hull->face_starts[face + 1];
    const float winding = scale_mirrors(scale) ? -1.0f : 1.0f;
    ls_vec3 from = vec3_mul(columns_at(hull->vertices, hull->corners[end - 1]), scale), way = vec3_all(1e18f);
    for (uint32_t i = first; i < end; ++i) {
        const ls_vec3 to = vec3_mul(columns_at(hull->vertices, hull->corners[i]), scale);
        if (winding * vec3_dot(vec3_cross(vec3_sub(to, from), best.normal), vec3_sub(at, from)) > 0.0f)
            way = nearer_of(way, vec3_sub(at, foot_on_segment(from, to, at)));
        from = to;
    }
    if (way.x == 1e18f) return best;
    const ls_vec3 normal = clearance_along(way, best.normal).normal;
    float extent = -FLT_MAX;
    for (uint32_t i = 0; i < hull->vertex_count; ++i)
        extent = float_max(extent, vec3_dot(normal, vec3_mul(columns_at(hull->vertices, i), scale)));
    return vec3_dot(normal, at) - extent > best.distance ? clearance_of(normal, vec3_dot(normal, at) - extent) : best;
}

LS_KERNEL ls_clearance clear_of_convex(const ls_geometry *solid, ls_vec3 at)
{
    return solid->type == LS_SHAPE_PLANE  ? clearance_of(vec3_of(0.0f, 1.0f, 0.0f), at.y)
           : solid->type == LS_SHAPE_HULL ? clear_of_hull(solid, at)
           : type_is_curved(solid->type)  ? clear_of_curved(solid, at)
                                          : clear_of_box(solid->half_extents, solid->radius, at);
}

/* From its front, or from no more than `depth` straight behind it. Otherwise the distance is FLT_MAX. */
LS_KERNEL ls_clearance clear_of_triangle(const ls_triangle *triangle, ls_vec3 at, float depth)
{
    const ls_vec3 front = ls_triangle_front(triangle);
    const float height = vec3_dot(front, vec3_sub(at, triangle->corners[0]));
    if (height < -depth || vec3_dot(front, front) == 0.0f) return clearance_of(front, FLT_MAX);
    ls_vec3 way = vec3_all(1e18f);
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_vec3 from = triangle->corners[i], to = triangle->corners[(i + 1) % 3];
        if (vec3_dot(vec3_cross(vec3_sub(to, from), front), vec3_sub(at, from)) > 0.0f)
            way = nearer_of(way, vec3_sub(at, foot_on_segment(from, to, at)));
    }
    if (way.x == 1e18f) return clearance_of(front, height);
    return height < 0.0f ? clearance_of(front, FLT_MAX) : clearance_along(way, front);
}

/* Whether the nearer plane has the other's foot on it or behind it, as at a seam, where that would be a bump. */
LS_KERNEL bool plane_hides(ls_clearance nearer, ls_clearance other, float tolerance)
{
    return nearer.distance <= other.distance &&
           nearer.distance - other.distance * vec3_dot(nearer.normal, other.normal) <= tolerance;
}

LS_KERNEL ls_clearance contact_clearance(const ls_point_work *work, const ls_point_contact *contact, ls_vec3 position)
{
    const ls_proxy *proxy = &work->proxies[contact->proxy];
    const ls_vec3 normal = quat_rotate(proxy->rotation, contact->normal);
    return clearance_of(normal, vec3_dot(normal, vec3_sub(position, proxy->center)) - contact->offset + work->radius);
}

/* Keeps the nearest few, in the order in which they came. `found` is in the collider's frame. */
LS_KERNEL_ROUTINE void keep_contact(const ls_point_work *work, const ls_collider *collider, uint32_t point,
                                    ls_clearance found)
{
    const ls_vec3 position = work->points[point].position;
    const ls_clearance fresh = clearance_of(quat_rotate(collider->pose.rotation, found.normal), found.distance);
    const float tolerance = 0.02f * work->radius;
    ls_point_contact kept[LS_POINT_CONTACTS + 1];
    uint32_t count = 0, farthest = LS_POINT_CONTACTS;
    float most = fresh.distance;
    for (uint32_t i = 0; i < work->contact_counts[point]; ++i) {
        const ls_point_contact *contact = &work->contacts[i * work->padded + point];
        const ls_clearance old = contact_clearance(work, contact, position);
        if (contact->proxy == collider->proxy && plane_hides(old, fresh, tolerance)) return;
        if (contact->proxy == collider->proxy && plane_hides(fresh, old, tolerance)) continue;
        if (old.distance > most) most = old.distance, farthest = count;
        kept[count++] = *contact;
    }
    const ls_vec3 arm = vec3_sub(position, work->proxies[collider->proxy].center);
    const float grip = work->grips ? work->grips[(uint32_t)work->points[point].material] : 1.0f;
    const ls_point_contact contact = {quat_rotate(collider->in_proxy.rotation, found.normal),
                                      vec3_dot(fresh.normal, arm) - fresh.distance + work->radius,
                                      collider->friction * grip,
                                      0.0f,
                                      collider->proxy,
                                      0.0f};
    kept[count++] = contact;
    uint32_t written = 0;
    for (uint32_t i = 0; i < count; ++i)
        if (count <= LS_POINT_CONTACTS || i != farthest) work->contacts[written++ * work->padded + point] = kept[i];
    work->contact_counts[point] = written;
}

LS_KERNEL_ROUTINE void meet_surface(const ls_point_work *work, const ls_collider *collider, uint32_t point, ls_vec3 at,
                                    float reach)
{
    const ls_geometry *surface = &collider->geometry;
    const float depth = surface->type == LS_SHAPE_HEIGHT_FIELD ? reach : work->radius;
    if (surface->type == LS_SHAPE_SOLID_MESH) {
        const ls_reading reading = solid_reading(surface, at);
        if (reading.clearance > reach) return;
        if (reading.depth > 0.0f) {
            keep_contact(work, collider, point, clearance_of(solid_slope(surface, at), -likely_depth(reading)));
            return;
        }
    }
    /* A point is within a thin wall only if it is nearer the back of a face than the front of any. */
    ls_clearance behind = clearance_of(vec3_all(0.0f), -FLT_MAX);
    float before = FLT_MAX;
    ls_walk walk;
    walk_start(&walk, surface, box_unscaled(surface, box_grown(box_between(at, at), reach)));
    for (ls_triangle triangle; walk_next(&walk, &triangle);) {
        triangle_scale(&triangle, surface);
        const ls_clearance found = clear_of_triangle(&triangle, at, depth);
        if (found.distance < 0.0f && found.distance > behind.distance) behind = found;
        if (found.distance < 0.0f || found.distance >= reach) continue;
        before = float_min(before, found.distance);
        keep_contact(work, collider, point, found);
    }
    if (-behind.distance < 0.99f * before) keep_contact(work, collider, point, behind);
}

LS_KERNEL_ROUTINE void meet_collider(const ls_point_work *work, const ls_collider *collider, uint32_t point,
                                     float reach)
{
    const ls_geometry *solid = &collider->geometry;
    const ls_vec3 at =
        quat_unrotate(collider->pose.rotation, vec3_sub(work->points[point].position, collider->pose.position));
    if (geometry_is_surface(solid)) {
        meet_surface(work, collider, point, at, reach);
        return;
    }
    const ls_clearance found = clear_of_convex(solid, at);
    if (found.distance < reach) keep_contact(work, collider, point, found);
}
