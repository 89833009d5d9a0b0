/* Chooses each point's leashes. The pins are put in up to four groups that lie far apart, and a point is leashed to the
 * nearest of each, by the length of the way through the cloth. */
#include "modules/cloth/step.h"
#include "modules/deformable/scratch.h"

/* The length of a leash that is never taut. */
#define UNREACHED 1e9f

typedef struct leash_set {
    uint64_t cloth;
    ls_asset_name asset;
    ls_u32_array pins; /* by tether: its point, or LS_NONE if it is not rigid */
    LS_ARRAY(ls_leash_batch) batches;
    uint32_t leash_count;
    bool is_rail;
} leash_set;

typedef struct route {
    float length;
    uint32_t tether;
    uint32_t next_waiting; /* itself for the last that waits, and LS_NONE if it does not */
} route;

typedef struct leash_store {
    LS_ARRAY(leash_set) sets;
    LS_ARRAY(route) routes;
    ls_u32_array groups; /* by tether */
} leash_store;

typedef struct search {
    const ls_vec3 *rest;
    const uint32_t *pins;
    route *routes;
    uint32_t first_waiting, last_waiting;
} search;

static float distance(const ls_vec3 *rest, uint32_t a, uint32_t b)
{
    return vec3_length(vec3_sub(rest[a], rest[b]));
}

/* Each group forms about the pin that is farthest from those chosen before. Returns how many there are. */
static uint32_t group_pins(const ls_vec3 *rest, const ls_u32_array *pins, uint32_t *groups,
                           uint32_t centers[LS_MAX_LEASHES])
{
    uint32_t count = 0;
    for (;;) {
        uint32_t farthest = LS_NONE;
        float most = 0.0f;
        for (uint32_t i = 0; i < pins->count; ++i) {
            float least = FLT_MAX;
            groups[i] = LS_NONE;
            if (pins->items[i] == LS_NONE) continue;
            for (uint32_t k = 0; k < count; ++k)
                if (distance(rest, pins->items[i], centers[k]) < least)
                    least = distance(rest, pins->items[i], centers[k]), groups[i] = k;
            if (least > most) most = least, farthest = pins->items[i];
        }
        if (count == LS_MAX_LEASHES || farthest == LS_NONE) return count;
        centers[count++] = farthest;
    }
}

static bool are_in_line(const ls_vec3 *rest, const uint32_t *points, uint32_t count)
{
    for (uint32_t i = 2; i < count; ++i) {
        const ls_vec3 line = vec3_sub(rest[points[1]], rest[points[0]]),
                      way = vec3_sub(rest[points[i]], rest[points[0]]);
        if (vec3_length(vec3_cross(line, way)) > 0.05f * vec3_dot(line, line)) return false;
    }
    return count > 2;
}

static void offer_route(search *s, uint32_t point, float length, uint32_t tether)
{
    route *to = &s->routes[point];
    if (!(length < 0.9999f * to->length)) return;
    to->length = length;
    to->tether = tether;
    if (to->next_waiting != LS_NONE) return;
    *(s->first_waiting == LS_NONE ? &s->first_waiting : &s->routes[s->last_waiting].next_waiting) = point;
    to->next_waiting = s->last_waiting = point;
}

/* To C from the pin of A, straight across the edge from A to B if it can: the pin is unfolded into the triangle's plane
 * (Novotni and Klein, 2002). Following edges alone would give up to 41% too much. */
static void cross_triangle(search *s, uint32_t a, uint32_t b, uint32_t c)
{
    const ls_vec3 *rest = s->rest, side = vec3_sub(rest[b], rest[a]), way = vec3_sub(rest[c], rest[a]);
    const uint32_t tether = s->routes[a].tether, pin = s->pins[tether];
    const float to_a = s->routes[a].length, straight = distance(rest, pin, c), base = vec3_length(side);
    if (straight >= s->routes[c].length) return;
    float to_b = s->routes[b].length, length = to_a + vec3_length(way);
    if (s->routes[b].tether != tether) to_b = float_max(to_b, to_a + distance(rest, pin, b) - distance(rest, pin, a));
    const float pin_x = ((to_a - to_b) * (to_a + to_b) + base * base) / (2.0f * base);
    if (float_abs(pin_x) <= to_a) {
        const float pin_y = float_sqrt((to_a - pin_x) * (to_a + pin_x));
        const float across = vec3_dot(side, way) / base - pin_x, up = vec3_length(vec3_cross(side, way)) / base + pin_y;
        const float crossing = pin_x + across * pin_y / up;
        if (crossing >= 0.0f && crossing <= base) length = float_sqrt(across * across + up * up);
    }
    offer_route(s, c, float_max(length, straight), tether);
}

