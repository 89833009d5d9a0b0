/* Islands, by a union-find whose roots are the lowest places, and the order in which constraints are solved. */
#pragma once
#include "gpu/kernels/places.h"

#include "core/dynamics/effort.h"
#include "core/dynamics/rest.h"
#include "core/dynamics/step_constants.h"

/* In the place of a parent: a body that is not awake, or is kinematic and at rest; a moving kinematic one. */
#define SEAT_STILL LS_NONE
#define SEAT_CARRIER (LS_NONE - 1U)

/* An island's traits are its holds, and these. */
enum { ISLAND_HOLDS = LS_HELD_BY_STILL | LS_HELD_BY_CARRIER, ISLAND_HAS_COMPANY = 256, ISLAND_IS_RESTLESS = 512 };

LS_KERNEL ls_island_seat *seat_of_body(const ls_step_work *work, uint32_t member, uint32_t id)
{
    return &work->seats[place_of(work, LS_MIRRORED_BODIES, member, id)];
}

LS_KERNEL void seat_bodies(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_BODIES, thread);
    ls_island_seat seat = {SEAT_STILL, LS_NONE, 0, 0, 0, 0};
    if (spot.status == LS_ROW_AWAKE) {
        const ls_body_record *body = read_body(spot.state, spot.id);
        const ls_body_pose start = {body->position, body->rotation};
        mirrored_body(spot.state, spot.id)->start = start;
        seat.island = thread;
        seat.substeps = spot.state->tuning.substeps;
        seat.iterations = spot.state->tuning.iterations;
        if (body->type == LS_BODY_DYNAMIC) {
            seat.parent = thread;
            seat.substeps = u32_max(seat.substeps, substeps_asked(body, &spot.state->tuning));
            seat.iterations = u32_max(seat.iterations, body->options.iterations);
        } else if (body_has_velocity(body)) {
            seat.parent = SEAT_CARRIER;
        }
    }
    work->seats[thread] = seat;
}

/* A parent only ever changes to an earlier seat of the same island, so threads may halve paths without agreeing. */
LS_KERNEL uint32_t first_of_island(ls_island_seat *seats, uint32_t seat)
{
    for (;;) {
        const uint32_t parent = shared_load(&seats[seat].parent), above = shared_load(&seats[parent].parent);
        if (above == parent) return parent;
        shared_store(&seats[seat].parent, above);
        seat = above;
    }
}

LS_KERNEL void join_islands(ls_island_seat *seats, uint32_t a, uint32_t b)
{
    while ((a = first_of_island(seats, a)) != (b = first_of_island(seats, b))) {
        const uint32_t later = u32_max(a, b);
        if (shared_replace(&seats[later].parent, later, u32_min(a, b)) == later) return;
    }
}

/* Joins the islands of a constraint's bodies. False if it is not to be solved. */
LS_KERNEL bool connect_bodies(const ls_step_work *work, ls_spot spot, const ls_constraint_link *link)
{
    uint32_t places[2], parents[2], types[2];
    for (int side = 0; side < 2; ++side) {
        places[side] = place_of(work, LS_MIRRORED_BODIES, spot.member, link->bodies[side]);
        parents[side] = shared_load(&work->seats[places[side]].parent);
        types[side] = body_link(spot.state, link->bodies[side])->type;
    }
    if (u32_min(parents[0], parents[1]) >= SEAT_CARRIER || types[0] == LS_BODY_ABSENT || types[1] == LS_BODY_ABSENT)
        return false;
    const int outside = parents[1] > parents[0];
    if (parents[outside] < SEAT_CARRIER) {
        join_islands(work->seats, places[0], places[1]);
        return true;
    }
    ls_island_seat *held = &work->seats[places[1 - outside]];
    raise_bits(&held->traits, parents[outside] == SEAT_CARRIER ? LS_HELD_BY_CARRIER : LS_HELD_BY_STILL);
    if (parents[outside] == SEAT_CARRIER) raise_bits(&work->plan->has_carriers, 1);
    if (link->point_count && types[outside] == LS_BODY_STATIC) shared_store(&held->touches_static, 1);
    return true;
}

LS_KERNEL void connect_constraints(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_of_constraint(work, thread);
    const ls_constraint_kind kind = kind_of_constraint(work, thread);
    work->sorted_constraints[thread] = thread;
    work->keys[thread] = LS_INACTIVE_GROUP << LS_CLASS_BITS;
    if (spot.status != LS_ROW_AWAKE) return;
    const ls_constraint_link *link = constraint_link(spot.state, kind, spot.id);
    if (link->colour == LS_NO_COLOUR || !connect_bodies(work, spot, link)) return;
    const uint32_t group = u32_min(2U * link->colour + (kind == LS_CONTACTS), LS_OVERFLOW_GROUP);
    work->keys[thread] =
        group << LS_CLASS_BITS | (kind == LS_JOINTS ? read_joint(spot.state, spot.id)->framed : link->point_count);
}

