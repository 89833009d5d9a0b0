#include "core/world/sweep_response.h"

#include "core/collision/materials.h"
#include "core/geometry/cast/piece.h"
#include "core/world/sweep_search.h"

/* The points of a face must agree, or a flat landing would leave spinning. */
enum { ROUNDS = 16 };

/* A manifold stands for the impact if the cosine between their normals is above this. */
#define SAME_NORMAL 0.99f

typedef struct party {
    ls_flight *flight;
    ls_vec3 center;   /* about the meeting's origin */
    ls_vec3 mobility; /* the inverse mass along each axis */
    ls_mat3 inverse_inertia;
} party;

static float unless_locked(const ls_body_record *body, uint32_t flag)
{
    return body->options.flags & flag ? 0.0f : 1.0f;
}

static float inverse_of(float value)
{
    return value > 0.0f ? 1.0f / value : 0.0f;
}

/* The inverse inertia of a body that something holds about that axis. */
static ls_mat3 held_about(ls_mat3 m, ls_vec3 axis)
{
    const ls_vec3 column = mat3_apply(m, axis), share = vec3_scale(column, inverse_of(vec3_dot(column, axis)));
    const ls_vec3 kept = vec3_sub(vec3_all(1.0f), axis);
    return (ls_mat3){vec3_mul(vec3_add_scaled(m.x, share, -column.x), vec3_scale(kept, kept.x)),
                     vec3_mul(vec3_add_scaled(m.y, share, -column.y), vec3_scale(kept, kept.y)),
                     vec3_mul(vec3_add_scaled(m.z, share, -column.z), vec3_scale(kept, kept.z))};
}

static party party_of(const ls_state *state, ls_flight *flight, ls_position origin)
{
    const ls_body_record *body = read_body(state, flight->body);
    party p = {.flight = flight, .center = position_difference(flight->center, origin)};
    if (body->type != LS_BODY_DYNAMIC) return p;
    p.mobility = vec3_scale(vec3_of(unless_locked(body, LS_BODY_LOCK_X), unless_locked(body, LS_BODY_LOCK_Y),
                                    unless_locked(body, LS_BODY_LOCK_Z)),
                            inverse_of(body->mass));
    const ls_sym3 s =
        sym3_from_axes(mat3_from_quat(quat_mul(flight->rotation, body->inertia_rotation)),
                       vec3_of(inverse_of(body->inertia.x), inverse_of(body->inertia.y), inverse_of(body->inertia.z)));
    p.inverse_inertia = (ls_mat3){{s.xx, s.xy, s.xz}, {s.xy, s.yy, s.yz}, {s.xz, s.yz, s.zz}};
    static const ls_vec3 axes[3] = {{1.0f, 0.0f, 0.0f}, {0.0f, 1.0f, 0.0f}, {0.0f, 0.0f, 1.0f}};
    for (uint32_t i = 0; i < 3; ++i)
        if (body->options.flags & (uint32_t)LS_BODY_LOCK_TURN_X << i)
            p.inverse_inertia = held_about(p.inverse_inertia, axes[i]);
    return p;
}

static ls_vec3 velocity_at_point(const party *p, ls_vec3 point)
{
    return vec3_add(p->flight->velocity, vec3_cross(p->flight->angular_velocity, vec3_sub(point, p->center)));
}

/* Of A, as B sees it. */
static ls_vec3 closing_velocity(const party pair[2], ls_vec3 point)
{
    return vec3_sub(velocity_at_point(&pair[0], point), velocity_at_point(&pair[1], point));
}

/* The impulse that changes their closing speed at the point by 1 m/s; 0 if locks leave them all but rigid that way. */
static float mass_along(const party pair[2], ls_vec3 point, ls_vec3 direction)
{
    float give = 0.0f, most = 0.0f;
    for (int side = 0; side < 2; ++side) {
        const ls_vec3 lever = vec3_cross(vec3_sub(point, pair[side].center), direction);
        give += vec3_dot(vec3_mul(direction, pair[side].mobility), direction) +
                vec3_dot(lever, mat3_apply(pair[side].inverse_inertia, lever));
        most = float_max(most, vec3_highest(pair[side].mobility));
    }
    return give > float_max(1e-6f * most, LS_TINY) ? 1.0f / give : 0.0f;
}

