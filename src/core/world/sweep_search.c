#include "core/world/sweep_search.h"

#include "core/base/float_math.h"
#include "core/collision/bounds.h"
#include "core/collision/filter.h"

/* The slop is the less of these shares, of the thinner moving shape and of the contact margin. */
#define SLOP_OF_THICKNESS 0.1f
#define SLOP_OF_MARGIN 0.125f

typedef struct flight_search {
    const ls_world *world;
    const ls_flight *flight;
    ls_meeting_visitor *visit;
    void *context;
} flight_search;

ls_box ls_sweep_tree_box(const ls_world *world, const ls_bounds *bounds, float more)
{
    const ls_vec3 lower = position_difference(bounds->lower, world->broad_phase.origin),
                  upper = position_difference(bounds->upper, world->broad_phase.origin);
    const ls_vec3 room = vec3_add_scaled(vec3_all(1.001f * more + 1e-6f), vec3_max(upper, vec3_neg(lower)), 1e-6f);
    return (ls_box){vec3_sub(lower, room), vec3_add(upper, room)};
}

static float pair_thickness(const ls_state *state, const uint32_t shapes[2])
{
    float least = FLT_MAX;
    for (int side = 0; side < 2; ++side)
        if (shape_link(state, shapes[side])->flags & LS_SHAPE_IS_DYNAMIC)
            least = float_min(least, ls_sweep_thickness(state, shapes[side]));
    return least;
}

float ls_sweep_slop(const ls_state *state, const uint32_t shapes[2])
{
    return float_min(SLOP_OF_THICKNESS * pair_thickness(state, shapes),
                     SLOP_OF_MARGIN * contact_margin(&read_settings(state)->tuning));
}

/* Two moving bodies that keep pace are left to their contacts. */
static bool keep_pace(const ls_flight *a, const ls_flight *b, float thickness)
{
    const float travel = vec3_length(vec3_sub(a->displacement, b->displacement)) + vec3_length(a->turn) * a->reach +
                         vec3_length(b->turn) * b->reach;
    return travel <= LS_SAFE_SHARE * thickness;
}

/* The shapes are in a pair's order. */
static void sweep_pair(const flight_search *search, const uint32_t shapes[2], const ls_flight *a, const ls_flight *b)
{
    const ls_state *state = &search->world->state;
    const ls_shape_link *link_a = shape_link(state, shapes[0]), *link_b = shape_link(state, shapes[1]);
    const float thickness = pair_thickness(state, shapes), slop = ls_sweep_slop(state, shapes);
    const bool with_static = (link_a->flags | link_b->flags) & LS_SHAPE_IS_STATIC;
    if (link_a->flags & link_b->flags & LS_SHAPE_IS_OPEN || (!with_static && keep_pace(a, b, thickness))) return;
    const float sunk =
        with_static ? float_max(a->sunk_in_static, b->sunk_in_static) : float_max(a->sunk_in_moving, b->sunk_in_moving);
    const bool about_b =
        link_b->flags & LS_SHAPE_IS_DYNAMIC && (!(link_a->flags & LS_SHAPE_IS_DYNAMIC) || b->reach < a->reach);
    const ls_position origin = about_b ? b->center : a->center;
    const float since = float_max(a->since, b->since);
    const ls_impact_query query = {.a = &link_a->geometry,
                                   .b = &link_b->geometry,
                                   .path_a = ls_flight_path(state, a, shapes[0], since, origin),
                                   .path_b = ls_flight_path(state, b, shapes[1], since, origin),
                                   .target = -slop - float_min(sunk, LS_SAFE_SHARE * thickness),
                                   .tolerance = 0.25f * slop,
                                   .max_fraction = 1.0f,
                                   .sink = slop};
    const ls_impact impact = ls_time_of_impact(&query);
    /* What starts buried to its centre has no side to be kept on. */
    if (impact.kind == LS_IMPACT_NONE || impact.kind == LS_IMPACT_AT_START) return;
    const float time = float_stored(float_min(since + impact.fraction * (1.0f - since), 1.0f));
    const ls_shape_record *first = read_shape(state, shapes[0]), *second = read_shape(state, shapes[1]);
    const ls_meeting meeting = {
        {{float_to_bits(time), first->body, second->body}, (uint64_t)first->number << 32 | second->number},
        {shapes[0], shapes[1]},
        {a->impacts, b->impacts},
        time,
        origin,
        impact};
    search->visit(search->context, &meeting);
}

