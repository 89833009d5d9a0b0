/* Four lanes on AArch64. ARMv7's NEON always flushes subnormals, so it gets scalar code. See lane.h. */
#pragma once
#include <arm_neon.h>

#define LS_LANES 4
#define LS_ON_BACKEND(name) name##_neon

typedef float32x4_t lane;
typedef uint32x4_t lane_word;
typedef uint32x4_t lane_mask;

#define lane_of vdupq_n_f32
#define lane_sqrt vsqrtq_f32
#define lane_abs vabsq_f32
#define lane_less vcltq_f32
#define lane_less_equal vcleq_f32
#define lane_select vbslq_f32
#define lane_from_word(value) vcvtq_f32_s32(vreinterpretq_s32_u32(value))
#define mask_and vandq_u32
#define mask_or vorrq_u32
#define mask_not vmvnq_u32

/* NEON's own minimum and maximum treat NaN and the zeros differently from x86's. */
LS_KERNEL lane lane_min(lane a, lane b)
{
    return lane_select(lane_less(a, b), a, b);
}

LS_KERNEL lane lane_max(lane a, lane b)
{
    return lane_select(lane_less(b, a), a, b);
}

LS_KERNEL uint32_t mask_bits(lane_mask mask)
{
    const lane_word weights = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, weights));
}

LS_KERNEL void lane_transpose(const lane in[4], lane out[4])
{
    const lane a = vzip1q_f32(in[0], in[2]), b = vzip1q_f32(in[1], in[3]);
    const lane c = vzip2q_f32(in[0], in[2]), d = vzip2q_f32(in[1], in[3]);
    out[0] = vzip1q_f32(a, b);
    out[1] = vzip2q_f32(a, b);
    out[2] = vzip1q_f32(c, d);
    out[3] = vzip2q_f32(c, d);
}

#include "core/base/lanes/rows_of_four.h"
