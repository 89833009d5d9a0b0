#include "core/dynamics/islands.h"

#include "core/base/sort.h"
#include "core/dynamics/sleep.h"

/* In bodies plus constraints. A group's working set should fit a level-2 cache; below the least, lanes go unfilled. */
enum { MOST_GROUP_WEIGHT = 1400, LEAST_GROUP_WEIGHT = 256, LEAST_SHARED_WEIGHT = 2048, GROUPS_FOR_EACH_THREAD = 2 };
/* A portion's nodes should fit that cache too. */
enum { MOST_PORTION_WEIGHT = 16384, LEAST_PORTION_WEIGHT = 512 };

/* A body's weight is told from its colours, without looking at its constraints. Each has two ends, so it is in halves.
 */
static inline uint32_t halves_of(const ls_seat *seat)
{
    return 2U + seat->colour_count;
}

void ls_islands_free(ls_islands *islands, const ls_allocator *allocator)
{
    ls_actives_free(&islands->actives, allocator);
    LS_FREE(allocator, islands->islands);
    LS_FREE(allocator, islands->groups);
    LS_FREE(allocator, islands->bodies);
    LS_FREE(allocator, islands->island_of);
    LS_FREE(allocator, islands->sleepy);
}

static bool reserve_by_body(ls_islands *islands, const ls_allocator *allocator, uint32_t bodies)
{
    return LS_RESERVE(allocator, islands->islands, bodies) && LS_RESERVE(allocator, islands->bodies, bodies) &&
           LS_RESERVE(allocator, islands->island_of, bodies + 1) && LS_RESERVE(allocator, islands->sleepy, bodies) &&
           LS_RESERVE(allocator, islands->groups, LS_FIRST_PRIVATE_GROUP);
}

bool ls_islands_reserve(ls_islands *islands, const ls_allocator *allocator, uint32_t thread_count, uint32_t bodies,
                        uint32_t constraints)
{
    /* Any two groups in a row, of one effort, weigh more than the least. */
    const uint32_t groups = 2 * ((bodies + constraints) / LEAST_GROUP_WEIGHT) +
                            u32_min(bodies, LS_MAX_SOLVER_COUNT * LS_MAX_SOLVER_COUNT) + LS_FIRST_PRIVATE_GROUP;
    return reserve_by_body(islands, allocator, bodies) && LS_RESERVE(allocator, islands->groups, groups) &&
           ls_actives_reserve(&islands->actives, allocator, thread_count, bodies, constraints,
                              groups + ls_most_shared_portions(bodies + constraints, thread_count));
}

static uint32_t fair_share(uint32_t total_weight, uint32_t thread_count)
{
    return total_weight / (thread_count > 1 ? thread_count * GROUPS_FOR_EACH_THREAD : 1);
}

uint32_t ls_most_private_weight(uint32_t total_weight, uint32_t thread_count)
{
    return u32_min(u32_max(fair_share(total_weight, thread_count), LEAST_SHARED_WEIGHT), MOST_PORTION_WEIGHT);
}

uint32_t ls_most_shared_portions(uint32_t total_weight, uint32_t thread_count)
{
    const uint32_t threads = u32_min(thread_count, total_weight / LEAST_PORTION_WEIGHT + 1);
    return threads * (total_weight / threads / MOST_PORTION_WEIGHT + 1);
}

/* Numbers the islands, and returns their weight in halves. */
static uint32_t measure_islands(ls_islands *islands, uint32_t body_count, ls_effort least)
{
    const ls_seat *seats = islands->actives.seats.items;
    ls_island *all = islands->islands.items;
    uint32_t *island_of = islands->island_of.items, count = 0, total = 0;
    for (uint32_t i = 1; i <= body_count; ++i) {
        const ls_seat *seat = &seats[i];
        const uint32_t parent = parent_of(seat);
        if (parent >= i) all[count] = (ls_island){.effort = least, .group = parent > i ? LS_KINEMATIC_GROUP : LS_NONE};
        ls_island *island = &all[island_of[i] = parent >= i ? count++ : island_of[parent]];
        ++island->body_count;
        if (parent > i) continue;
        island->weight += halves_of(seat);
        total += halves_of(seat);
        island->holds |= (uint8_t)atomic_load_explicit(&seat->holds, memory_order_relaxed);
        if (seat->substeps > island->effort.substeps) island->effort.substeps = seat->substeps;
        if (seat->iterations > island->effort.iterations) island->effort.iterations = seat->iterations;
    }
    islands->islands.count = count;
    return total;
}

