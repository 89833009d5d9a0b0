/* Tells a seam from an obstacle. The contacts here have points, and are between one moving shape and static ones. */
#pragma once
#include "core/geometry/surface/front.h"
#include "core/geometry/surface/walk.h"
#include "core/state/view.h"

/* Unit normals that differ by less than this are one. */
#define LS_SEAM_NOISE 2e-4f

/* A contact that agrees with the support does no harm, and one that opposes it is no edge of the same surface. */
LS_KERNEL bool normals_may_make_a_seam(ls_vec3 a, ls_vec3 b)
{
    const ls_vec3 apart = vec3_sub(a, b);
    return vec3_dot(apart, apart) > LS_SEAM_NOISE * LS_SEAM_NOISE && vec3_dot(a, b) > -0.5f;
}

/* As shares of the contact margin: how far a flush shape may rise above a face, and how much farther than at its
 * support a body may hang below that face and still be crossing it. */
#define FLUSH_SHARE 0.1f
#define DIP_SHARE 0.5f

/* A contact whose normal leans farther than this from a face's, in radians, is not on that face. */
#define MOST_LEAN 0.02f

/* A contact as the static shape has it, in the world's axes and about the moving body's origin. */
typedef struct seam_touch {
    const ls_contact_record *record;
    uint32_t moving; /* a shape */
    const ls_geometry *geometry;
    ls_pose pose;
    ls_vec3 normal;
    ls_vec3 points[LS_MAX_POINTS];
    float depth;
    bool has_triangle;
    ls_triangle triangle;
} seam_touch;

LS_KERNEL uint32_t static_side(const ls_state *state, const ls_constraint_link *link)
{
    return body_link(state, link->bodies[0])->type != LS_BODY_STATIC;
}

LS_KERNEL uint32_t fixed_shape(const ls_state *state, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, contact);
    return link->shapes[static_side(state, link)];
}

/* From the manifold's axes to the world's, by way of the static body, which has not moved since it was found. */
LS_KERNEL ls_quat manifold_rotation(const ls_contact_record *contact, const ls_body_record *fixed, uint32_t side)
{
    return side ? quat_mul(fixed->rotation, quat_conjugate(contact->reference_rotation)) : fixed->rotation;
}

/* In the world's axes, and out of the static shape. */
LS_KERNEL_ROUTINE ls_vec3 footing_normal(const ls_state *state, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, contact);
    const ls_contact_record *record = read_contact(state, contact);
    const uint32_t side = static_side(state, link);
    return quat_rotate(manifold_rotation(record, read_body(state, link->bodies[side]), side),
                       side ? vec3_neg(record->normal) : record->normal);
}

LS_KERNEL_ROUTINE seam_touch touch_of(const ls_state *state, uint32_t id)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    const ls_contact_record *contact = read_contact(state, id);
    const uint32_t side = static_side(state, link);
    const ls_body_record *fixed = read_body(state, link->bodies[side]);
    const ls_vec3 offset = position_difference(fixed->position, read_body(state, link->bodies[1 - side])->position);
    seam_touch t;
    memset(&t, 0, sizeof t);
    t.record = contact;
    t.moving = link->shapes[1 - side];
    t.geometry = &shape_link(state, link->shapes[side])->geometry;
    t.pose = pose_mul(pose_of(offset, fixed->rotation), shape_pose(read_shape(state, link->shapes[side])));
    t.normal = footing_normal(state, id);
    const ls_pose frame = pose_of(offset, manifold_rotation(contact, fixed, side));
    const ls_vec3 center = side ? contact->center : vec3_add(contact->center, contact->reference_position);
    const ls_mat3 axes = mat3_around(contact->normal);
    for (uint32_t i = 0; i < contact->point_count; ++i) {
        const ls_vec3 arm = mat3_apply(axes, vec3_of(0.0f, contact->point_u[i], contact->point_v[i]));
        t.points[i] = pose_apply(frame, vec3_add(center, arm));
        t.depth = float_max(t.depth, -contact->separation[i]);
    }
    return t;
}

/* False if the shape is a surface, and the contact's triangle is no longer there. */
LS_KERNEL_ROUTINE bool find_triangle(seam_touch *t, float margin)
{
    if (!geometry_is_surface(t->geometry)) return true;
    ls_box box = {vec3_all(FLT_MAX), vec3_all(-FLT_MAX)};
    for (uint32_t i = 0; i < t->record->point_count; ++i) {
        const ls_vec3 point = quat_unrotate(t->pose.rotation, vec3_sub(t->points[i], t->pose.position));
        box = box_joined(box, box_between(point, point));
    }
    ls_walk walk;
    walk_start(&walk, t->geometry, box_unscaled(t->geometry, box_widened(box, vec3_all(margin + t->depth))));
    while (!t->has_triangle && walk_next(&walk, &t->triangle))
        t->has_triangle = t->triangle.number == t->record->feature;
    if (t->has_triangle) triangle_scale(&t->triangle, t->geometry);
    return t->has_triangle;
}