/* Every candidate pair passes through here. */
static void try_shape(const flight_search *search, uint32_t shape, const ls_flight *other)
{
    const ls_state *state = &search->world->state;
    LS_EACH_SHAPE (own, state, search->flight->body) {
        const uint32_t kind = ls_pair_kind(state, own, shape);
        if (kind == LS_NONE || kind & LS_CONTACT_PASSIVE ||
            ls_pair_is_disabled(&search->world->edits.disabled, state, own, shape))
            continue;
        if (shape_comes_first(read_shape(state, own), read_shape(state, shape)))
            sweep_pair(search, (uint32_t[]){own, shape}, search->flight, other);
        else
            sweep_pair(search, (uint32_t[]){shape, own}, other, search->flight);
    }
}

static void try_static(void *context, uint32_t shape)
{
    const flight_search *search = context;
    const ls_shape_link *link = shape_link(&search->world->state, shape);
    const ls_bounds *bounds = &search->flight->bounds;
    if (!(link->flags & LS_SHAPE_IS_PLANE ? bounds_reach_plane(bounds, link) : bounds_overlap(bounds, &link->bounds)))
        return;
    const ls_flight fixed = ls_flight_of(search->world, link->body);
    try_shape(search, shape, &fixed);
}

void ls_sweep_find_static(const ls_world *world, const ls_flight *flight, ls_meeting_visitor *visit, void *context)
{
    if (!flight->is_swept || flight_is_halted(flight)) return;
    flight_search search = {world, flight, visit, context};
    const ls_u32_array *planes = &world->broad_phase.planes;
    for (uint32_t i = 0; i < planes->count; ++i)
        if (shape_link(&world->state, planes->items[i])->flags & LS_SHAPE_IS_STATIC)
            try_static(&search, planes->items[i]);
    const ls_box box = ls_sweep_tree_box(world, &flight->bounds, 0.0f);
    ls_tree_query(&world->broad_phase.forest, LS_STATIC_TREE, &box, try_static, &search);
}

static bool is_flying_bullet(const ls_flight *flight)
{
    return flight->is_bullet && !flight_is_halted(flight);
}

static void try_flight(void *context, uint32_t index)
{
    const flight_search *search = context;
    const ls_state *state = &search->world->state;
    const ls_flight *other = &search->world->sweeper.flights.items[index];
    if (other->body == search->flight->body || !(is_flying_bullet(search->flight) || is_flying_bullet(other)) ||
        !bounds_overlap(&search->flight->bounds, &other->bounds))
        return;
    LS_EACH_SHAPE (shape, state, other->body)
        if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_PLANE)) try_shape(search, shape, other);
}

/* A body with no flight is asleep or slow, so it is still near its bounds. */
static void try_slow(void *context, uint32_t shape)
{
    const flight_search *search = context;
    const ls_world *world = search->world;
    const ls_shape_link *link = shape_link(&world->state, shape);
    if (world->sweeper.flight_of.items[link->body] != LS_NONE) return;
    const ls_table *bodies = &world->state.tables[LS_SECTION_BODIES];
    const uint32_t slot = bodies->slot_of[link->body];
    const float travel = slot < bodies->resting ? 0.0f : world->sweeper.paces.items[slot - bodies->resting].travel;
    const ls_bounds swept = bounds_grown(link->bounds, vec3_all(-travel), vec3_all(travel));
    if (!bounds_overlap(&search->flight->bounds, &swept)) return;
    const ls_flight other = ls_flight_of(world, link->body);
    try_shape(search, shape, &other);
}

void ls_sweep_find_moving(const ls_world *world, const ls_flight *flight, ls_meeting_visitor *visit, void *context)
{
    flight_search search = {world, flight, visit, context};
    const ls_box box = ls_sweep_tree_box(world, &flight->bounds, world->sweeper.slow_travel);
    ls_tree_query(&world->sweeper.forest, LS_MOVING_TREE, &box, try_flight, &search);
    if (!is_flying_bullet(flight)) return;
    ls_tree_query(&world->broad_phase.forest, LS_MOVING_TREE, &box, try_slow, &search);
    for (uint32_t i = 0; i < world->broad_phase.planes.count; ++i) {
        const uint32_t plane = world->broad_phase.planes.items[i];
        if (shape_link(&world->state, plane)->flags & LS_SHAPE_IS_STATIC) continue;
        const ls_flight other = ls_flight_of_shape(world, plane);
        try_shape(&search, plane, &other);
    }
}