static bool is_same_effort(ls_effort a, ls_effort b)
{
    return a.substeps == b.substeps && a.iterations == b.iterations;
}

/* The last group of that effort if it has room, or else a new one; LS_NONE when out of memory. */
static uint32_t private_group_for(ls_islands *islands, const ls_allocator *allocator, const ls_island *island,
                                  uint32_t most_halves)
{
    uint32_t last = islands->groups.count - 1;
    while (last >= LS_FIRST_PRIVATE_GROUP && !is_same_effort(islands->groups.items[last].effort, island->effort))
        --last;
    if (last >= LS_FIRST_PRIVATE_GROUP && islands->groups.items[last].weight + island->weight <= most_halves)
        return last;
    return LS_PUSH(allocator, islands->groups, (ls_group){0}) ? islands->groups.count - 1 : LS_NONE;
}

/* Leaves each island's `first_body` counted from its group's. */
static bool form_groups(ls_islands *islands, const ls_allocator *allocator, uint32_t weight, uint32_t thread_count)
{
    const uint32_t most_private = 2 * ls_most_private_weight(weight, thread_count);
    const uint32_t most_together =
        2 * u32_min(u32_max(fair_share(weight, thread_count), LEAST_GROUP_WEIGHT), MOST_GROUP_WEIGHT);
    islands->groups.items[LS_SHARED_GROUP] = islands->groups.items[LS_KINEMATIC_GROUP] = (ls_group){0};
    islands->groups.count = LS_FIRST_PRIVATE_GROUP;
    for (uint32_t i = 0; i < islands->islands.count; ++i) {
        ls_island *island = &islands->islands.items[i];
        const ls_group *shared = &islands->groups.items[LS_SHARED_GROUP];
        if (island->weight > most_private && (!shared->body_count || is_same_effort(shared->effort, island->effort)))
            island->group = LS_SHARED_GROUP;
        if (island->group == LS_NONE) island->group = private_group_for(islands, allocator, island, most_together);
        if (island->group == LS_NONE) return false;
        ls_group *group = &islands->groups.items[island->group];
        group->effort = island->effort;
        island->first_body = group->body_count;
        group->body_count += island->body_count;
        group->weight += island->weight;
    }
    for (ls_group *group = islands->groups.items + 1; group < islands->groups.items + islands->groups.count; ++group)
        group->first_body = group[-1].first_body + group[-1].body_count;
    return true;
}

/* The shared group's bodies are dealt to its portions in runs of equal weight: neighbours in the table are often
 * neighbours in space, so few nodes pass between threads. */
static void post_bodies(ls_islands *islands, uint32_t body_count, uint32_t shared_portions)
{
    const ls_actives *actives = &islands->actives;
    const ls_group *groups = islands->groups.items;
    const uint32_t run = groups[LS_SHARED_GROUP].weight / u32_max(shared_portions, 1) + 1;
    uint32_t shared_portion = islands->groups.count, dealt = 0;
    actives->posts.items[0] = (ls_post){0, LS_NONE};
    for (uint32_t i = 1; i <= body_count; ++i) {
        ls_island *island = &islands->islands.items[islands->island_of.items[i]];
        islands->bodies.items[groups[island->group].first_body + island->first_body] = actives->first_awake + i - 1;
        ls_post post = {++island->first_body, island->group};
        if (island->group == LS_KINEMATIC_GROUP) {
            post = (ls_post){parent_of(&actives->seats.items[i]) == LS_CARRIER ? LS_CARRIER : 0, LS_NONE};
        } else if (island->group == LS_SHARED_GROUP) {
            post.portion = shared_portion;
            dealt += halves_of(&actives->seats.items[i]);
            for (; dealt >= run; dealt -= run) ++shared_portion;
        }
        actives->posts.items[i] = post;
    }
    for (ls_island *island = islands->islands.items; island < islands->islands.items + islands->islands.count; ++island)
        island->first_body += groups[island->group].first_body - island->body_count;
}

