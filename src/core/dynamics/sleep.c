#include "core/dynamics/sleep.h"

#include "core/collision/bounds.h"
#include "core/collision/filter.h"
#include "core/state/joint_parts.h"

static void set_link_awake(ls_state *state, uint32_t body, bool awake)
{
    body_link(state, body)->awake = awake;
    LS_EACH_SHAPE (shape, state, body) {
        uint16_t *flags = &shape_link(state, shape)->flags;
        *flags = (uint16_t)((*flags & ~LS_SHAPE_IS_AWAKE) | (awake ? LS_SHAPE_IS_AWAKE : 0));
    }
}

void ls_link_wakefulness(ls_state *state, ls_broad_phase *broad_phase, uint32_t body)
{
    const bool awake = body_is_awake(read_body(state, body));
    if (body_link(state, body)->awake == awake) return;
    set_link_awake(state, body, awake);
    /* Pairs of sleepers are not kept as candidates. */
    if (awake) ls_broad_phase_unpair_body(broad_phase, state, body);
}

static bool is_sleeping_dynamic(const ls_state *state, uint32_t body)
{
    return body_link(state, body)->type == LS_BODY_DYNAMIC && !body_link(state, body)->awake;
}

static bool binds(const ls_state *state, ls_constraint_kind kind, uint32_t edge)
{
    const ls_constraint_link *link = constraint_link(state, kind, edge / 2);
    return kind == LS_JOINTS ? !link->broken : link->point_count > 0;
}

static void wake_one(const ls_waker *waker, uint32_t body)
{
    ls_table_set_awake(&waker->state->tables[LS_SECTION_BODIES], body, true);
    ls_body_record *record = write_body(waker->state, body);
    record->asleep = 0;
    record->rest_time = 0.0f;
    ls_link_wakefulness(waker->state, waker->broad_phase, body);
}

void ls_wake(const ls_waker *waker, uint32_t body)
{
    ls_state *state = waker->state;
    if (!role_can_move(body_link(state, body)->type) || body_link(state, body)->awake) return;
    const bool spreads = body_link(state, body)->type == LS_BODY_DYNAMIC;
    uint32_t depth = 0;
    wake_one(waker, waker->stack[depth++] = body);
    while (depth) {
        const uint32_t woken = waker->stack[--depth];
        for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
            LS_EACH_EDGE (edge, state, kind, woken) {
                ls_set_constraint_awake(state, kind, edge / 2, true);
                const uint32_t other = body_across(state, kind, edge);
                if (spreads && binds(state, kind, edge) && is_sleeping_dynamic(state, other))
                    wake_one(waker, waker->stack[depth++] = other);
            }
    }
}

void ls_wake_neighbours(const ls_waker *waker, uint32_t body)
{
    const ls_state *state = waker->state;
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, body)
            if ((binds(state, kind, edge) && is_sleeping_dynamic(state, body_across(state, kind, edge))) ||
                constraint_link(state, kind, edge / 2)->kind & LS_CONTACT_PASSIVE)
                ls_wake(waker, body_across(state, kind, edge));
}

typedef struct overlap_search {
    const ls_waker *waker;
    const ls_shape_link *shape;
} overlap_search;

static void wake_if_overlapping(void *context, uint32_t shape)
{
    const overlap_search *search = context;
    const ls_shape_link *other = shape_link(search->waker->state, shape);
    if (!(other->flags & LS_SHAPE_IS_AWAKE) && shapes_can_pair(search->shape, other) &&
        shapes_overlap(search->shape, other))
        ls_wake(search->waker, other->body);
}

void ls_wake_overlapping(const ls_waker *waker, uint32_t shape)
{
    overlap_search search = {waker, shape_link(waker->state, shape)};
    if (search.shape->flags & LS_SHAPE_IS_INERT) return;
    ls_broad_phase_visit_near(waker->broad_phase, waker->state, LS_MOVING_TREE, shape, wake_if_overlapping, &search);
}

void ls_wake_dependants(const ls_waker *waker, uint32_t body)
{
    ls_wake_neighbours(waker, body);
    LS_EACH_SHAPE (shape, waker->state, body) ls_wake_overlapping(waker, shape);
}

uint32_t ls_list_island(const ls_waker *waker, uint32_t body)
{
    const ls_state *state = waker->state;
    uint32_t count = 0;
    /* The flag stands in for a mark, and is put back. */
    body_link(state, waker->stack[count++] = body)->awake = false;
    for (uint32_t i = 0; i < count; ++i)
        for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
            LS_EACH_EDGE (edge, state, kind, waker->stack[i]) {
                ls_body_link *other = body_link(state, body_across(state, kind, edge));
                if (!binds(state, kind, edge) || other->type != LS_BODY_DYNAMIC || !other->awake) continue;
                other->awake = false;
                waker->stack[count++] = body_across(state, kind, edge);
            }
    for (uint32_t i = 0; i < count; ++i) body_link(state, waker->stack[i])->awake = true;
    return count;
}

void ls_put_to_sleep(ls_state *state, uint32_t body)
{
    ls_table_set_awake(&state->tables[LS_SECTION_BODIES], body, false);
    ls_body_record *record = write_body(state, body);
    record->asleep = 1;
    record->velocity = record->angular_velocity = record->force = record->torque = vec3_all(0.0f);
    record->acceleration = record->angular_acceleration = vec3_all(0.0f);
    record->wake_counter = 0.0f;
    set_link_awake(state, body, false);
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, body)
            if (!body_link(state, body_across(state, kind, edge))->awake)
                ls_set_constraint_awake(state, kind, edge / 2, false);
}
