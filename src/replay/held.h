/* Confirmed mode's queue: events wait here until they are confirmed, or undone by a restore. */
#pragma once
#include "replay/encoder.h"

/* The kind of an event that writes nothing, and only gives a restore a stamp to find. */
enum { LS_KIND_STAMP = LS_KIND_COMMAND + 1 };

typedef struct ls_held_event {
    ls_recorder_event event; /* without its bytes' address */
    uint64_t stamp;          /* the world's, once it had happened */
    uint32_t offset;         /* of its bytes */
} ls_held_event;

/* Start with all zero but the allocator of `bytes`. */
typedef struct ls_held {
    LS_ARRAY(ls_held_event) events;
    ls_writer bytes;
    ls_held_event base; /* the last event that was confirmed; until then, of a kind that gives no state */
} ls_held;

void ls_held_free(ls_held *held);
/* Copies the event's bytes and retains its asset. False if out of memory. */
bool ls_held_push(ls_held *held, const ls_recorder_event *event, uint64_t stamp);
ls_recorder_event ls_held_get(const ls_held *held, uint32_t index);

/* How many events it takes to reach the last whole state that is not after `state`. */
uint32_t ls_held_count_up_to(const ls_held *held, uint64_t state);
void ls_held_drop_first(ls_held *held, uint32_t count);
void ls_held_empty(ls_held *held);

/* Drops what a restore has undone. Returns whether the restored state is the one that the remaining events lead to. */
bool ls_held_rewind(ls_held *held, uint64_t stamp, uint64_t state, uint64_t hash);