LS_KERNEL void gather_islands(const ls_step_work *work, uint32_t thread)
{
    ls_island_seat *seat = &work->seats[thread];
    const uint32_t parent = shared_load(&seat->parent);
    if (parent >= thread) return;
    seat->island = first_of_island(work->seats, thread);
    ls_island_seat *first = &work->seats[seat->island];
    raise_bits(&first->traits, seat->traits | ISLAND_HAS_COMPANY);
    raise_to(&first->substeps, seat->substeps);
    raise_to(&first->iterations, seat->iterations);
}

LS_KERNEL void pace_islands(const ls_step_work *work, uint32_t thread)
{
    const ls_island_seat *seat = &work->seats[thread];
    if (seat->island != thread) return;
    const ls_effort effort = {(uint8_t)seat->substeps, (uint8_t)seat->iterations};
    ls_step_constants *constants = &work->constants[thread];
    *constants = ls_step_constants_for(&spot_at(work, LS_MIRRORED_BODIES, thread).state->tuning, effort);
    raise_to(&work->plan->iterations[constants->substeps - 1], constants->iterations);
}

/* For the summaries: a thread for each run of bodies or contacts, as `work->table` says, before the sort. */
LS_KERNEL void tally_runs(const ls_step_work *work, uint32_t thread)
{
    const bool bodies = work->table == LS_MIRRORED_BODIES;
    uint32_t count = 0;
    for (uint32_t place = thread * LS_ROW_RUN; place < (thread + 1) * LS_ROW_RUN; ++place)
        count += bodies ? work->seats[place].island == place
                        : work->keys[work->totals[LS_MIRRORED_JOINTS] + place] >> LS_CLASS_BITS != LS_INACTIVE_GROUP;
    if (!count) return;
    ls_summary *summary = &work->summaries[spot_at(work, work->table, thread * LS_ROW_RUN).member];
    shared_add(bodies ? &summary->islands : &summary->solved_contacts, count);
}

/* After the sort, with one more thread than there are constraints. */
LS_KERNEL void find_groups(const ls_step_work *work, uint32_t thread)
{
    const uint32_t total = work->totals[LS_MIRRORED_JOINTS] + work->totals[LS_MIRRORED_CONTACTS];
    const uint32_t own = thread < total ? (uint32_t)(work->keys[thread] >> LS_CLASS_BITS) : (uint32_t)LS_GROUP_COUNT;
    for (uint32_t group = thread ? (uint32_t)(work->keys[thread - 1] >> LS_CLASS_BITS) + 1 : 0; group <= own; ++group)
        work->plan->starts[group] = thread;
}

LS_KERNEL uint32_t island_of_constraint(const ls_step_work *work, uint32_t member, const ls_constraint_link *link)
{
    const ls_island_seat *first = seat_of_body(work, member, link->bodies[0]);
    return first->parent < SEAT_CARRIER ? first->island : seat_of_body(work, member, link->bodies[1])->island;
}

/* Constraints with no colour go by island, joints before contacts, and then by key. `work->pass` counts the words of
 * that order from the least significant. */
LS_KERNEL void key_overflow(const ls_step_work *work, uint32_t thread)
{
    const uint32_t at = work->plan->starts[LS_OVERFLOW_GROUP] + thread, number = work->sorted_constraints[at];
    const ls_constraint_kind kind = kind_of_constraint(work, number);
    const ls_spot spot = spot_of_constraint(work, number);
    uint64_t words[LS_OVERFLOW_SORTS] = {0, 0, 0, 0};
    if (kind == LS_JOINTS) {
        words[2] = read_joint(spot.state, spot.id)->key;
    } else {
        const ls_contact_record *contact = read_contact(spot.state, spot.id);
        words[0] = (uint64_t)contact->shape_a << 32 | (uint64_t)contact->shape_b << 16 | contact->part;
        words[1] = contact->body_b;
        words[2] = contact->body_a;
    }
    words[3] = 2 * (uint64_t)island_of_constraint(work, spot.member, constraint_link(spot.state, kind, spot.id)) +
               (kind == LS_CONTACTS);
    work->keys[at] = words[work->pass];
}
