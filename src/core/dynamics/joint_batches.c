#include "core/dynamics/joint_batches.h"

#include "core/state/joint_parts.h"

static const ls_joint_frame_record *frame_in_slot(const ls_state *state, uint32_t slot)
{
    return (const ls_joint_frame_record *)state->tables[LS_SECTION_JOINT_FRAMES].records + slot;
}

static void swap(uint32_t *a, uint32_t *b)
{
    const uint32_t kept = *a;
    *a = *b;
    *b = kept;
}

static void swap_lanes(ls_batch *a, uint32_t in_a, ls_batch *b, uint32_t in_b)
{
    swap(&a->slots[in_a], &b->slots[in_b]);
    for (int side = 0; side < 2; ++side) {
        swap(&a->nodes[side][in_a], &b->nodes[side][in_b]);
        swap(&a->body_slots[side][in_a], &b->body_slots[side][in_b]);
    }
}

void ls_find_joint_frames(ls_framed_batch *parts, ls_batch *batches, uint32_t count, uint32_t width,
                          const ls_state *state)
{
    const ls_joint_record *joints = (const ls_joint_record *)state->tables[LS_SECTION_JOINTS].records;
    const uint32_t *slot_of = state->tables[LS_SECTION_JOINT_FRAMES].slot_of, width_bits = lowest_bit(width);
    for (uint32_t i = 0, turning = 0; i < count; ++i)
        for (uint32_t at = 0; at < batches[i].count; ++at) {
            parts[i].frames[at] = slot_of[find_joint_frame(state, joints[batches[i].slots[at]].key)];
            if (frame_in_slot(state, parts[i].frames[at])->locked & LS_LOCK_ROTATION) continue;
            const uint32_t front = turning >> width_bits, in_front = turning++ & (width - 1);
            swap_lanes(&batches[front], in_front, &batches[i], at);
            swap(&parts[front].frames[in_front], &parts[i].frames[at]);
        }
    uint32_t *last = parts[count - 1].frames;
    for (uint32_t at = batches[count - 1].count; at < width; ++at) last[at] = last[at - 1];
}

void ls_find_joint_axes(ls_framed_batch *parts, uint32_t width, const ls_state *state)
{
    parts->locked = parts->driven = 0;
    for (uint32_t at = 0; at < width; ++at) {
        const ls_joint_frame_record *frame = frame_in_slot(state, parts->frames[at]);
        LS_EACH_AXIS (axis, frame->axes & ~parts->driven) memset(parts->axes[axis], 0xff, sizeof parts->axes[axis]);
        LS_EACH_AXIS (axis, frame->axes)
            parts->axes[axis][at] =
                state->tables[LS_SECTION_JOINT_DRIVES].slot_of[find_joint_axis(state, frame->joint, axis)];
        parts->locked |= frame->locked;
        parts->driven |= frame->axes;
    }
}
