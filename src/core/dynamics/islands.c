#include "core/dynamics/islands.h"

#include "core/dynamics/sleep.h"

/* In bodies plus constraints. A group's working set should fit a level-2 cache; below the least, lanes go unfilled. */
enum { MOST_GROUP_WEIGHT = 1400, LEAST_GROUP_WEIGHT = 256, LEAST_SHARED_WEIGHT = 2048, GROUPS_FOR_EACH_THREAD = 2 };

/* A disabled body, whose joints hold nothing. */
#define ABSENT (LS_CARRIER - 1U)

void ls_islands_free(ls_islands *islands, const ls_allocator *allocator)
{
    LS_FREE(allocator, islands->islands);
    LS_FREE(allocator, islands->order);
    LS_FREE(allocator, islands->groups);
    LS_FREE(allocator, islands->bodies);
    LS_FREE(allocator, islands->actives);
    LS_FREE(allocator, islands->unsorted);
    LS_FREE(allocator, islands->island_of);
    LS_FREE(allocator, islands->member_of);
}

bool ls_islands_reserve(ls_islands *islands, const ls_allocator *allocator, uint32_t bodies, uint32_t constraints)
{
    /* Any two groups in a row, of one effort, weigh more than the least. */
    const uint32_t groups =
        2 * ((bodies + constraints) / LEAST_GROUP_WEIGHT + u32_min(bodies, LS_MAX_SOLVER_COUNT * LS_MAX_SOLVER_COUNT)) +
        LS_FIRST_PRIVATE_GROUP;
    return LS_RESERVE(allocator, islands->islands, bodies) &&
           LS_RESERVE(allocator, islands->order, 2 * (uint64_t)bodies) &&
           LS_RESERVE(allocator, islands->groups, groups) && LS_RESERVE(allocator, islands->bodies, bodies) &&
           LS_RESERVE(allocator, islands->actives, constraints) &&
           LS_RESERVE(allocator, islands->unsorted, constraints) && LS_RESERVE(allocator, islands->island_of, bodies) &&
           LS_RESERVE(allocator, islands->member_of, bodies);
}

static inline uint32_t root_of(uint32_t *parents, uint32_t body)
{
    while (parents[body] != body) body = parents[body] = parents[parents[body]];
    return body;
}

/* Until the members are placed, an active's `members` count from the first awake body. */
static inline uint32_t member_for(const ls_state *state, uint32_t body, uint32_t slot)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    if (slot < bodies->resting) return body_link(state, body)->type == LS_BODY_ABSENT ? ABSENT : LS_STILL;
    if (body_link(state, body)->type == LS_BODY_DYNAMIC) return slot - bodies->resting;
    return body_has_velocity(read_body(state, body)) ? LS_CARRIER : LS_STILL;
}

/* Lists the active constraints, and joins their bodies in `parents`, where a parent is never after its child. */
static void collect(ls_islands *islands, const ls_state *state, ls_constraint_kind kind, uint32_t *parents)
{
    const ls_table *table = &state->tables[constraint_section(kind)];
    const uint32_t *slot_of = state->tables[LS_SECTION_BODIES].slot_of;
    uint32_t count = islands->unsorted.count;
    for (uint32_t slot = table->resting; slot < table->count; ++slot) {
        const ls_constraint_link *link = constraint_link(state, kind, table->id_at[slot]);
        if (link->colour == LS_NO_COLOUR) continue;
        const uint32_t slot_a = slot_of[link->bodies[0]], slot_b = slot_of[link->bodies[1]];
        const uint32_t a = member_for(state, link->bodies[0], slot_a), b = member_for(state, link->bodies[1], slot_b);
        if (u32_min(a, b) >= ABSENT || a == ABSENT || b == ABSENT) continue;
        const bool framed = kind == LS_JOINTS && ((const ls_joint_record *)table->records)[slot].framed;
        islands->unsorted.items[count++] =
            (ls_active){slot, {a, b}, {slot_a, slot_b}, link->colour, link->point_count, framed};
        if (u32_max(a, b) >= LS_CARRIER) continue;
        const uint32_t root_a = root_of(parents, a), root_b = root_of(parents, b);
        parents[u32_max(root_a, root_b)] = u32_min(root_a, root_b);
    }
    islands->unsorted.count = count;
}

