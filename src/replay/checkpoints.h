/* States between a replay's keyframes, kept as its players pass them so that a later seek has less to simulate. They
 * lie evenly after each keyframe, and twice as far apart each time that they outgrow their memory. */
#pragma once
#include "replay/format.h"

enum { LS_CLOSEST_CHECKPOINTS = 64 };

typedef enum ls_checkpoint_form {
    LS_CHECKPOINT_IMAGE,
    LS_CHECKPOINT_TRACED, /* an image that is the file's own, so the next trace applies to it */
    LS_CHECKPOINT_CHANGES /* a trace from the keyframe, so that what rests takes no room */
} ls_checkpoint_form;

typedef struct ls_checkpoint {
    uint32_t segment;
    uint64_t steps; /* after the segment's keyframe */
    bool approximate;
    ls_checkpoint_form form;
    unsigned char *bytes;
    size_t size, image_size;
} ls_checkpoint;

/* Start with all zero but the allocator, and reset it. */
typedef struct ls_checkpoints {
    const ls_allocator *allocator;
    LS_ARRAY(ls_checkpoint) kept; /* by segment and steps */
    uint64_t spacing, bytes, most_bytes;
} ls_checkpoints;

/* Frees them all. */
void ls_checkpoints_reset(ls_checkpoints *all, uint64_t most_bytes);

/* Whether one of that place and image size belongs among them and is not there yet. */
bool ls_checkpoints_want(const ls_checkpoints *all, const ls_checkpoint *offered);
/* Copies the bytes of one that is wanted. They only save time, so a refusal of memory is no error. */
void ls_checkpoints_add(ls_checkpoints *all, ls_checkpoint offered, const unsigned char *bytes);
/* The last in the segment that is at most `steps` after its keyframe, or NULL. Valid until one is added. */
const ls_checkpoint *ls_checkpoints_find(const ls_checkpoints *all, uint32_t segment, uint64_t steps,
                                         bool approximate_too);
