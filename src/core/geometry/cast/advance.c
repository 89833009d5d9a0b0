/* Conservative advancement (Mirtich, 1996). Each round finds the nearest points, and then follows the room along their
 * normal, which is cheap to measure and never more than the true separation, until it is used up. */
#include "core/geometry/cast/advance.h"

enum { GUESSES = 4, MOST_ROUNDS = 64, MOST_MEASUREMENTS = 1024 };

/* The least tolerance, as a share of the lengths in the problem. */
#define TOLERANCE_SHARE 2e-6f

typedef struct mover {
    const ls_piece *piece;
    const ls_path *path;
    ls_pose pose;
    ls_vec3 from; /* where the pose starts */
    float angle;  /* through which it turns; 0 if that moves none of its surface */
    float swing;  /* from the axis of that turn to the farthest point of its core */
} mover;

typedef struct approach {
    mover a, b;
    float fraction;
    float target, tolerance;
    bool fixed_to_a; /* the normal turns with one of the two: at first the larger, whose ends would soon cross it */
    uint32_t measurements_left;
} approach;

static float distance_from_axis(ls_vec3 point, ls_vec3 axis)
{
    return vec3_length(vec3_cross(point, axis));
}

/* `pivot` is a point on the unit axis. Both are in the geometry's frame. */
static float swing_about(const mover *m, ls_vec3 pivot, ls_vec3 axis)
{
    const ls_geometry *geometry = m->piece->geometry;
    const float to_center = distance_from_axis(vec3_sub(m->piece->center, pivot), axis);
    const float tilt = float_sqrt(axis.x * axis.x + axis.z * axis.z);
    switch (geometry->type) {
    case LS_SHAPE_PLANE: return 1.0f;
    case LS_SHAPE_CAPSULE: return to_center + geometry->half_extents.y * tilt;
    default: return to_center + m->piece->radius;
    }
}

static mover mover_of(const ls_piece *piece, const ls_path *path)
{
    const ls_pose pose = pose_mul(path->start, path->shape);
    mover m = {piece, path, pose, pose.position, vec3_length(path->turn), 0.0f};
    if (m.angle > 1e-12f) {
        const ls_vec3 pivot = vec3_neg(quat_unrotate(path->shape.rotation, path->shape.position));
        m.swing = swing_about(&m, pivot, quat_unrotate(m.pose.rotation, vec3_scale(path->turn, 1.0f / m.angle)));
    }
    if (m.swing == 0.0f) m.angle = 0.0f;
    return m;
}

static inline void carry(mover *m, float fraction)
{
    if (m->angle > 0.0f)
        m->pose = ls_path_pose(m->path, fraction);
    else
        m->pose.position = vec3_add_scaled(m->from, m->path->displacement, fraction);
}

static void move_to(approach *pair, float fraction)
{
    pair->fraction = fraction;
    carry(&pair->a, fraction);
    carry(&pair->b, fraction);
}

static float room_along(const approach *pair, ls_vec3 normal)
{
    return ls_piece_room(pair->a.piece, &pair->a.pose, pair->b.piece, &pair->b.pose, normal);
}

static const mover *anchor_of(const approach *pair)
{
    return pair->fixed_to_a ? &pair->a : &pair->b;
}

/* A bound on the second derivative of any point's height along the normal, as that turns with its anchor. */
static float greatest_curvature(const approach *pair, ls_vec3 normal)
{
    const mover *anchor = anchor_of(pair), *other = pair->fixed_to_a ? &pair->b : &pair->a;
    const float sway = anchor->angle > 0.0f ? distance_from_axis(anchor->path->turn, normal) : 0.0f;
    const float across = float_min(distance_from_axis(other->path->turn, normal) + sway * other->angle, other->angle);
    const float own = across * other->angle * other->swing;
    if (sway == 0.0f) return own;
    const float speed =
        vec3_length(vec3_sub(other->path->displacement, anchor->path->displacement)) + other->angle * other->swing;
    const ls_vec3 pivot = vec3_add_scaled(anchor->path->start.position, anchor->path->displacement, pair->fraction);
    const float farthest = vec3_length(vec3_sub(pose_apply(other->pose, other->piece->center), pivot)) +
                           other->piece->radius + speed * (1.0f - pair->fraction);
    return own + sway * (anchor->angle * farthest + 2.0f * speed);
}