static inline ls_island *island_of_active(const ls_islands *islands, const ls_active *active)
{
    return &islands->islands.items[islands->island_of.items[u32_min(active->members[0], active->members[1])]];
}

/* Turns `island_of` from parents into island numbers. */
static void measure_islands(ls_islands *islands, const ls_state *state, ls_effort least)
{
    const ls_table *table = &state->tables[LS_SECTION_BODIES];
    const ls_body_record *bodies = ls_table_slot(table, table->resting);
    const uint32_t body_count = ls_table_awake_count(table);
    uint32_t *island_of = islands->island_of.items;
    for (uint32_t i = 0; i < body_count; ++i) {
        const ls_body_link *link = body_link(state, table->id_at[table->resting + i]);
        if (island_of[i] == i) {
            islands->islands.items[islands->islands.count] =
                (ls_island){.lowest_key = UINT64_MAX,
                            .effort = least,
                            .group = link->type == LS_BODY_KINEMATIC ? LS_KINEMATIC_GROUP : LS_SHARED_GROUP};
            island_of[i] = islands->islands.count++;
        } else {
            island_of[i] = island_of[island_of[i]];
        }
        ls_island *island = &islands->islands.items[island_of[i]];
        ++island->body_count;
        if (island->group != LS_KINEMATIC_GROUP)
            island->effort = (ls_effort){(uint8_t)u32_max(island->effort.substeps, link->substeps),
                                         (uint8_t)u32_max(island->effort.iterations, link->iterations)};
        if (bodies[i].key < island->lowest_key) island->lowest_key = bodies[i].key;
    }
    for (uint32_t i = 0; i < islands->unsorted.count; ++i) {
        const ls_active *active = &islands->unsorted.items[i];
        ls_island *island = island_of_active(islands, active);
        ++island->active_count;
        island->framed_count += active->framed;
        if (active->colour == LS_COLOUR_OVERFLOW) ++island->overflow_count;
        if (u32_max(active->members[0], active->members[1]) == LS_CARRIER) ++island->carried_count;
    }
}

static uint32_t rank_of(ls_effort effort)
{
    return (uint32_t)effort.substeps << 8 | effort.iterations;
}

static void order_islands(ls_islands *islands)
{
    const uint32_t count = islands->islands.count;
    for (uint32_t i = 0; i < count; ++i)
        islands->order.items[i] =
            (ls_sort_item){{rank_of(islands->islands.items[i].effort), islands->islands.items[i].lowest_key}, i};
    ls_sort(islands->order.items, islands->order.items + count, count);
}

static uint32_t fair_share(uint32_t total_weight, uint32_t thread_count)
{
    return total_weight / (thread_count > 1 ? thread_count * GROUPS_FOR_EACH_THREAD : 1);
}

uint32_t ls_most_private_weight(uint32_t total_weight, uint32_t thread_count)
{
    return u32_max(fair_share(total_weight, thread_count), LEAST_SHARED_WEIGHT);
}

/* Leaves each island's `first_body` counted from its group's. */
static void form_groups(ls_islands *islands, uint32_t total_weight, uint32_t thread_count)
{
    const uint32_t share = fair_share(total_weight, thread_count),
                   most = ls_most_private_weight(total_weight, thread_count);
    const uint32_t limit = u32_min(u32_max(share, LEAST_GROUP_WEIGHT), MOST_GROUP_WEIGHT);
    ls_group *groups = islands->groups.items;
    uint32_t last = LS_KINEMATIC_GROUP, room = 0;
    groups[LS_SHARED_GROUP] = groups[LS_KINEMATIC_GROUP] = (ls_group){0};
    for (uint32_t i = 0; i < islands->islands.count; ++i) {
        ls_island *island = &islands->islands.items[islands->order.items[i].value];
        const uint32_t weight = island->body_count + island->active_count;
        const ls_group *shared = &groups[LS_SHARED_GROUP];
        const bool shares =
            weight > most && (!shared->body_count || rank_of(shared->effort) == rank_of(island->effort));
        if (island->group != LS_KINEMATIC_GROUP && !shares) {
            if (weight > room || rank_of(groups[last].effort) != rank_of(island->effort)) {
                groups[++last] = (ls_group){0};
                room = limit;
            }
            room -= u32_min(weight, room);
            island->group = last;
        }
        ls_group *group = &groups[island->group];
        group->effort = island->effort;
        island->first_body = group->body_count;
        group->body_count += island->body_count;
        group->active_count += island->active_count;
        group->overflow_count += island->overflow_count;
        group->framed_count += island->framed_count;
        group->carried_count += island->carried_count;
    }
    for (uint32_t i = 1; i <= last; ++i) {
        groups[i].first_body = groups[i - 1].first_body + groups[i - 1].body_count;
        groups[i].first_active = groups[i - 1].first_active + groups[i - 1].active_count;
    }
    islands->groups.count = last + 1;
}

