#include "core/dynamics/joint_batches.h"

#include "core/state/joint_parts.h"

void ls_find_joint_parts(ls_framed_batch *parts, const ls_batch *batch, uint32_t width, const ls_state *state)
{
    const ls_joint_record *joints = (const ls_joint_record *)state->tables[LS_SECTION_JOINTS].records;
    parts->locked = parts->driven = 0;
    for (uint32_t at = 0; at < width; ++at) {
        const uint32_t id = find_joint_frame(state, joints[batch->slots[at]].key);
        const ls_joint_frame_record *frame = read_joint_frame(state, id);
        parts->frames[at] = state->tables[LS_SECTION_JOINT_FRAMES].slot_of[id];
        LS_EACH_AXIS (axis, frame->axes & ~parts->driven) memset(parts->axes[axis], 0xff, sizeof parts->axes[axis]);
        LS_EACH_AXIS (axis, frame->axes)
            parts->axes[axis][at] =
                state->tables[LS_SECTION_JOINT_DRIVES].slot_of[find_joint_axis(state, frame->joint, axis)];
        parts->locked |= frame->locked;
        parts->driven |= frame->axes;
    }
}