/* To B, and its opposite to A. */
static void push(const party pair[2], ls_vec3 point, ls_vec3 impulse)
{
    for (int side = 0; side < 2; ++side) {
        const party *p = &pair[side];
        const ls_vec3 own = side ? impulse : vec3_neg(impulse);
        p->flight->velocity = vec3_add(p->flight->velocity, vec3_mul(own, p->mobility));
        p->flight->angular_velocity = vec3_add(
            p->flight->angular_velocity, mat3_apply(p->inverse_inertia, vec3_cross(vec3_sub(point, p->center), own)));
    }
}

/* The points that meet together: those of the narrow phase that are within the slop of the deepest, if it agrees. */
static ls_manifold meeting_points(const ls_state *state, const ls_meeting *meeting, const ls_flight flights[2])
{
    const ls_impact *impact = &meeting->impact;
    const ls_geometry *a = &shape_link(state, meeting->shapes[0])->geometry,
                      *b = &shape_link(state, meeting->shapes[1])->geometry;
    const float slop = ls_sweep_slop(state, meeting->shapes);
    ls_pose poses[2];
    for (int side = 0; side < 2; ++side) {
        const ls_path path =
            ls_flight_path(state, &flights[side], meeting->shapes[side], meeting->time, meeting->origin);
        poses[side] = pose_mul(path.start, path.shape);
        poses[side].position = vec3_sub(poses[side].position, impact->point);
    }
    ls_patch patches[LS_MAX_PATCHES];
    uint32_t count = 1, feature = 0;
    float gap;
    if (geometry_is_surface(b))
        count = ls_collide_surface_scalar(a, &poses[0], b, &poses[1], slop, patches, &gap);
    else
        ls_collide_scalar(a, &poses[0], b, &poses[1], slop, &feature, &patches[0].manifold);
    ls_manifold chosen = {.normal = impact->normal};
    for (uint32_t i = 0; i < count && !chosen.point_count; ++i) {
        const ls_manifold *found = &patches[i].manifold;
        if (!found->point_count || vec3_dot(found->normal, impact->normal) < SAME_NORMAL) continue;
        for (uint32_t k = 0; k < found->point_count; ++k)
            if (found->separations[k] <= impact->separation + slop)
                chosen.points[chosen.point_count++] = vec3_add(found->points[k], impact->point);
        if (chosen.point_count) chosen.normal = found->normal;
    }
    if (!chosen.point_count) chosen.points[chosen.point_count++] = impact->point;
    return chosen;
}

typedef struct blow {
    party pair[2];
    ls_manifold manifold;
    float impulses[LS_MAX_POINTS];
    ls_vec3 friction;
} blow;

/* Brings each point to no more than its closing speed in `wanted`. Returns the whole impulse so far. */
static float press(blow *b, const float wanted[LS_MAX_POINTS])
{
    const ls_vec3 normal = b->manifold.normal;
    float load = 0.0f;
    for (uint32_t i = 0; i < b->manifold.point_count; ++i) {
        const ls_vec3 point = b->manifold.points[i];
        const float excess = vec3_dot(closing_velocity(b->pair, point), normal) - wanted[i];
        const float total = float_max(b->impulses[i] + excess * mass_along(b->pair, point, normal), 0.0f);
        push(b->pair, point, vec3_scale(normal, total - b->impulses[i]));
        b->impulses[i] = total;
        load += total;
    }
    return load;
}

static void rub(blow *b, ls_vec3 point, float limit)
{
    const ls_vec3 slip = vec3_across(closing_velocity(b->pair, point), b->manifold.normal);
    if (!(vec3_dot(slip, slip) > 1e-12f)) return;
    const ls_vec3 total =
        no_longer_than(vec3_add_scaled(b->friction, slip, mass_along(b->pair, point, vec3_unit(slip))), limit);
    push(b->pair, point, vec3_sub(total, b->friction));
    b->friction = total;
}

