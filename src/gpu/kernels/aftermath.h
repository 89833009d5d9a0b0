/* After the solve: picks out the few objects that the host has to see. It may pick too many, as the host judges each
 * again, but never too few. */
#pragma once
#include "gpu/kernels/box_tree.h"
#include "gpu/kernels/islands.h"

#include "core/world/pace.h"
#include "core/world/watching.h"

/* Holds the bounds of the body's flight, with room to spare for rounding. */
LS_KERNEL ls_bounds bounds_of_way(const ls_body_record *body, const ls_body_pose *start, const ls_tuning *tuning)
{
    const ls_position from = position_plus(start->position, quat_rotate(start->rotation, body->center));
    const ls_vec3 way =
        position_difference(position_plus(body->position, quat_rotate(body->rotation, body->center)), from);
    const float room = body->reach + 1e-4f * (body->reach + vec3_length(way)) + 0.01f * contact_margin(tuning);
    return bounds_around(from, vec3_all(0.0f), box_between(vec3_all(0.0f), way), room);
}

LS_KERNEL bool is_near_static(const ls_step_work *work, ls_spot spot, const ls_bounds *bounds)
{
    box_search search = search_for_box(work, spot.member, box_of_bounds(spot.state, bounds));
    for (uint32_t shape; (shape = next_shape_near(work, &search)) != LS_NONE;) {
        const ls_shape_link *link = shape_link(spot.state, shape);
        if (link->flags & LS_SHAPE_IS_STATIC &&
            (!(link->flags & LS_SHAPE_IS_PLANE) || bounds_reach_plane(bounds, link)))
            return true;
    }
    return false;
}

LS_KERNEL void screen_shapes(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_SHAPES, thread);
    if (!is_in_tree(spot)) return;
    const ls_shape_link *link = shape_link(spot.state, spot.id);
    if (!(link->flags & LS_SHAPE_IS_AWAKE) || !is_swept(read_body(spot.state, link->body))) return;
    const ls_tuning *tuning = &spot.state->tuning;
    const ls_body_record *body = read_body(spot.state, link->body);
    const ls_body_pose *start = &mirrored_body(spot.state, link->body)->start;
    const ls_stride stride = stride_of(body, start->position, start->rotation, tuning);
    const uint32_t place = place_of(work, LS_MIRRORED_BODIES, spot.member, link->body);
    if (!outruns_contacts(link, travel_of(link, stride), tuning) &&
        !(slides_far(stride, tuning) && work->seats[place].touches_static))
        return;
    const ls_bounds bounds = bounds_of_way(body, start, tuning);
    if (is_near_static(work, spot, &bounds)) shared_or(&work->reasons[place], LS_NOTE_SWEEP);
}

/* Comes first, as it clears the bodies' reasons. */
LS_KERNEL void review_bodies(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_BODIES, thread);
    work->reasons[thread] = 0;
    if (spot.status != LS_ROW_AWAKE) return;
    const ls_body_record *body = read_body(spot.state, spot.id);
    const uint32_t flags = body->options.flags;
    const bool woke = flags & LS_BODY_SLEEP_EVENTS && body->reported_asleep;
    uint32_t *summary = &work->summaries[spot.member].flags;
    if (woke) work->reasons[thread] = LS_NOTE_WOKE;
    if (woke || flags & LS_BODY_MOVE_EVENTS) raise_bits(summary, LS_SUMMARY_BODY_EVENTS);
    if (flags & LS_BODY_BULLET && is_swept(body)) raise_bits(summary, LS_SUMMARY_NEEDS_HOST);
    if (!is_ready_to_sleep(body, &spot.state->tuning))
        raise_bits(&work->seats[work->seats[thread].island].traits, ISLAND_IS_RESTLESS);
}

LS_KERNEL void review_islands(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_at(work, LS_MIRRORED_BODIES, thread);
    if (spot.status != LS_ROW_AWAKE) return;
    const ls_tuning *tuning = &spot.state->tuning;
    const uint32_t traits = work->seats[work->seats[thread].island].traits;
    const bool is_ready = !(traits & LS_HELD_BY_CARRIER) && !(traits & ISLAND_IS_RESTLESS) &&
                          (traits || !is_falling(read_body(spot.state, spot.id), tuning));
    if (tuning->sleep && (is_ready || spot.state->flags & LS_MIRROR_LISTS_ISLANDS))
        work->reasons[thread] |= LS_NOTE_ISLAND;
}