bool ls_islands_build(ls_islands *islands, const ls_state *state, const ls_job_system *jobs)
{
    const ls_allocator *allocator = state_allocator(state);
    const uint32_t body_count = ls_table_awake_count(&state->tables[LS_SECTION_BODIES]);
    islands->islands.count = islands->groups.count = islands->actives.contact_count = 0;
    if (!body_count) return true;
    if (!reserve_by_body(islands, allocator, body_count) || !ls_actives_collect(&islands->actives, state, jobs))
        return false;
    const ls_tuning *tuning = &read_settings(state)->tuning;
    for (ls_solver_guest *guest = islands->guests; guest; guest = guest->next) guest->ask_for_substeps(guest, islands);
    const ls_effort least = {(uint8_t)tuning->substeps, (uint8_t)tuning->iterations};
    if (!form_groups(islands, allocator, measure_islands(islands, body_count, least) / 2, jobs->thread_count))
        return false;
    const uint32_t shared_weight = islands->groups.items[LS_SHARED_GROUP].weight / 2;
    const uint32_t shared_portions = shared_weight ? ls_most_shared_portions(shared_weight, jobs->thread_count) : 0;
    post_bodies(islands, body_count, shared_portions);
    for (ls_solver_guest *guest = islands->guests; guest; guest = guest->next)
        if (!guest->claim(guest, islands)) return false;
    return ls_actives_apportion(&islands->actives, allocator, jobs, islands->groups.count + shared_portions,
                                islands->groups.count);
}

static bool can_sleep(const ls_island *island, const ls_body_record *bodies, const uint32_t *slots,
                      const ls_tuning *tuning)
{
    if (island->holds & LS_HELD_BY_CARRIER) return false;
    for (uint32_t i = 0; i < island->body_count; ++i)
        if (!is_ready_to_sleep(&bodies[slots[i]], tuning)) return false;
    return island->body_count > 1 || island->holds || !is_falling(&bodies[slots[0]], tuning);
}

void ls_islands_sleep(ls_islands *islands, ls_state *state)
{
    const ls_tuning *tuning = &read_settings(state)->tuning;
    const ls_table *table = &state->tables[LS_SECTION_BODIES];
    const ls_body_record *bodies = (const ls_body_record *)table->records;
    uint64_t *sleepy = islands->sleepy.items;
    uint32_t count = 0;
    for (uint32_t i = 0; tuning->sleep && i < islands->islands.count; ++i) {
        const ls_island *island = &islands->islands.items[i];
        uint32_t *members = islands->bodies.items + island->first_body;
        if (!can_sleep(island, bodies, members, tuning)) continue;
        /* Slots change as bodies fall asleep, so they give way to ids. */
        uint64_t lowest = UINT64_MAX;
        for (uint32_t k = 0; k < island->body_count; ++k) {
            if (bodies[members[k]].key < lowest) lowest = bodies[members[k]].key;
            members[k] = table->id_at[members[k]];
        }
        sleepy[count++] = lowest;
    }
    ls_sort_keys(sleepy, count);
    for (uint32_t i = 0; i < count; ++i)
        sleepy[i] = islands->island_of.items[seat_of(&islands->actives, table->slot_of[find_body(state, sleepy[i])])];
    for (uint32_t i = 0; i < count; ++i) {
        const ls_island *island = &islands->islands.items[sleepy[i]];
        for (uint32_t k = 0; k < island->body_count; ++k)
            ls_put_to_sleep(state, islands->bodies.items[island->first_body + k]);
    }
}