/* The first zero of the chord from `start`, which is above 0, to `end`, less sag * u * (1 - u); or 1. */
static float first_zero(float start, float end, float sag)
{
    const float fall = start - end + sag, discriminant = fall * fall - 4.0f * sag * start;
    if (fall <= 0.0f || discriminant < 0.0f) return 1.0f;
    return float_min(2.0f * start / (fall + float_sqrt(discriminant)), 1.0f);
}

/* Moves on while the room along the normal stays above the middle of the band that is aimed for. With bounded
 * curvature, the room between two measurements cannot sag far below their chord. False if it lasts to the end. */
static bool use_up_turning(approach *pair, ls_vec3 normal, float spare, float end)
{
    const mover *anchor = anchor_of(pair);
    const ls_vec3 carried = quat_unrotate(anchor->pose.rotation, normal);
    const float curvature = greatest_curvature(pair, normal), aim = pair->target + 0.5f * pair->tolerance;
    while (spare > 0.25f * pair->tolerance && pair->measurements_left) {
        --pair->measurements_left;
        const float from = pair->fraction, left = 1.0f - from;
        const bool to_end = curvature * left * left <= 4.0f * spare;
        const float span = to_end ? left : float_sqrt(4.0f * spare / curvature);
        move_to(pair, to_end ? 1.0f : from + span);
        if (anchor->angle > 0.0f) normal = quat_rotate(anchor->pose.rotation, carried);
        const float there = room_along(pair, normal) - aim;
        const float share = first_zero(spare, there, 0.5f * curvature * span * span);
        spare = there;
        if (share < 1.0f) {
            move_to(pair, from + share * span);
            if (anchor->angle > 0.0f) normal = quat_rotate(anchor->pose.rotation, carried);
            spare = room_along(pair, normal) - aim;
        }
        if (pair->fraction > end || (to_end && share == 1.0f)) return false;
    }
    return true;
}

static bool use_up(approach *pair, ls_vec3 normal, float room, float end)
{
    const float spare = room - (pair->target + 0.5f * pair->tolerance);
    if (pair->a.angle > 0.0f || pair->b.angle > 0.0f) return use_up_turning(pair, normal, spare, end);
    const float closing = vec3_dot(vec3_sub(pair->a.path->displacement, pair->b.path->displacement), normal);
    if (closing * (1.0f - pair->fraction) <= spare) return false;
    move_to(pair, float_min(pair->fraction + spare / closing, 1.0f));
    return pair->fraction <= end;
}

/* The triangle's own normal often settles it, with no search for the nearest points. */
static bool reaches_face(approach *pair, float end)
{
    const ls_vec3 front = quat_rotate(pair->b.pose.rotation, ls_triangle_front(pair->b.piece->triangle));
    const float room = room_along(pair, vec3_neg(front));
    if (room <= pair->target + pair->tolerance || vec3_dot(front, front) == 0.0f) return true;
    const bool fixed_to_a = pair->fixed_to_a;
    pair->fixed_to_a = false;
    const bool reaches = use_up(pair, vec3_neg(front), room, end);
    pair->fixed_to_a = fixed_to_a;
    return reaches;
}

/* Without turning, a few cheap directions show most misses, and go most of the way to a hit: the one across the line of
 * travel, and then those between the centres. */
static bool may_meet(approach *pair, float end)
{
    const ls_vec3 way = vec3_sub(pair->a.path->displacement, pair->b.path->displacement);
    const float square = vec3_dot(way, way);
    if (square < 1e-12f) return true;
    const ls_vec3 between =
        vec3_sub(pose_apply(pair->b.pose, pair->b.piece->center), pose_apply(pair->a.pose, pair->a.piece->center));
    for (uint32_t guess = 0; guess < GUESSES; ++guess) {
        const ls_vec3 toward =
            vec3_add_scaled(between, way, guess ? -pair->fraction : -vec3_dot(between, way) / square);
        if (vec3_dot(toward, toward) < 1e-12f) continue;
        const ls_vec3 normal = vec3_unit(toward);
        const float room = room_along(pair, normal);
        if (room > pair->target + pair->tolerance) {
            if (!use_up(pair, normal, room, end)) return false;
        } else if (guess) {
            break;
        }
    }
    return true;
}

