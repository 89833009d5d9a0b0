#include "net/frames.h"

bool ls_frames_reserve(ls_frames *frames, const ls_allocator *allocator, uint32_t count, uint32_t input_size)
{
    frames->input_size = input_size;
    if (!LS_RESIZE(allocator, frames->ring, count) ||
        !LS_RESIZE(allocator, frames->inputs, (uint64_t)count * LS_MAX_PLAYERS * input_size))
        return false;
    ls_frames_clear(frames);
    return true;
}

void ls_frames_free(ls_frames *frames, const ls_allocator *allocator)
{
    LS_FREE(allocator, frames->ring);
    LS_FREE(allocator, frames->inputs);
}

void ls_frames_clear(ls_frames *frames)
{
    for (uint32_t i = 0; i < frames->ring.count; ++i) frames->ring.items[i] = (ls_frame){.step = UINT64_MAX};
}

ls_frame *ls_frame_find(const ls_frames *frames, uint64_t step)
{
    ls_frame *frame = &frames->ring.items[step % frames->ring.count];
    return frame->step == step ? frame : NULL;
}

ls_frame *ls_frame_open(ls_frames *frames, uint64_t step)
{
    ls_frame *frame = &frames->ring.items[step % frames->ring.count];
    if (frame->step != step) *frame = (ls_frame){.step = step};
    return frame;
}

unsigned char *ls_frame_input(const ls_frames *frames, uint64_t step, uint32_t seat)
{
    return frames->inputs.items + ((size_t)(step % frames->ring.count) * LS_MAX_PLAYERS + seat) * frames->input_size;
}

static uint64_t changed_bytes(const unsigned char *input, const unsigned char *previous, uint32_t size)
{
    uint64_t changed = 0;
    for (uint32_t i = 0; i < size; ++i) changed |= (uint64_t)(input[i] != (previous ? previous[i] : 0)) << i;
    return changed;
}

uint32_t ls_input_cost(const unsigned char *input, const unsigned char *previous, uint32_t size)
{
    uint32_t cost = (size + 7) / 8;
    for (uint64_t changed = changed_bytes(input, previous, size); changed; changed &= changed - 1) ++cost;
    return cost;
}

void ls_put_input(ls_draft *draft, const unsigned char *input, const unsigned char *previous, uint32_t size)
{
    const uint64_t changed = changed_bytes(input, previous, size);
    ls_put(draft, changed, (size + 7) / 8);
    for (uint32_t i = 0; i < size; ++i)
        if (changed >> i & 1) ls_put(draft, input[i], 1);
}

void ls_take_input(ls_reader *packet, unsigned char *input, uint32_t size)
{
    const uint64_t changed = ls_read_uint(packet, (size + 7) / 8);
    for (uint32_t i = 0; i < size; ++i)
        if (changed >> i & 1) input[i] = (unsigned char)ls_take(packet, 1);
}
