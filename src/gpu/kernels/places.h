/* The device's side of core/state/view.h, and how a thread finds its world. It comes before any kernel of the core. */
#pragma once
#include "gpu/kernels/atomics.h"
#include "gpu/step/work.h"

#define LS_STATE_IS_ON_DEVICE
typedef ls_mirror ls_state;

#define LS_DEVICE_ACCESSOR(name, type, TABLE, array)                          \
    LS_KERNEL type *name(const ls_state *state, uint32_t id)                  \
    {                                                                         \
        return (type *)(void *)state->tables[LS_MIRRORED_##TABLE].array + id; \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): types */
LS_DEVICE_ACCESSOR(write_body, ls_body_record, BODIES, records)
LS_DEVICE_ACCESSOR(read_body, const ls_body_record, BODIES, records)
LS_DEVICE_ACCESSOR(read_shape, const ls_shape_record, SHAPES, records)
LS_DEVICE_ACCESSOR(read_joint, const ls_joint_record, JOINTS, records)
LS_DEVICE_ACCESSOR(read_joint_frame, const ls_joint_frame_record, FRAMES, records)
LS_DEVICE_ACCESSOR(read_joint_axis, const ls_joint_axis_record, AXES, records)
LS_DEVICE_ACCESSOR(read_contact, const ls_contact_record, CONTACTS, records)
LS_DEVICE_ACCESSOR(awake_contact, ls_contact_record, CONTACTS, records)
LS_DEVICE_ACCESSOR(mirrored_body, ls_mirrored_body, BODIES, links)
LS_DEVICE_ACCESSOR(shape_link, ls_shape_link, SHAPES, links)
LS_DEVICE_ACCESSOR(joint_link, ls_constraint_link, JOINTS, links)
LS_DEVICE_ACCESSOR(mirrored_contact, ls_mirrored_contact, CONTACTS, links)
/* NOLINTEND(bugprone-macro-parentheses) */

LS_KERNEL const ls_tuning *read_tuning(const ls_state *state)
{
    return &state->tuning;
}

LS_KERNEL const ls_body_link *body_link(const ls_state *state, uint32_t id)
{
    return &mirrored_body(state, id)->link;
}

LS_KERNEL ls_constraint_link *constraint_link(const ls_state *state, ls_constraint_kind kind, uint32_t id)
{
    return kind == LS_JOINTS ? joint_link(state, id) : &mirrored_contact(state, id)->link;
}

LS_KERNEL const uint32_t *owners_of(const ls_state *state, uint32_t table, uint32_t id)
{
    return ((const ls_owner_ids *)(const void *)state->tables[table].links)[id].ids;
}

/* What lies at a place. */
typedef struct ls_spot {
    const ls_state *state;
    uint32_t member, id;
    uint32_t status; /* LS_ROW_FREE in an idle world */
} ls_spot;

/* The member may be one past the last. */
LS_KERNEL uint32_t place_of(const ls_step_work *work, uint32_t table, uint32_t member, uint32_t id)
{
    return work->firsts[(size_t)table * (work->member_count + 1) + member] + id;
}

LS_KERNEL ls_spot spot_at(const ls_step_work *work, uint32_t table, uint32_t place)
{
    uint32_t member = 0;
    for (uint32_t left = work->member_count; left > 1; left -= left / 2)
        member += place_of(work, table, member + left / 2, 0) <= place ? left / 2 : 0;
    ls_spot spot = {&work->mirrors[member], member, place - place_of(work, table, member, 0), LS_ROW_FREE};
    if (!(spot.state->flags & LS_MIRROR_IDLE)) spot.status = spot.state->tables[table].rows[spot.id].status;
    return spot;
}

/* A constraint's number is a joint's place, or a contact's after all those. */
LS_KERNEL ls_constraint_kind kind_of_constraint(const ls_step_work *work, uint32_t number)
{
    return number < work->totals[LS_MIRRORED_JOINTS] ? LS_JOINTS : LS_CONTACTS;
}

LS_KERNEL ls_spot spot_of_constraint(const ls_step_work *work, uint32_t number)
{
    const uint32_t joints = work->totals[LS_MIRRORED_JOINTS];
    return number < joints ? spot_at(work, LS_MIRRORED_JOINTS, number)
                           : spot_at(work, LS_MIRRORED_CONTACTS, number - joints);
}

LS_KERNEL uint32_t *contact_reasons(const ls_step_work *work)
{
    return work->reasons + work->totals[LS_MIRRORED_BODIES] + work->totals[LS_MIRRORED_JOINTS];
}

/* The lists are sets: no result may depend on their order. */
LS_KERNEL void join_list(const ls_step_work *work, uint32_t list, uint32_t item)
{
    work->list_nexts[item] = shared_swap(&work->list_heads[list], item);
}

/* Looking first spares the many threads of a large island from queueing at one word. */
LS_KERNEL void raise_bits(uint32_t *word, uint32_t bits)
{
    if (bits & ~shared_load(word)) shared_or(word, bits);
}

LS_KERNEL void raise_to(uint32_t *word, uint32_t value)
{
    if (value > shared_load(word)) shared_max(word, value);
}