static void place_members(ls_islands *islands, const uint32_t *ids, uint32_t body_count)
{
    ls_group *groups = islands->groups.items;
    for (uint32_t i = 0; i < body_count; ++i) {
        ls_island *island = &islands->islands.items[islands->island_of.items[i]];
        islands->member_of.items[i] = island->first_body;
        islands->bodies.items[groups[island->group].first_body + island->first_body++] = ids[i];
    }
    for (ls_island *island = islands->islands.items; island < islands->islands.items + islands->islands.count; ++island)
        island->first_body += groups[island->group].first_body - island->body_count;

    for (uint32_t i = 0; i < islands->unsorted.count; ++i) {
        ls_active active = islands->unsorted.items[i];
        ls_group *group = &groups[island_of_active(islands, &active)->group];
        for (int side = 0; side < 2; ++side)
            if (active.members[side] < LS_CARRIER)
                active.members[side] = islands->member_of.items[active.members[side]];
        islands->actives.items[group->first_active++] = active;
    }
    for (uint32_t i = 0; i < islands->groups.count; ++i) groups[i].first_active -= groups[i].active_count;
}

bool ls_islands_build(ls_islands *islands, const ls_state *state, uint32_t thread_count)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    const uint32_t body_count = ls_table_awake_count(bodies);
    const uint32_t constraints = ls_table_awake_count(&state->tables[LS_SECTION_JOINTS]) +
                                 ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS]);
    islands->islands.count = islands->groups.count = islands->unsorted.count = islands->contact_count = 0;
    if (!body_count) return true;
    if (!ls_islands_reserve(islands, state_allocator(state), body_count, constraints)) return false;

    for (uint32_t i = 0; i < body_count; ++i) islands->island_of.items[i] = i;
    collect(islands, state, LS_CONTACTS, islands->island_of.items);
    islands->contact_count = islands->unsorted.count;
    collect(islands, state, LS_JOINTS, islands->island_of.items);
    const ls_tuning *tuning = &read_settings(state)->tuning;
    measure_islands(islands, state, (ls_effort){(uint8_t)tuning->substeps, (uint8_t)tuning->iterations});
    order_islands(islands);
    form_groups(islands, body_count + islands->unsorted.count, thread_count);
    place_members(islands, bodies->id_at + bodies->resting, body_count);
    return true;
}

static bool is_ready_to_sleep(const ls_body_record *body, const ls_tuning *tuning)
{
    if (body->type == LS_BODY_KINEMATIC) return !body_has_velocity(body);
    return body->wake_counter == 0.0f && body->rest_time > 0.0f && body->rest_time >= tuning->sleep_time;
}

void ls_islands_sleep(const ls_islands *islands, ls_state *state)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    for (uint32_t i = 0; tuning->sleep && i < islands->islands.count; ++i) {
        const ls_island *island = &islands->islands.items[islands->order.items[i].value];
        const uint32_t *bodies = islands->bodies.items + island->first_body;
        uint32_t ready = 0;
        while (ready < island->body_count && is_ready_to_sleep(read_body(state, bodies[ready]), tuning)) ++ready;
        if (ready < island->body_count || island->carried_count) continue;
        /* However weak the gravity, what falls freely is not at rest. */
        const ls_body_record *first = read_body(state, bodies[0]);
        if (!island->active_count && first->type == LS_BODY_DYNAMIC &&
            vec3_dot(first->acceleration, tuning->gravity) * first->options.gravity_scale > 0.0f)
            continue;
        for (uint32_t k = 0; k < island->body_count; ++k) ls_put_to_sleep(state, bodies[k]);
    }
}