LS_KERNEL_ROUTINE ls_vec3 nearest_hull_face(const ls_geometry *geometry, ls_vec3 direction)
{
    const ls_vec3 scale = geometry_scale(geometry), inverse = vec3_of(1.0f / scale.x, 1.0f / scale.y, 1.0f / scale.z);
    ls_vec3 best = vec3_all(0.0f);
    for (uint32_t i = 0; i < geometry->hull->face_count; ++i) {
        const ls_vec3 normal = vec3_unit(vec3_mul(columns_at(geometry->hull->normals, i), inverse));
        if (vec3_dot(normal, direction) > vec3_dot(best, direction)) best = normal;
    }
    return best;
}

/* The normal of the face that is most like the contact's, in the shape's frame; zero if it has no faces. */
LS_KERNEL_ROUTINE ls_vec3 nearest_face(const seam_touch *t)
{
    const ls_vec3 local = quat_unrotate(t->pose.rotation, t->normal), size = vec3_abs(local);
    const ls_vec3 end = vec3_of(0.0f, float_signed_by(1.0f, local.y > 0.0f), 0.0f);
    switch (t->geometry->type) {
    case LS_SHAPE_SPHERE:
    case LS_SHAPE_CAPSULE: return vec3_all(0.0f);
    case LS_SHAPE_BOX:
        if (size.y >= float_max(size.x, size.z)) return end;
        return size.x > size.z ? vec3_of(float_signed_by(1.0f, local.x > 0.0f), 0.0f, 0.0f)
                               : vec3_of(0.0f, 0.0f, float_signed_by(1.0f, local.z > 0.0f));
    case LS_SHAPE_HULL: return nearest_hull_face(t->geometry, local);
    default: return t->has_triangle ? ls_triangle_front(&t->triangle) : end;
    }
}

/* How far the shape, or its triangle, reaches in a direction. A plane is taken to face that way. */
LS_KERNEL_ROUTINE float top_of(const seam_touch *t, ls_vec3 direction)
{
    const ls_vec3 local = quat_unrotate(t->pose.rotation, direction), *at = t->triangle.corners;
    const float origin = vec3_dot(t->pose.position, direction);
    if (t->geometry->type == LS_SHAPE_PLANE) return origin;
    if (t->has_triangle)
        return origin + vec3_highest(vec3_of(vec3_dot(at[0], local), vec3_dot(at[1], local), vec3_dot(at[2], local)));
    ls_convex solid;
    convex_place(&solid, t->geometry, &t->pose);
    return vec3_dot(solid.position, direction) + convex_extent(&solid, direction) + geometry_skin(t->geometry);
}

/* Whether the support has a point within `range` of each of the contact's, and so can bear its load. */
LS_KERNEL bool stands_in_for(const seam_touch *support, const seam_touch *contact, float range)
{
    for (uint32_t i = 0; i < contact->record->point_count; ++i) {
        float nearest = FLT_MAX;
        for (uint32_t k = 0; k < support->record->point_count; ++k)
            nearest = float_min(nearest, vec3_length(vec3_sub(contact->points[i], support->points[k])));
        if (nearest > range) return false;
    }
    return true;
}

/* Whether `support` is on a face, and `contact` on an edge or side of another shape that does not rise above it. */
LS_KERNEL_ROUTINE bool is_seam(const ls_state *state, uint32_t contact, uint32_t support)
{
    const float margin = contact_margin(read_tuning(state));
    const uint32_t fixed = fixed_shape(state, contact);
    if (fixed == fixed_shape(state, support) || shape_link(state, fixed)->flags & LS_SHAPE_IS_PLANE) return false;
    seam_touch edge = touch_of(state, contact), floor = touch_of(state, support);
    if (!find_triangle(&floor, margin)) return false;
    const ls_vec3 up = quat_rotate(floor.pose.rotation, nearest_face(&floor));
    const float lean = vec3_length(vec3_sub(floor.normal, up)), edge_lean = vec3_length(vec3_sub(edge.normal, up));
    if (lean > MOST_LEAN || edge_lean < lean + 0.5f * LS_SEAM_NOISE) return false;

    /* The points lie midway between the surfaces, so those across a gap are above the face. */
    const float level = top_of(&floor, up);
    for (uint32_t i = 0; i < edge.record->point_count; ++i) {
        const float height = vec3_dot(edge.points[i], up) - level;
        if (height > margin || height < -(floor.depth + DIP_SHARE * margin)) return false;
    }
    /* A rounded shape touches that much farther on for each radian that the normal leans. */
    const float range = 2.0f * edge_lean * shape_link(state, edge.moving)->reach + margin;
    return stands_in_for(&floor, &edge, range) && find_triangle(&edge, margin) &&
           top_of(&edge, up) <= level + FLUSH_SHARE * margin;
}
