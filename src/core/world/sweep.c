#include "core/world/sweep.h"

#include "core/world/module.h"
#include "core/world/sweep_response.h"
#include "core/world/sweep_search.h"

void ls_sweeper_free(ls_sweeper *sweeper, const ls_allocator *allocator)
{
    LS_FREE(allocator, sweeper->paces);
    LS_FREE(allocator, sweeper->flight_of);
    LS_FREE(allocator, sweeper->flights);
    LS_FREE(allocator, sweeper->meetings);
    LS_FREE(allocator, sweeper->hits);
    ls_forest_free(&sweeper->forest, allocator);
}

bool ls_sweeper_reserve_by_body(ls_sweeper *sweeper, const ls_allocator *allocator, uint32_t bodies)
{
    if (!LS_RESERVE_EXACTLY(allocator, sweeper->flight_of, bodies)) return false;
    while (sweeper->flight_of.count < bodies) sweeper->flight_of.items[sweeper->flight_of.count++] = LS_NONE;
    return LS_RESERVE_EXACTLY(allocator, sweeper->paces, bodies);
}

bool ls_sweeper_reserve(ls_sweeper *sweeper, const ls_allocator *allocator, uint32_t bodies)
{
    return ls_sweeper_reserve_by_body(sweeper, allocator, bodies) && LS_RESERVE(allocator, sweeper->flights, bodies) &&
           LS_RESERVE(allocator, sweeper->meetings, bodies) && LS_RESERVE(allocator, sweeper->hits, bodies) &&
           ls_forest_reserve(&sweeper->forest, allocator, sweeper->flights.capacity);
}

static bool is_sooner(const ls_meeting *a, const ls_meeting *b)
{
    for (int i = 0; i < 3; ++i)
        if (a->order.key[i] != b->order.key[i]) return a->order.key[i] < b->order.key[i];
    return a->order.value < b->order.value;
}

