#include "core/collision/seam_geometry.h"

#include "core/geometry/cast/piece.h"

/* As shares of the contact margin: how far a flush shape may rise above a face, and how much farther than at its
 * support a body may hang below that face and still be crossing it. */
#define FLUSH_SHARE 0.1f
#define DIP_SHARE 0.5f

/* A contact whose normal leans farther than this from a face's, in radians, is not on that face. */
#define MOST_LEAN 0.02f

/* A contact as the static shape has it, in the world's axes and about the moving body's origin. */
typedef struct touch {
    const ls_contact_record *record;
    uint32_t moving; /* a shape */
    const ls_geometry *geometry;
    ls_pose pose;
    ls_vec3 normal;
    ls_vec3 points[LS_MAX_POINTS];
    float depth;
    bool has_triangle;
    ls_triangle triangle;
} touch;

static uint32_t static_side(const ls_state *state, const ls_constraint_link *link)
{
    return body_link(state, link->bodies[0])->type != LS_BODY_STATIC;
}

static uint32_t fixed_shape(const ls_state *state, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, contact);
    return link->shapes[static_side(state, link)];
}

/* From the manifold's axes to the world's, by way of the static body, which has not moved since it was found. */
static ls_quat manifold_rotation(const ls_contact_record *contact, const ls_body_record *fixed, uint32_t side)
{
    return side ? quat_mul(fixed->rotation, quat_conjugate(contact->reference_rotation)) : fixed->rotation;
}

ls_vec3 ls_footing_normal(const ls_state *state, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, contact);
    const ls_contact_record *record = read_contact(state, contact);
    const uint32_t side = static_side(state, link);
    return quat_rotate(manifold_rotation(record, read_body(state, link->bodies[side]), side),
                       side ? vec3_neg(record->normal) : record->normal);
}

static touch touch_of(const ls_state *state, uint32_t id)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    const ls_contact_record *contact = read_contact(state, id);
    const uint32_t side = static_side(state, link);
    const ls_body_record *fixed = read_body(state, link->bodies[side]);
    const ls_vec3 offset = position_difference(fixed->position, read_body(state, link->bodies[1 - side])->position);
    touch t = {.record = contact,
               .moving = link->shapes[1 - side],
               .geometry = &shape_link(state, link->shapes[side])->geometry,
               .pose = pose_mul(pose_of(offset, fixed->rotation), shape_pose(read_shape(state, link->shapes[side]))),
               .normal = ls_footing_normal(state, id)};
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

static bool take_triangle(void *context, const ls_triangle *triangle)
{
    touch *t = context;
    if (triangle->number != t->record->feature) return true;
    t->triangle = *triangle;
    t->has_triangle = true;
    return false;
}

/* False if the shape is a surface, and the contact's triangle is no longer there. */
static bool find_triangle(touch *t, float margin)
{
    if (!geometry_is_surface(t->geometry)) return true;
    ls_box box = {vec3_all(FLT_MAX), vec3_all(-FLT_MAX)};
    for (uint32_t i = 0; i < t->record->point_count; ++i) {
        const ls_vec3 point = quat_unrotate(t->pose.rotation, vec3_sub(t->points[i], t->pose.position));
        box = (ls_box){vec3_min(box.lower, point), vec3_max(box.upper, point)};
    }
    ls_surface_visit_box(t->geometry, box_grown(box, margin + t->depth), take_triangle, t);
    return t->has_triangle;
}

static ls_vec3 nearest_hull_face(const ls_geometry *geometry, ls_vec3 direction)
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
static ls_vec3 nearest_face(const touch *t)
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
static float top_of(const touch *t, ls_vec3 direction)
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
static bool stands_in_for(const touch *support, const touch *contact, float range)
{
    for (uint32_t i = 0; i < contact->record->point_count; ++i) {
        float nearest = FLT_MAX;
        for (uint32_t k = 0; k < support->record->point_count; ++k)
            nearest = float_min(nearest, vec3_length(vec3_sub(contact->points[i], support->points[k])));
        if (nearest > range) return false;
    }
    return true;
}

bool ls_is_seam(const ls_state *state, uint32_t contact, uint32_t support)
{
    const float margin = contact_margin(&read_settings(state)->tuning);
    const uint32_t fixed = fixed_shape(state, contact);
    if (fixed == fixed_shape(state, support) || shape_link(state, fixed)->flags & LS_SHAPE_IS_PLANE) return false;
    touch edge = touch_of(state, contact), floor = touch_of(state, support);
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
