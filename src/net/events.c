#include "core/base/hash.h"
#include "core/base/sized.h"
#include "net/match.h"

void ls_events_free(ls_match *match)
{
    LS_FREE(&match->allocator, match->events.pending);
    LS_FREE(&match->allocator, match->events.undone);
    LS_FREE(&match->allocator, match->events.published);
    LS_FREE(&match->allocator, match->events.order);
}

static bool add(ls_match *match, const ls_event *event)
{
    ls_event_log *log = &match->events;
    if (match->present < log->told_upto) return true;
    const ls_match_event entry = {.step = match->present, .event = *event};
    if (!LS_RESERVE(&match->allocator, log->undone, (uint64_t)log->undone.count + log->pending.count + 1) ||
        !LS_PUSH(&match->allocator, log->pending, entry))
        log->lost_one = true;
    return !log->lost_one;
}

void ls_events_collect(ls_match *match)
{
    for (uint32_t type = 0; type < 32 && match->def.event_types >> type; ++type) {
        uint32_t count = 0;
        const ls_event *events =
            match->def.event_types >> type & 1 ? ls_world_events(match->world, type, &count) : NULL;
        for (uint32_t i = 0; i < count; ++i)
            if (!add(match, &events[i])) return;
    }
}

ls_result ls_match_emit(ls_match *match, const ls_event *event)
{
    if (!match) return LS_ERROR_INVALID;
    if (!match->simulation.stepping)
        return LS_FAIL(&match->error, LS_ERROR_INVALID, "an event can be emitted only from the step function");
    if (!event || event->type < LS_EVENT_GAME)
        return LS_FAIL(&match->error, LS_ERROR_INVALID, "a game's event needs a type from LS_EVENT_GAME up");
    LS_CHECK_RESERVED(event->reserved, "ls_event", &match->error);
    return add(match, event) ? LS_OK : LS_OUT_OF_MEMORY(&match->error);
}

void ls_events_undo(ls_match *match, uint64_t step)
{
    ls_event_log *log = &match->events;
    uint32_t kept = log->pending.count;
    while (kept && log->pending.items[kept - 1].step >= step) --kept;
    for (uint32_t i = kept; i < log->pending.count; ++i)
        if (log->pending.items[i].id) log->undone.items[log->undone.count++] = log->pending.items[i];
    log->pending.count = kept;
}

static uint64_t identity_of(const ls_event *event)
{
    const uint64_t words[] = {event->type, event->a, event->b, (uint64_t)event->shape_a << 32 | event->shape_b};
    return XXH3_64bits(words, sizeof words);
}

/* Gives a new event the id of an undone one like it, within `drift` steps, and marks that one as taken. */
static void adopt_id(ls_event_log *log, ls_match_event *entry, uint64_t drift)
{
    const ls_sort_item *order = log->order.items;
    const uint64_t identity = identity_of(&entry->event), first = entry->step - earlier(drift, entry->step);
    uint32_t low = 0;
    for (uint32_t high = log->undone.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (order[middle].key[0] < identity || (order[middle].key[0] == identity && order[middle].key[1] < first))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < log->undone.count && !entry->id; ++low) {
        if (order[low].key[0] != identity || order[low].key[1] > entry->step + drift) return;
        entry->id = log->undone.items[order[low].value].id;
        log->undone.items[order[low].value].id = 0;
    }
}

static void recognize(ls_event_log *log, uint32_t drift)
{
    const uint32_t count = log->undone.count;
    if (!count) return;
    for (uint32_t i = 0; i < count; ++i)
        log->order.items[i] = (ls_sort_item){{identity_of(&log->undone.items[i].event), log->undone.items[i].step}, i};
    ls_sort(log->order.items, log->order.items + count, count);
    /* Those that have not moved go first, lest one that has take their place. */
    for (uint32_t pass = 0; pass < 2; ++pass)
        for (uint32_t i = 0; i < log->pending.count; ++i)
            if (!log->pending.items[i].id) adopt_id(log, &log->pending.items[i], pass ? drift : 0);
}

static void tell(ls_event_log *log, ls_match_event *entry, uint32_t status)
{
    entry->status = status;
    entry->first = !entry->id;
    if (!entry->id) entry->id = ++log->last_id;
    log->published.items[log->published.count++] = *entry;
}

ls_result ls_events_publish(ls_match *match)
{
    ls_event_log *log = &match->events;
    if (!LS_RESERVE(&match->allocator, log->published, (uint64_t)log->pending.count + log->undone.count) ||
        !LS_RESERVE(&match->allocator, log->order, 2 * (uint64_t)log->undone.count))
        return LS_OUT_OF_MEMORY(&match->error);
    recognize(log, match->def.event_drift);

    const bool goes_on = match_is_running(match) && match->present < match->stop_at;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log->undone.count; ++i) {
        ls_match_event *entry = &log->undone.items[i];
        if (entry->id && goes_on && entry->step + match->def.event_drift >= match->present)
            log->undone.items[kept++] = *entry;
        else if (entry->id)
            tell(log, entry, LS_CANCELLED);
    }
    log->undone.count = kept;

    kept = 0;
    for (uint32_t i = 0; i < log->pending.count; ++i) {
        ls_match_event *entry = &log->pending.items[i];
        const bool confirmed = entry->step < match->final;
        if (confirmed || !entry->id) tell(log, entry, confirmed ? LS_CONFIRMED : LS_PREDICTED);
        if (!confirmed) log->pending.items[kept++] = *entry;
    }
    log->pending.count = kept;
    log->told_upto = later(log->told_upto, match->final);
    return LS_OK;
}

const ls_match_event *ls_match_events(const ls_match *match, uint32_t *count)
{
    if (count) *count = match ? match->events.published.count : 0;
    return match && count ? match->events.published.items : NULL;
}