static void find_routes(const ls_cloth *cloth, const leash_set *set, const leash_store *store, uint32_t group)
{
    search s = {cloth->skin.rest, set->pins.items, store->routes.items, LS_NONE, LS_NONE};
    for (uint32_t i = 0; i < store->routes.count; ++i) s.routes[i] = (route){UNREACHED, 0, LS_NONE};
    for (uint32_t i = 0; i < set->pins.count; ++i)
        if (store->groups.items[i] == group) offer_route(&s, s.pins[i], 0.0f, i);
    while (s.first_waiting != LS_NONE) {
        const uint32_t point = s.first_waiting;
        s.first_waiting = s.routes[point].next_waiting == point ? LS_NONE : s.routes[point].next_waiting;
        s.routes[point].next_waiting = LS_NONE;
        for (uint32_t i = cloth->fan_starts[point]; i < cloth->fan_starts[point + 1]; ++i)
            cross_triangle(&s, point, cloth->fans[i ^ 1], cloth->fans[i]);
    }
}

static uint32_t pin_of(const ls_tether *tether)
{
    return tether->softness == 0.0f ? tether->point : LS_NONE;
}

static bool make_leashes(const ls_point_run *run, leash_store *store, leash_set *set)
{
    const ls_allocator *allocator = ls_world_allocator(run->world);
    const ls_cloth *cloth = ls_asset_cloth(run->asset);
    const uint32_t padded = run->work.padded, tethers = run->work.tether_count;
    if (!LS_RESIZE(allocator, store->routes, padded) || !LS_RESIZE(allocator, store->groups, tethers) ||
        !LS_RESERVE(allocator, set->batches, (uint64_t)padded / LS_CONSTRAINT_BATCH * LS_MAX_LEASHES) ||
        !LS_RESIZE(allocator, set->pins, tethers))
        return false;
    for (uint32_t i = 0; i < tethers; ++i)
        set->pins.items[i] = pin_of(&deformable_scratch(run->world)->tethers.items[i]);
    set->asset = run->record->asset;
    uint32_t centers[LS_MAX_LEASHES];
    set->leash_count = group_pins(cloth->skin.rest, &set->pins, store->groups.items, centers);
    set->is_rail = are_in_line(cloth->skin.rest, centers, set->leash_count);
    for (uint32_t group = 0; group < set->leash_count; ++group) {
        find_routes(cloth, set, store, group);
        for (uint32_t i = 0; i < padded; ++i) {
            ls_leash_batch *batch = &set->batches.items[i / LS_CONSTRAINT_BATCH * set->leash_count + group];
            batch->tethers[i % LS_CONSTRAINT_BATCH] = store->routes.items[i].tether;
            batch->lengths[i % LS_CONSTRAINT_BATCH] = store->routes.items[i].length;
        }
    }
    return true;
}

static bool still_holds(const ls_point_run *run, const leash_set *set)
{
    if (!ls_asset_names_equal(set->asset, run->record->asset) || set->pins.count != run->work.tether_count)
        return false;
    for (uint32_t i = 0; i < set->pins.count; ++i)
        if (set->pins.items[i] != pin_of(&deformable_scratch(run->world)->tethers.items[i])) return false;
    return true;
}

/* Its own, or else that of a cloth that has gone, or a new one. */
static leash_set *set_for(const ls_point_run *run, leash_store *store)
{
    for (uint32_t i = 0; i < store->sets.count; ++i)
        if (store->sets.items[i].cloth == run->record->key) return &store->sets.items[i];
    uint32_t at = 0;
    while (at < store->sets.count && find_deformable(&run->world->state, store->sets.items[at].cloth)) ++at;
    if (at == store->sets.count && !LS_PUSH(ls_world_allocator(run->world), store->sets, (leash_set){0})) return NULL;
    store->sets.items[at].cloth = run->record->key;
    return &store->sets.items[at];
}

void ls_lend_leashes(ls_point_run *run, ls_cloth_work *job)
{
    if (!run->work.tether_count) return;
    void **store = &deformable_scratch(run->world)->of_kind[LS_DEFORMABLE_CLOTH];
    if (!*store) *store = ls_allocate_zeroed(ls_world_allocator(run->world), 1, sizeof(leash_store));
    leash_set *set = *store ? set_for(run, *store) : NULL;
    if (!set || (!still_holds(run, set) && !make_leashes(run, *store, set))) {
        run->executor->failed = true;
        return;
    }
    const size_t batches = (size_t)(run->work.padded / LS_CONSTRAINT_BATCH) * set->leash_count;
    job->leash_count = set->leash_count;
    job->hangs_from_rail = set->is_rail;
    job->leashes =
        ls_points_lend_derived(run, LS_SECTION_ATTACHMENTS, set->batches.items, batches, sizeof(ls_leash_batch));
}

void ls_free_leashes(const ls_allocator *allocator, void *memory)
{
    leash_store *store = memory;
    for (uint32_t i = 0; i < store->sets.count; ++i) {
        LS_FREE(allocator, store->sets.items[i].pins);
        LS_FREE(allocator, store->sets.items[i].batches);
    }
    LS_FREE(allocator, store->sets);
    LS_FREE(allocator, store->routes);
    LS_FREE(allocator, store->groups);
    ls_release(allocator, store, 1, sizeof *store);
}