LS_KERNEL uint32_t reasons_of_joint(const ls_step_work *work, ls_spot spot, const ls_joint_part_ids *parts)
{
    const ls_joint_record *joint = read_joint(spot.state, spot.id);
    if (!joint->framed || joint->broken) return 0;
    const ls_joint_frame_record *frame = read_joint_frame(spot.state, parts->frame);
    if (joint_is_overloaded(frame)) raise_bits(&work->summaries[spot.member].flags, LS_SUMMARY_NEEDS_HOST);
    bool driven = rotation_motor_runs(frame);
    LS_EACH_AXIS (axis, frame->axes) driven = driven || axis_motor_runs(read_joint_axis(spot.state, parts->axes[axis]));
    const uint32_t *bodies = joint_link(spot.state, spot.id)->bodies;
    const bool settles =
        read_body(spot.state, bodies[0])->rest_time > 0.0f || read_body(spot.state, bodies[1])->rest_time > 0.0f;
    return driven && settles ? LS_NOTE_MOTOR : 0;
}

LS_KERNEL uint32_t reasons_of_contact(ls_spot spot, const ls_watched *watched)
{
    const ls_mirrored_contact *own = mirrored_contact(spot.state, spot.id);
    if (!(own->link.kind & (LS_CONTACT_REPORTS | LS_CONTACT_HITS)) || spot.state->flags & LS_MIRROR_HOST_WATCHES)
        return 0;
    const ls_contact_record *contact = read_contact(spot.state, spot.id),
                            *leader = read_contact(spot.state, own->leader);
    const bool turns = is_touching(contact, leader) != ((leader->flags & LS_CONTACT_BEGUN) != 0);
    return (own->link.kind & LS_CONTACT_REPORTS && turns) ||
                   (own->link.kind & LS_CONTACT_HITS && is_hit(contact, watched, &spot.state->tuning))
               ? LS_NOTE_EVENT
               : 0;
}

LS_KERNEL void review_constraints(const ls_step_work *work, uint32_t thread)
{
    const ls_spot spot = spot_of_constraint(work, thread);
    uint32_t reasons = 0;
    if (spot.status == LS_ROW_AWAKE)
        reasons = kind_of_constraint(work, thread) == LS_JOINTS
                      ? reasons_of_joint(work, spot, &work->joint_parts[thread])
                      : reasons_of_contact(spot, &work->watched[thread - work->totals[LS_MIRRORED_JOINTS]]);
    work->reasons[work->totals[LS_MIRRORED_BODIES] + thread] = reasons;
}

/* A thread for each of `noted`. In the narrow phase, `work->table` is the contacts', from whose reasons they count. */
LS_KERNEL void write_notes(const ls_step_work *work, uint32_t thread)
{
    const bool is_news = work->table == LS_MIRRORED_CONTACTS;
    const uint32_t bodies = work->totals[LS_MIRRORED_BODIES], contacts = bodies + work->totals[LS_MIRRORED_JOINTS];
    const uint32_t index = work->noted[thread] + (is_news ? contacts : 0);
    const ls_spot spot =
        index < bodies ? spot_at(work, LS_MIRRORED_BODIES, index) : spot_of_constraint(work, index - bodies);
    ls_note note;
    memset(&note, 0, sizeof note);
    note.member = spot.member;
    note.id = spot.id;
    note.list = index < bodies ? LS_BODY_NOTES : index < contacts ? LS_JOINT_NOTES : LS_CONTACT_NOTES;
    note.reasons = (uint8_t)work->reasons[index];
    if (is_news) {
        note.detail = constraint_link(spot.state, LS_CONTACTS, spot.id)->wanted_parts;
    } else if (index < bodies) {
        note.island = work->seats[index].island - (index - spot.id);
        note.detail = (uint16_t)(work->seats[work->seats[index].island].traits & ISLAND_HOLDS);
    } else if (index >= contacts) {
        note.watched = work->watched[index - contacts];
    }
    work->notes[thread] = note;
}