static void schedule(void *context, const ls_meeting *meeting)
{
    ls_world *world = context;
    ls_sweeper *sweeper = &world->sweeper;
    if (!LS_PUSH(ls_world_allocator(world), sweeper->meetings, *meeting)) {
        sweeper->failed = true;
        return;
    }
    ls_meeting *heap = sweeper->meetings.items;
    uint32_t at = sweeper->meetings.count - 1;
    for (; at && is_sooner(meeting, &heap[(at - 1) / 2]); at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = *meeting;
}

static ls_meeting take_soonest(ls_sweeper *sweeper)
{
    ls_meeting *heap = sweeper->meetings.items;
    const uint32_t count = --sweeper->meetings.count;
    const ls_meeting soonest = heap[0], last = heap[count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && is_sooner(&heap[child + 1], &heap[child])) ++child;
        if (!is_sooner(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return soonest;
}

static void note_meeting(void *context, const ls_meeting *meeting)
{
    (void)meeting;
    ((ls_pace *)context)->meets_static = true;
}

void ls_sweep_screen(const ls_world *world, uint32_t slot)
{
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    ls_pace *pace = &world->sweeper.paces.items[slot - bodies->resting];
    *pace = ls_pace_of(world, bodies->id_at[slot]);
    if (!pace->is_fast) return;
    const ls_flight flight = ls_flight_of(world, bodies->id_at[slot]);
    ls_sweep_find_static(world, &flight, note_meeting, pace);
}

/* Adds the flight, or replaces its body's. */
static void keep_flight(ls_world *world, const ls_flight *flight)
{
    ls_sweeper *sweeper = &world->sweeper;
    const ls_allocator *allocator = ls_world_allocator(world);
    const ls_box box = ls_sweep_tree_box(world, &flight->bounds, 0.0f);
    uint32_t *index = &sweeper->flight_of.items[flight->body];
    if (*index != LS_NONE) {
        sweeper->flights.items[*index] = *flight;
        if (sweeper->has_bullets) ls_tree_move(&sweeper->forest, LS_MOVING_TREE, *index, &box);
    } else if (LS_RESERVE(allocator, sweeper->flights, sweeper->flights.count + 1) &&
               (!sweeper->has_bullets || ls_forest_reserve(&sweeper->forest, allocator, sweeper->flights.capacity))) {
        *index = sweeper->flights.count++;
        sweeper->flights.items[*index] = *flight;
        if (sweeper->has_bullets) ls_tree_insert(&sweeper->forest, LS_MOVING_TREE, *index, &box);
    } else {
        sweeper->failed = true;
    }
}

static void launch(ls_world *world)
{
    ls_sweeper *sweeper = &world->sweeper;
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    const uint32_t count = ls_table_awake_count(bodies);
    bool bullets = false, meetings = false;
    for (uint32_t i = 0; i < count; ++i) {
        bullets |= sweeper->paces.items[i].is_bullet;
        meetings |= sweeper->paces.items[i].meets_static;
    }
    sweeper->has_bullets = bullets;
    sweeper->slow_travel = 0.0f;
    for (uint32_t i = 0; (bullets || meetings) && i < count; ++i) {
        const ls_pace pace = sweeper->paces.items[i];
        if (!(pace.meets_static || pace.is_bullet || (pace.is_fast && bullets))) {
            sweeper->slow_travel = float_max(sweeper->slow_travel, pace.travel);
            continue;
        }
        const ls_flight flight = ls_flight_of(world, bodies->id_at[bodies->resting + i]);
        keep_flight(world, &flight);
        if (pace.meets_static) ls_sweep_find_static(world, &flight, schedule, world);
    }
    for (uint32_t i = 0; bullets && i < sweeper->flights.count; ++i)
        if (sweeper->flights.items[i].is_bullet)
            ls_sweep_find_moving(world, &sweeper->flights.items[i], schedule, world);
}

/* Whether the pair's contact will report a hit of its own. */
static bool solver_reports_hit(const ls_world *world, uint32_t body, const uint32_t shapes[2])
{
    const ls_state *state = &world->state;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, edge / 2);
        if (link->shapes[link->base_is_b] != shapes[0] || link->shapes[1 - link->base_is_b] != shapes[1] ||
            !(read_contact(state, edge / 2)->step_impulse > 0.0f))
            continue;
        for (uint32_t i = 0; i < world->reporter.watched.count; ++i) {
            const ls_watched *watched = &world->reporter.watched.items[i];
            if (watched->contact == edge / 2 && watched->speed > read_settings(state)->tuning.hit_threshold)
                return true;
        }
    }
    return false;
}

/* A pair has one hit in a step: the first, with the impulses of those that follow. */
static void note_hit(ls_world *world, const uint32_t shapes[2], ls_flight *owner, ls_event event)
{
    const ls_state *state = &world->state;
    ls_sweeper *sweeper = &world->sweeper;
    if (!((read_shape(state, shapes[0])->flags | read_shape(state, shapes[1])->flags) & LS_SHAPE_HIT_EVENTS)) return;
    for (uint32_t at = owner->last_hit; at != LS_NONE; at = sweeper->hits.items[at].previous) {
        ls_swept_hit *earlier = &sweeper->hits.items[at];
        if (earlier->shapes[0] != shapes[0] || earlier->shapes[1] != shapes[1]) continue;
        earlier->event.impulse += event.impulse;
        return;
    }
    if (!(event.speed > read_settings(state)->tuning.hit_threshold && event.impulse > 0.0f) ||
        solver_reports_hit(world, owner->body, shapes))
        return;
    const ls_swept_hit hit = {event, {shapes[0], shapes[1]}, owner->last_hit};
    if (LS_PUSH(ls_world_allocator(world), sweeper->hits, hit))
        owner->last_hit = sweeper->hits.count - 1;
    else
        sweeper->failed = true;
}

static void note_first_impact(ls_flight *flight)
{
    flight->first_impact = flight->since;
    flight->first_displacement = flight->displacement;
    flight->first_turn = flight->turn;
}

static void settle(ls_world *world, const ls_meeting *meeting)
{
    const ls_state *state = &world->state;
    ls_flight flights[2];
    bool turned[2];
    for (int side = 0; side < 2; ++side) {
        flights[side] = ls_flight_of_shape(world, meeting->shapes[side]);
        if (flights[side].impacts != meeting->impacts[side]) return;
        ls_flight_advance(&flights[side], meeting->time);
        turned[side] = body_link(state, flights[side].body)->type == LS_BODY_DYNAMIC;
    }
    LS_EACH_OBSERVER (observer, world)
        if (observer->impact) observer->impact(observer, flights);
    if (meeting->impact.kind == LS_IMPACT_HIT) {
        note_hit(world, meeting->shapes, &flights[!turned[0]], ls_sweep_respond(state, meeting, flights));
        ls_watch_impact(&world->reporter, state, meeting->shapes);
    }
    for (int side = 0; side < 2; ++side) {
        if (!turned[side]) continue;
        if (!flights[side].impacts++) note_first_impact(&flights[side]);
        ls_flight_resume(state, &flights[side]);
        keep_flight(world, &flights[side]);
    }
    for (int side = 0; side < 2; ++side) {
        if (!turned[side]) continue;
        ls_sweep_find_static(world, &flights[side], schedule, world);
        if (world->sweeper.has_bullets) ls_sweep_find_moving(world, &flights[side], schedule, world);
    }
}

void ls_place_at_center(ls_world *world, uint32_t id, ls_position center, ls_quat rotation)
{
    ls_body_record *body = write_body(&world->state, id);
    body->rotation = quat_stored(rotation);
    body->position = position_within_world(position_plus(center, vec3_neg(quat_rotate(body->rotation, body->center))));
    ls_broad_phase_move_body(&world->broad_phase, &world->state, id);
}

static void land(ls_world *world, ls_flight *flight)
{
    const ls_waker waker = world_waker(world);
    ls_wake(&waker, flight->body);
    ls_body_record *body = write_body(&world->state, flight->body);
    ls_start *start = &world->starts.items[flight->body];
    if (start->key != body->key || start->moment != world->poses.stepped_at)
        *start = (ls_start){body->key, world->poses.stepped_at, body->position, body->rotation};
    const float rate = (float)read_settings(&world->state)->tuning.rate;
    ls_flight_advance(flight, 1.0f);
    body->acceleration =
        vec3_stored(vec3_add_scaled(body->acceleration, vec3_sub(flight->velocity, body->velocity), rate));
    body->angular_acceleration = vec3_stored(
        vec3_add_scaled(body->angular_acceleration, vec3_sub(flight->angular_velocity, body->angular_velocity), rate));
    body->velocity = flight->velocity;
    body->angular_velocity = flight->angular_velocity;
    body->rest_time = 0.0f;
    body->simulated = 1;
    ls_place_at_center(world, flight->body, flight->center, flight->rotation);
}

static void forget_flights(ls_sweeper *sweeper)
{
    for (uint32_t i = 0; i < sweeper->flights.count; ++i)
        sweeper->flight_of.items[sweeper->flights.items[i].body] = LS_NONE;
    sweeper->flights.count = 0;
}

bool ls_sweep(ls_world *world)
{
    ls_sweeper *sweeper = &world->sweeper;

    sweeper->meetings.count = sweeper->hits.count = 0;
    sweeper->failed = false;

    launch(world);
    while (sweeper->meetings.count && !sweeper->failed) {
        const ls_meeting meeting = take_soonest(sweeper);
        settle(world, &meeting);
    }
    for (uint32_t i = 0; i < sweeper->flights.count; ++i) {
        ls_flight *flight = &sweeper->flights.items[i];
        if (flight->impacts) land(world, flight);
        if (sweeper->has_bullets) ls_tree_remove(&sweeper->forest, LS_MOVING_TREE, i);
    }
    for (uint32_t i = 0; i < sweeper->hits.count; ++i)
        ls_reporter_add(&world->reporter, &world->state, sweeper->hits.items[i].event);
    const bool moved = !sweeper->failed && ls_modules_run(world, LS_AFTER_MOVING);
    forget_flights(sweeper);
    return moved;
}