/* No separation is below minus the two thicknesses for long, so a target near that could be stepped over. */
static float thickness_of(const approach *pair)
{
    return pair->a.piece->thickness + pair->b.piece->thickness;
}

static approach approach_of(const ls_impact_query *query, const ls_piece *piece_a, const ls_piece *piece_b)
{
    approach pair = {.a = mover_of(piece_a, &query->path_a),
                     .b = mover_of(piece_b, &query->path_b),
                     .measurements_left = MOST_MEASUREMENTS};
    const mover *a = &pair.a, *b = &pair.b;
    const bool plane = query->b->type == LS_SHAPE_PLANE;
    const ls_vec3 to_b = b->pose.position;
    const float place_b = plane ? float_abs(quat_unrotate(b->pose.rotation, to_b).y) : vec3_length(to_b);
    const float sizes = a->piece->radius + a->piece->skin + b->piece->radius + b->piece->skin;
    const float places =
        vec3_length(a->pose.position) + vec3_length(a->piece->center) + place_b + vec3_length(b->piece->center);
    pair.tolerance = float_max(query->tolerance, TOLERANCE_SHARE * (0.5f * sizes + 0.5f * places));
    pair.target = float_max(query->target, -0.5f * thickness_of(&pair));
    pair.fixed_to_a = !plane && a->piece->radius > b->piece->radius;
    return pair;
}

/* Lowers the target below a start that is within it. False if there is no depth left for that. */
static bool sink_target(approach *pair, float start, float sink)
{
    const float depth = float_min(float_max(sink, 4.0f * pair->tolerance), 0.5f * (start + thickness_of(pair)));
    if (sink <= 0.0f || depth < 2.0f * pair->tolerance) return false;
    pair->target = start - depth;
    return true;
}

static inline ls_impact hit_at(const approach *pair, const ls_proximity *nearest, float room,
                               const ls_triangle *triangle)
{
    return (ls_impact){LS_IMPACT_HIT,
                       pair->fraction,
                       room,
                       nearest->normal,
                       nearest->on_b,
                       triangle ? triangle->number : LS_NONE,
                       triangle ? triangle->material : 0U};
}

ls_impact ls_advance_to_impact(const ls_impact_query *query, const ls_piece *a, const ls_piece *b,
                               ls_advance_notes *notes)
{
    const ls_triangle *triangle = b->triangle;
    const ls_impact none = {.kind = LS_IMPACT_NONE, .fraction = query->max_fraction};
    approach pair = approach_of(query, a, b);
    *notes = (ls_advance_notes){pair.tolerance, triangle && !reaches_face(&pair, query->max_fraction)};
    if (notes->clears_plane) return none;
    const bool slides = !triangle && query->b->type != LS_SHAPE_PLANE && pair.a.angle == 0.0f && pair.b.angle == 0.0f;
    if (slides && !may_meet(&pair, query->max_fraction)) return none;
    for (uint32_t round = 1;; ++round) {
        const ls_proximity nearest = ls_piece_distance(a, pair.a.pose, b, pair.b.pose);
        const float room = room_along(&pair, nearest.normal);
        ls_impact impact = hit_at(&pair, &nearest, room, triangle);
        if (room <= pair.target + pair.tolerance) {
            if (round > 1 || pair.fraction > 0.0f) return impact;
            impact.kind = LS_IMPACT_AT_START;
            if (!sink_target(&pair, room, query->sink)) return impact;
        }
        impact.kind = LS_IMPACT_UNRESOLVED;
        if (round == MOST_ROUNDS || !pair.measurements_left) return impact;
        /* Slow progress: the larger one's features are not those that the other is nearing. */
        if (round > 3 && query->b->type != LS_SHAPE_PLANE) pair.fixed_to_a = !pair.fixed_to_a;
        if (!use_up(&pair, nearest.normal, room, query->max_fraction)) return none;
    }
}
