/* Bodies' records, read across lanes. */
#pragma once
#include "core/base/lane_vector.h"
#include "core/state/records.h"

typedef struct lane_frame {
    lane_word words[8]; /* the key, then the position */
    lane_quat rotation;
    lane3 center;
} lane_frame;

LS_KERNEL void gather_frames(const void *const bodies[LS_LANES], lane_frame *frame)
{
    lane row[8];
    lane_gather(bodies, offsetof(ls_body_record, key), row);
    memcpy(frame->words, row, sizeof row);
    lane_gather(bodies, offsetof(ls_body_record, rotation), row);
    frame->rotation = lane_quat_at(row);
    frame->center = lane3_at(row + 4);
}

/* From one origin to the other, in the world's axes. */
LS_KERNEL lane3 frame_offset(const lane_frame *to, const lane_frame *from)
{
    return lane3_of(lane_difference(to->words + 2, from->words + 2), lane_difference(to->words + 4, from->words + 4),
                    lane_difference(to->words + 6, from->words + 6));
}

/* Where a contact's rider is in its base's frame, and how far that is from the reference pose. */
typedef struct lane_ride {
    lane3 position;
    lane_quat rotation;
    lane3 shift, turn; /* the turn is a rotation vector, good while it is small */
    lane slack;
} lane_ride;

LS_KERNEL lane_ride gather_rides(const void *const contacts[LS_LANES], lane_mat3 base_axes, lane_quat base_rotation,
                                 lane3 offset, lane_quat rider_rotation)
{
    lane row[8];
    lane_gather(contacts, offsetof(ls_contact_record, reference_rotation), row);
    lane_ride ride;
    ride.position = lane_mat3_apply_transposed(base_axes, offset);
    ride.rotation = lane_quat_mul(lane_quat_conjugate(base_rotation), rider_rotation);
    ride.shift = lane3_sub(ride.position, lane3_at(row + 4));
    const lane_quat turn = lane_quat_mul(ride.rotation, lane_quat_conjugate(lane_quat_at(row)));
    ride.turn = lane3_scale(lane_quat_vector(turn), 2.0f * lane_side(turn.w));
    ride.slack = row[7];
    return ride;
}