/* The approach is stopped, with friction, and then the points that came in fast rebound, as in the solver. Returns the
 * impulse that stopped it. */
static float strike(blow *b, const ls_substance *material, float bounce_threshold)
{
    const uint32_t count = b->manifold.point_count;
    const float stopped[LS_MAX_POINTS] = {0.0f};
    float rebounds[LS_MAX_POINTS] = {0.0f}, load = 0.0f;
    ls_vec3 middle = vec3_all(0.0f);
    for (uint32_t i = 0; i < count; ++i) {
        const float speed = vec3_dot(closing_velocity(b->pair, b->manifold.points[i]), b->manifold.normal);
        rebounds[i] = speed > bounce_threshold ? -material->restitution * speed : 0.0f;
        middle = vec3_add_scaled(middle, b->manifold.points[i], 1.0f / (float)count);
    }
    for (int round = 0; round < ROUNDS; ++round) {
        load = press(b, stopped);
        rub(b, middle, material->friction * load);
    }
    for (int round = 0; round < ROUNDS; ++round) press(b, rebounds);
    return load;
}

static void hold_to_caps(const ls_state *state, ls_flight *flight)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_body_options *options = &read_body(state, flight->body)->options;
    flight->velocity = vec3_stored(no_longer_than(flight->velocity, float_min(options->max_speed, tuning->max_speed)));
    flight->angular_velocity = vec3_stored(
        no_longer_than(flight->angular_velocity, float_min(options->max_angular_speed, tuning->max_angular_speed)));
}

/* Takes back the depth at which it met a static shape, so that a run of impacts does not work it through. This move is
 * not swept, so two moving bodies are not parted: one might push the other into a wall. */
static void back_out(const party *p, ls_vec3 way)
{
    const ls_vec3 unlocked = vec3_scale(p->mobility, inverse_of(vec3_highest(p->mobility)));
    p->flight->center = position_plus(p->flight->center, vec3_mul(way, unlocked));
}

ls_event ls_sweep_respond(const ls_state *state, const ls_meeting *meeting, ls_flight flights[2])
{
    const ls_impact *impact = &meeting->impact;
    const ls_shape_record *a = read_shape(state, meeting->shapes[0]), *b = read_shape(state, meeting->shapes[1]);
    const bool of_a = type_names_triangles(a->type);
    const ls_substance material = ls_substance_mix(ls_substance_of(state, a, of_a ? impact->material : 0),
                                                   ls_substance_of(state, b, of_a ? 0 : impact->material));
    blow struck = {
        .pair = {party_of(state, &flights[0], meeting->origin), party_of(state, &flights[1], meeting->origin)},
        .manifold = meeting_points(state, meeting, flights)};
    ls_event hit = {.type = LS_EVENT_HIT,
                    .a = a->body,
                    .b = b->body,
                    .shape_a = a->number,
                    .shape_b = b->number,
                    .point = position_plus(meeting->origin, impact->point),
                    .normal = struck.manifold.normal,
                    .triangle = impact->triangle,
                    .material = impact->material};
    for (uint32_t i = 0; i < struck.manifold.point_count; ++i)
        hit.speed =
            float_max(hit.speed, vec3_dot(closing_velocity(struck.pair, struck.manifold.points[i]), hit.normal));
    hit.impulse = strike(&struck, &material, read_settings(state)->tuning.restitution_threshold);
    const float depth = float_max(-impact->separation, 0.0f);
    for (int side = 0; side < 2; ++side) {
        hold_to_caps(state, &flights[side]);
        if (body_link(state, flights[1 - side].body)->type == LS_BODY_STATIC)
            back_out(&struck.pair[side], vec3_scale(impact->normal, side ? depth : -depth));
    }
    return hit;
}
