#include "core/world/sweep_flight.h"

#include "core/base/float_math.h"

#define FULL_TURN 6.2831853f

float ls_sweep_thickness(const ls_state *state, uint32_t shape)
{
    return sweep_thickness(shape_link(state, shape), &read_settings(state)->tuning);
}

static float step_seconds(const ls_state *state)
{
    return 1.0f / (float)read_settings(state)->tuning.rate;
}

static bool touches_static(const ls_state *state, uint32_t body)
{
    if (!body_link(state, body)->static_contact_count) return false;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body)
        if (constraint_link(state, LS_CONTACTS, edge / 2)->point_count &&
            body_link(state, body_across(state, LS_CONTACTS, edge))->type == LS_BODY_STATIC)
            return true;
    return false;
}

ls_pace ls_pace_of(const ls_world *world, uint32_t id)
{
    const ls_state *state = &world->state;
    const ls_body_record *body = read_body(state, id);
    const ls_start *start = &world->starts.items[id];
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_stride stride = stride_of(body, start->position, start->rotation, tuning);
    ls_pace pace = {.is_bullet = body->options.flags & LS_BODY_BULLET && is_swept(body)};
    LS_EACH_SHAPE (shape, state, id) {
        const ls_shape_link *link = shape_link(state, shape);
        if (link->flags & (LS_SHAPE_IS_INERT | LS_SHAPE_IS_PLANE)) continue;
        const float travel = travel_of(link, stride);
        pace.travel = float_max(pace.travel, travel);
        pace.is_fast |= outruns_contacts(link, travel, tuning);
    }
    if (!pace.is_fast && slides_far(stride, tuning)) pace.is_fast = touches_static(state, id);
    return pace;
}

/* The rotation vector from one to the other, with as many whole turns as brings it nearest to `expected`. */
static ls_vec3 turn_between(ls_quat from, ls_quat to, ls_vec3 expected)
{
    const ls_quat turn = quat_mul(to, quat_conjugate(from));
    const float sine = vec3_length(quat_vector(turn));
    if (sine < 1e-3f && vec3_length(expected) > 0.5f * FULL_TURN) return expected;
    if (sine < 1e-7f) return vec3_all(0.0f);
    const ls_vec3 axis = vec3_scale(quat_vector(turn), (turn.w < 0.0f ? -1.0f : 1.0f) / sine);
    const float angle = 2.0f * float_atan2(sine, float_abs(turn.w));
    const float more = float_clamp((vec3_dot(expected, axis) - angle) / FULL_TURN, -1e3f, 1e3f);
    return vec3_scale(axis, angle + FULL_TURN * (float)(int32_t)(more + (more < 0.0f ? -0.5f : 0.5f)));
}

static void bound(ls_flight *flight)
{
    const ls_vec3 way = vec3_scale(flight->displacement, 1.0f - flight->since), zero = vec3_all(0.0f);
    const ls_vec3 reach = vec3_all(flight->reach);
    flight->bounds = bounds_grown((ls_bounds){flight->center, flight->center}, vec3_sub(vec3_min(way, zero), reach),
                                  vec3_add(vec3_max(way, zero), reach));
}

static float reach_of(const ls_state *state, uint32_t id)
{
    const ls_body_record *body = read_body(state, id);
    if (body->type == LS_BODY_DYNAMIC) return body->reach;
    float reach = 0.0f;
    LS_EACH_SHAPE (shape, state, id)
        if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_PLANE))
            reach = float_max(reach, shape_link(state, shape)->reach);
    return reach + vec3_length(body->center);
}

/* A manifold may be as old as its slack. */
static void note_depths(const ls_state *state, ls_flight *flight)
{
    if (!flight->is_bullet && !body_link(state, flight->body)->static_contact_count) return;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, flight->body) {
        if (!constraint_link(state, LS_CONTACTS, edge / 2)->point_count) continue;
        const bool on_static = body_link(state, body_across(state, LS_CONTACTS, edge))->type == LS_BODY_STATIC;
        if (!on_static && !flight->is_bullet) continue;
        const ls_contact_record *contact = read_contact(state, edge / 2);
        float *depth = on_static ? &flight->sunk_in_static : &flight->sunk_in_moving;
        for (uint32_t i = 0; i < contact->point_count; ++i)
            *depth = float_max(*depth, contact->slack - contact->separation[i]);
    }
}

ls_flight ls_flight_of(const ls_world *world, uint32_t id)
{
    const ls_state *state = &world->state;
    const ls_body_record *body = read_body(state, id);
    const ls_body_link *link = body_link(state, id);
    ls_flight flight = {.body = id,
                        .last_hit = LS_NONE,
                        .is_swept = is_swept(body),
                        .center = position_plus(body->position, quat_rotate(body->rotation, body->center)),
                        .rotation = body->rotation};
    if (link->type == LS_BODY_STATIC) return flight;
    if (link->awake) {
        const ls_start *start = &world->starts.items[id];
        const ls_position end = flight.center;
        flight.is_bullet = flight.is_swept && body->options.flags & LS_BODY_BULLET;
        flight.center = position_plus(start->position, quat_rotate(start->rotation, body->center));
        flight.rotation = start->rotation;
        flight.displacement = position_difference(end, flight.center);
        flight.turn =
            turn_between(start->rotation, body->rotation, vec3_scale(body->angular_velocity, step_seconds(state)));
        flight.velocity = body->velocity;
        flight.angular_velocity = body->angular_velocity;
    }
    flight.reach = reach_of(state, id);
    if (flight.is_swept) note_depths(state, &flight);
    bound(&flight);
    return flight;
}

ls_flight ls_flight_of_shape(const ls_world *world, uint32_t shape)
{
    const uint32_t body = shape_link(&world->state, shape)->body, at = world->sweeper.flight_of.items[body];
    return at == LS_NONE ? ls_flight_of(world, body) : world->sweeper.flights.items[at];
}

static ls_quat rotation_at(const ls_flight *flight, float time)
{
    const ls_vec3 zero = vec3_all(0.0f);
    const ls_path path = {pose_of(zero, flight->rotation), pose_of(zero, quat_identity()), zero, flight->turn};
    return time > flight->since ? quat_normalize(ls_path_pose(&path, time - flight->since).rotation) : flight->rotation;
}

ls_path ls_flight_path(const ls_state *state, const ls_flight *flight, uint32_t shape, float time, ls_position origin)
{
    const ls_shape_record *record = read_shape(state, shape);
    const ls_vec3 center =
        vec3_add_scaled(position_difference(flight->center, origin), flight->displacement, time - flight->since);
    return (ls_path){pose_of(center, rotation_at(flight, time)),
                     pose_of(vec3_sub(record->position, read_body(state, flight->body)->center), record->rotation),
                     vec3_scale(flight->displacement, 1.0f - time), vec3_scale(flight->turn, 1.0f - time)};
}

void ls_flight_advance(ls_flight *flight, float time)
{
    flight->center =
        position_within_world(position_plus(flight->center, vec3_scale(flight->displacement, time - flight->since)));
    flight->rotation = rotation_at(flight, time);
    flight->since = time;
}

void ls_flight_resume(const ls_state *state, ls_flight *flight)
{
    const float seconds = flight_is_halted(flight) ? 0.0f : step_seconds(state);
    flight->displacement = vec3_scale(flight->velocity, seconds);
    flight->turn = vec3_scale(flight->angular_velocity, seconds);
    bound(flight);
}
