/* A ring of frames: for each step, who plays and what their inputs are. */
#pragma once
#include "net/wire.h"

/* How far past the final state a frame may be written. The rest of the ring is history. */
enum { LS_FRAMES_AHEAD = 448 };

typedef struct ls_frame {
    uint64_t step;
    uint16_t known;   /* the seats whose inputs have come */
    uint16_t players; /* once sealed */
    bool sealed;      /* it will not change */
    bool has_chain;
    uint32_t chain; /* the leader's, of the state after this step */
} ls_frame;

typedef struct ls_frames {
    LS_ARRAY(ls_frame) ring;
    ls_byte_array inputs;
    uint32_t input_size;
} ls_frames;

bool ls_frames_reserve(ls_frames *frames, const ls_allocator *allocator, uint32_t count, uint32_t input_size);
void ls_frames_free(ls_frames *frames, const ls_allocator *allocator);
void ls_frames_clear(ls_frames *frames);

/* NULL if the ring does not have it. */
ls_frame *ls_frame_find(const ls_frames *frames, uint64_t step);
/* Takes the place of an older one if need be. */
ls_frame *ls_frame_open(ls_frames *frames, uint64_t step);
unsigned char *ls_frame_input(const ls_frames *frames, uint64_t step, uint32_t seat);

/* On the wire an input is a bit for each byte that differs from `previous`, and then those bytes. The first of a run
 * has NULL for `previous`, which stands for zeros. */
static inline uint32_t ls_longest_input(uint32_t size)
{
    return (size + 7) / 8 + size;
}

uint32_t ls_input_cost(const unsigned char *input, const unsigned char *previous, uint32_t size);
void ls_put_input(ls_draft *draft, const unsigned char *input, const unsigned char *previous, uint32_t size);
/* `input` comes in as the previous one. */
void ls_take_input(ls_reader *packet, unsigned char *input, uint32_t size);
