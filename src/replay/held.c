#include "replay/held.h"

#include <string.h>

static void keep_first(ls_held *held, uint32_t count)
{
    if (count < held->events.count) held->bytes.bytes.count = held->events.items[count].offset;
    while (held->events.count > count) ls_asset_release(held->events.items[--held->events.count].event.asset);
}

void ls_held_empty(ls_held *held)
{
    keep_first(held, 0);
    ls_writer_empty(&held->bytes);
}

void ls_held_free(ls_held *held)
{
    keep_first(held, 0);
    LS_FREE(held->bytes.allocator, held->events);
    ls_writer_free(&held->bytes);
}

/* The event after which there are `count` held ones. */
static const ls_held_event *last_of(const ls_held *held, uint32_t count)
{
    return count ? &held->events.items[count - 1] : &held->base;
}

bool ls_held_push(ls_held *held, const ls_recorder_event *event, uint64_t stamp)
{
    const ls_held_event *last = last_of(held, held->events.count);
    if (event->kind == LS_KIND_STAMP && last->stamp == stamp) return true;
    ls_held_event copy = {*event, stamp, held->bytes.bytes.count};
    copy.event.bytes.bytes = NULL;
    ls_write_bytes(&held->bytes, event->bytes.bytes, event->bytes.size);
    if (held->bytes.failed || !LS_PUSH(held->bytes.allocator, held->events, copy)) return false;
    ls_asset_retain(event->asset);
    return true;
}

ls_recorder_event ls_held_get(const ls_held *held, uint32_t index)
{
    ls_recorder_event event = held->events.items[index].event;
    event.bytes.bytes = held->bytes.bytes.items + held->events.items[index].offset;
    return event;
}

static bool gives_state(const ls_recorder_event *event)
{
    return event->kind == LS_KIND_HASH || event->kind == LS_KIND_KEYFRAME;
}

uint32_t ls_held_count_up_to(const ls_held *held, uint64_t state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < held->events.count && held->events.items[i].event.state <= state; ++i) {
        const ls_recorder_event *event = &held->events.items[i].event;
        if (gives_state(event) || event->kind == LS_KIND_FAILED) count = i + 1;
    }
    return count;
}

void ls_held_drop_first(ls_held *held, uint32_t count)
{
    if (!count) return;
    ls_held_event *events = held->events.items;
    held->base = events[count - 1];
    const uint32_t dropped = held->base.offset + (uint32_t)held->base.event.bytes.size;
    for (uint32_t i = 0; i < count; ++i) ls_asset_release(events[i].event.asset);
    held->events.count -= count;
    memmove(events, events + count, held->events.count * sizeof *events);
    for (uint32_t i = 0; i < held->events.count; ++i) events[i].offset -= dropped;
    held->bytes.bytes.count -= dropped;
    memmove(held->bytes.bytes.items, held->bytes.bytes.items + dropped, held->bytes.bytes.count);
}

static bool find_stamp(const ls_held *held, uint64_t stamp, uint32_t *kept)
{
    for (*kept = held->events.count + 1; (*kept)-- > 0;) {
        const ls_held_event *last = last_of(held, *kept);
        if (last->stamp != stamp) continue;
        const uint32_t kind = last->event.kind;
        if (gives_state(&last->event) || kind == LS_KIND_COMMAND || kind == LS_KIND_QUERY || kind == LS_KIND_STAMP)
            return true;
    }
    return false;
}

/* Between two steps, or else after all of a step's commands. */
static bool find_hash(const ls_held *held, uint64_t state, uint64_t hash, uint32_t *kept)
{
    for (*kept = held->events.count + 1; (*kept)-- > 0;) {
        const ls_held_event *last = last_of(held, *kept);
        if (gives_state(&last->event) && last->event.state == state && last->event.hash == hash) return true;
    }
    for (*kept = held->events.count; (*kept)-- > 0;) {
        const ls_held_event *next = last_of(held, *kept + 1);
        if (next->event.kind == LS_KIND_STEP && next->event.state == state + 1 && next->event.hash == hash) return true;
    }
    return false;
}

bool ls_held_rewind(ls_held *held, uint64_t stamp, uint64_t state, uint64_t hash)
{
    uint32_t kept = 0;
    const bool found = find_stamp(held, stamp, &kept) || find_hash(held, state, hash, &kept);
    if (!found) {
        kept = ls_held_count_up_to(held, state);
        /* A jump to this same step has had no effect that remains. */
        const ls_recorder_event *last = &last_of(held, kept)->event;
        if (kept && last->kind == LS_KIND_KEYFRAME && last->detail != LS_KEYFRAME_PERIODIC && last->state == state) do
                --kept;
            while (kept && held->events.items[kept - 1].event.kind == LS_KIND_ASSET);
    }
    keep_first(held, kept);
    return found;
}
