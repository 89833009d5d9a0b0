/* Gathers a step's events, and publishes them as state. */
#pragma once
#include "core/collision/broad_phase.h"
#include "core/world/watching.h"

typedef struct ls_reporter {
    LS_ARRAY(ls_watched) watched;
    LS_ARRAY(ls_pair) swept; /* pairs that report, and that a sweep brought together */
    LS_ARRAY(ls_event) events;
    LS_ARRAY(ls_sort_item) order;
    bool failed; /* out of memory */
} ls_reporter;

void ls_reporter_free(ls_reporter *reporter, const ls_allocator *allocator);

bool ls_reporter_reserve(ls_reporter *reporter, const ls_allocator *allocator, uint32_t events, uint32_t contacts);

/* Events of one type and one pair are ordered by `index`, which publishing replaces, and then as they came. */
void ls_reporter_add(ls_reporter *reporter, const ls_state *state, ls_event event);

/* In the order of a step. */
void ls_watch_contact(ls_reporter *reporter, const ls_state *state, uint32_t id);
/* The shapes are in their pair's order. */
void ls_watch_impact(ls_reporter *reporter, const ls_state *state, const uint32_t shapes[2]);
void ls_report_contacts(ls_reporter *reporter, ls_state *state);
void ls_report_awake_bodies(ls_reporter *reporter, ls_state *state);
/* `first` is where the awake bodies began before islands were put to sleep. */
void ls_report_sleepers(ls_reporter *reporter, ls_state *state, uint32_t first);
/* Replaces the last step's events. False when out of memory, now or earlier in the step. */
bool ls_publish_events(ls_reporter *reporter, ls_state *state);
