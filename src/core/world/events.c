#include "core/world/events.h"

#include "core/collision/contacts.h"
#include "core/world/world.h"

void ls_reporter_free(ls_reporter *reporter, const ls_allocator *allocator)
{
    LS_FREE(allocator, reporter->watched);
    LS_FREE(allocator, reporter->swept);
    LS_FREE(allocator, reporter->events);
    LS_FREE(allocator, reporter->order);
}

bool ls_reporter_reserve(ls_reporter *reporter, const ls_allocator *allocator, uint32_t events, uint32_t contacts)
{
    return !events ||
           (LS_RESERVE(allocator, reporter->watched, contacts) && LS_RESERVE(allocator, reporter->swept, events) &&
            LS_RESERVE(allocator, reporter->events, events) &&
            LS_RESERVE(allocator, reporter->order, 2 * (uint64_t)events));
}

void ls_reporter_add(ls_reporter *reporter, const ls_state *state, ls_event event)
{
    event.point = position_within_world(event.point);
    event.normal = vec3_stored(event.normal);
    event.speed = float_stored(event.speed);
    event.impulse = float_stored(event.impulse);
    reporter->failed |= !LS_PUSH(state_allocator(state), reporter->events, event);
}

static void report_notice(ls_reporter *reporter, const ls_state *state, ls_notice_record notice)
{
    ls_reporter_add(
        reporter, state,
        (ls_event){
            .type = notice.type, .a = notice.a, .b = notice.b, .shape_a = notice.shape_a, .shape_b = notice.shape_b});
}

void ls_watch_contact(ls_reporter *reporter, const ls_state *state, uint32_t id)
{
    reporter->failed |= !LS_PUSH(state_allocator(state), reporter->watched, watch_contact(state, id));
}

static void report_touch(ls_reporter *reporter, ls_state *state, uint32_t id)
{
    const ls_contact_record *contact = read_contact(state, id);
    const uint32_t leader = contact->part ? find_contact_part(state, contact, 0) : id;
    const bool begun = read_contact(state, leader)->flags & LS_CONTACT_BEGUN;
    if (is_touching(contact, read_contact(state, leader)) == begun) return;
    write_contact(state, leader)->flags ^= LS_CONTACT_BEGUN;
    report_notice(reporter, state, ls_contact_notice(state, leader, !begun));
}

static void report_hit(ls_reporter *reporter, const ls_state *state, const ls_watched *watched)
{
    const ls_contact_record *contact = read_contact(state, watched->contact);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, watched->contact);
    const bool has_triangles = shape_link(state, link->shapes[1 - link->base_is_b])->type >= LS_SHAPE_MESH;
    if (!is_hit(contact, watched, read_tuning(state))) return;
    ls_reporter_add(reporter, state,
                    (ls_event){.index = contact->part,
                               .type = LS_EVENT_HIT,
                               .a = contact->body_a,
                               .b = contact->body_b,
                               .shape_a = contact->shape_a,
                               .shape_b = contact->shape_b,
                               .point = watched->point,
                               .normal = watched->normal,
                               .speed = watched->speed,
                               .impulse = contact->step_impulse,
                               .triangle = has_triangles ? contact->feature : LS_NO_TRIANGLE,
                               .material = contact->material});
}

void ls_watch_impact(ls_reporter *reporter, const ls_state *state, const uint32_t shapes[2])
{
    if ((read_shape(state, shapes[0])->flags | read_shape(state, shapes[1])->flags) & LS_SHAPE_CONTACT_EVENTS)
        reporter->failed |= !LS_PUSH(state_allocator(state), reporter->swept, ((ls_pair){{shapes[0], shapes[1]}}));
}

/* The pair may have parted again already. It gets a contact all the same, which the next step keeps or ends. */
static void report_impact(ls_reporter *reporter, ls_state *state, ls_pair pair)
{
    const uint32_t id = ls_contact_find_or_add(state, pair.shapes[0], pair.shapes[1]);
    reporter->failed |= id == LS_NONE;
    if (id == LS_NONE || read_contact(state, id)->flags & LS_CONTACT_BEGUN) return;
    write_contact(state, id)->flags |= LS_CONTACT_BEGUN;
    report_notice(reporter, state, ls_contact_notice(state, id, true));
}

