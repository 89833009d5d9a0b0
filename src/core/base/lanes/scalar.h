/* One lane: any processor, and the GPU. See lane.h. */
#pragma once

#define LS_LANES 1
#define LS_ON_BACKEND(name) name##_scalar

typedef float lane;
typedef uint32_t lane_word;
typedef uint32_t lane_mask;

#define lane_sqrt float_sqrt
#define lane_abs float_abs
#define lane_min float_min
#define lane_max float_max
#define lane_of(value) ((float)(value))
#define lane_from_word(value) ((float)(int32_t)(value))
#define lane_less(a, b) ((lane_mask)((a) < (b)))
#define lane_less_equal(a, b) ((lane_mask)((a) <= (b)))
#define mask_and(a, b) ((a) & (b))
#define mask_or(a, b) ((a) | (b))
#define mask_not(mask) ((mask) ^ 1U)
#define mask_bits(mask) (mask)

LS_KERNEL lane lane_select(lane_mask mask, lane a, lane b)
{
    return mask ? a : b;
}

LS_KERNEL void lane_gather(const void *const rows[LS_LANES], size_t offset, lane lanes[8])
{
    memcpy(lanes, LS_WORD_ALIGNED((const char *)rows[0] + offset), 8 * sizeof(lane));
}

LS_KERNEL void lane_scatter(void *const rows[LS_LANES], size_t offset, const lane lanes[8])
{
    memcpy(LS_WORD_ALIGNED((char *)rows[0] + offset), lanes, 8 * sizeof(lane));
}
