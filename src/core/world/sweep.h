/* Continuous collision: after the solve, follows fast bodies along their paths and settles what they meet on the way.
 *
 * Time is a fraction of the step. A pair's impact follows from the two flights alone, and impacts are taken in order of
 * time and key, so neither the trees nor other bodies can change a result. */
#pragma once
#include "core/collision/tree.h"
#include "core/geometry/cast/impact.h"
#include "core/state/state.h"
#include "core/world/pace.h"

/* A body stops where it is for the rest of the step after this many impacts. */
enum { LS_MOST_IMPACTS = 8 };

/* A body's way from its last impact, or from the start of the step, to the end. */
typedef struct ls_flight {
    uint32_t body;
    uint32_t impacts;
    uint32_t last_hit; /* in the sweeper's hits, or LS_NONE */
    bool is_swept, is_bullet;
    float since;
    ls_position center; /* of mass, at `since` */
    ls_quat rotation;
    ls_vec3 displacement, turn; /* in a whole step */
    ls_vec3 velocity, angular_velocity;
    float reach;                          /* about the centre */
    float sunk_in_static, sunk_in_moving; /* how deep it may already be in what it slides on */
    ls_bounds bounds;
    /* If it has had an impact: the time of the first, and its way until then. */
    float first_impact;
    ls_vec3 first_displacement, first_turn;
} ls_flight;

/* Side 0 is the pair's shape A. */
typedef struct ls_meeting {
    ls_sort_item order; /* the time and the pair's key */
    uint32_t shapes[2];
    uint32_t impacts[2]; /* that each body had had; with more, the meeting is void */
    float time;
    ls_position origin; /* of the impact's point */
    ls_impact impact;
} ls_meeting;

typedef struct ls_swept_hit {
    ls_event event;
    uint32_t shapes[2];
    uint32_t previous; /* of the same flight */
} ls_swept_hit;

/* What a first look at an awake body shows. */
typedef struct ls_pace {
    float travel; /* no point of it moved farther */
    bool is_fast, is_bullet, meets_static;
} ls_pace;

typedef struct ls_sweeper {
    LS_ARRAY(ls_pace) paces; /* by awake body */
    ls_u32_array flight_of;  /* by body id; all LS_NONE between steps */
    LS_ARRAY(ls_flight) flights;
    LS_ARRAY(ls_meeting) meetings; /* a heap */
    LS_ARRAY(ls_swept_hit) hits;
    ls_forest forest;  /* of the flights' bounds, in a step that has bullets */
    float slow_travel; /* the most of any body with no flight */
    bool has_bullets, failed;
} ls_sweeper;

void ls_sweeper_free(ls_sweeper *sweeper, const ls_allocator *allocator);
/* The first is all that screening needs. */
bool ls_sweeper_reserve_by_body(ls_sweeper *sweeper, const ls_allocator *allocator, uint32_t bodies);
bool ls_sweeper_reserve(ls_sweeper *sweeper, const ls_allocator *allocator, uint32_t bodies);

/* Most fast bodies meet nothing, and that is found out here, on any thread, for each awake body once it has moved. */
void ls_sweep_screen(const ls_world *world, uint32_t slot);

/* The body's flight if it has had an impact, or else NULL. */
static inline ls_flight *struck_flight(const ls_sweeper *sweeper, uint32_t body)
{
    const uint32_t at = sweeper->flight_of.items[body];
    return at != LS_NONE && sweeper->flights.items[at].impacts ? &sweeper->flights.items[at] : NULL;
}

/* Moves a dynamic body and its bounds, and wakes nothing. */
void ls_place_at_center(ls_world *world, uint32_t id, ls_position center, ls_quat rotation);

/* Bodies and their bounds are at the end of the step. Settles the impacts, and then runs the modules' LS_AFTER_MOVING,
 * which may read the flights. False when out of memory. */
bool ls_sweep(ls_world *world);