void ls_report_contacts(ls_reporter *reporter, ls_state *state)
{
    for (uint32_t i = 0; i < reporter->watched.count; ++i) {
        const ls_watched *watched = &reporter->watched.items[i];
        const uint32_t kind = constraint_link(state, LS_CONTACTS, watched->contact)->kind;
        if (kind & LS_CONTACT_REPORTS) report_touch(reporter, state, watched->contact);
        if (kind & LS_CONTACT_HITS) report_hit(reporter, state, watched);
    }
    for (uint32_t i = 0; i < reporter->swept.count; ++i) report_impact(reporter, state, reporter->swept.items[i]);
}

static void report_wakefulness(ls_reporter *reporter, ls_state *state, uint32_t id)
{
    const ls_body_record *body = read_body(state, id);
    if (!(body->options.flags & LS_BODY_SLEEP_EVENTS) || body->reported_asleep == body->asleep) return;
    write_body(state, id)->reported_asleep = body->asleep;
    ls_reporter_add(reporter, state, (ls_event){.type = body->asleep ? LS_EVENT_SLEEP : LS_EVENT_WAKE, .a = body->key});
}

void ls_report_awake_bodies(ls_reporter *reporter, ls_state *state)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    for (uint32_t slot = bodies->resting; slot < bodies->count; ++slot) {
        const uint32_t id = bodies->id_at[slot], flags = body_link(state, id)->flags;
        if (flags & LS_BODY_SLEEP_EVENTS) report_wakefulness(reporter, state, id);
        if (flags & LS_BODY_MOVE_EVENTS)
            ls_reporter_add(reporter, state, (ls_event){.type = LS_EVENT_MOVE, .a = read_body(state, id)->key});
    }
}

void ls_report_sleepers(ls_reporter *reporter, ls_state *state, uint32_t first)
{
    const ls_table *bodies = &state->tables[LS_SECTION_BODIES];
    for (uint32_t slot = first; slot < bodies->resting; ++slot)
        report_wakefulness(reporter, state, bodies->id_at[slot]);
}

static void report_notices(ls_reporter *reporter, ls_state *state)
{
    ls_table *notices = &state->tables[LS_SECTION_NOTICES];
    while (notices->count) {
        const ls_notice_record notice = *(const ls_notice_record *)ls_table_slot(notices, notices->count - 1);
        ls_table_erase(notices, &notice);
        if (notice.type != LS_EVENT_SLEEP)
            report_notice(reporter, state, notice);
        else if (find_body(state, notice.a) != LS_NONE)
            report_wakefulness(reporter, state, find_body(state, notice.a));
    }
}

/* A key of four words, as two stable sorts. */
static void order_events(const ls_event *events, ls_sort_item *items, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i) {
        const ls_event *event = &events[i];
        items[i] = (ls_sort_item){
            {event->a, event->b, (uint64_t)event->shape_a << 48 | (uint64_t)event->shape_b << 32 | event->index}, i};
    }
    ls_sort(items, items + count, count);
    for (uint32_t i = 0; i < count; ++i) items[i] = (ls_sort_item){{events[items[i].value].type}, items[i].value};
    ls_sort(items, items + count, count);
}

bool ls_publish_events(ls_reporter *reporter, ls_state *state)
{
    ls_table *table = &state->tables[LS_SECTION_EVENTS];
    report_notices(reporter, state);
    const uint32_t count = reporter->events.count;
    if (reporter->failed || !ls_table_reserve(table, state_allocator(state), count) ||
        !LS_RESERVE(state_allocator(state), reporter->order, 2 * (uint64_t)count))
        return false;
    while (table->count > count) ls_table_remove(table, table->id_at[table->count - 1]);
    if (count) order_events(reporter->events.items, reporter->order.items, count);
    for (uint32_t i = 0; i < count; ++i) {
        ls_event *event = &reporter->events.items[reporter->order.items[i].value];
        event->index = i;
        ls_table_put(table, event);
    }
    return true;
}

static uint32_t first_of_type(const ls_event *events, uint32_t count, uint64_t type)
{
    uint32_t low = 0;
    while (low < count) {
        const uint32_t middle = low + (count - low) / 2;
        if (events[middle].type < type)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const ls_event *ls_world_events(const ls_world *world, uint32_t type, uint32_t *count)
{
    if (count) *count = 0;
    if (!world || !count || world_is_running(world)) return NULL;
    const ls_table *table = &world->state.tables[LS_SECTION_EVENTS];
    const ls_event *events = (const ls_event *)table->records;
    const uint32_t first = first_of_type(events, table->count, type);
    *count = first_of_type(events, table->count, (uint64_t)type + 1) - first;
    return *count ? events + first : NULL;
}
