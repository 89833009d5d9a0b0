/* What SSE2, AVX2 and AVX-512 spell alike. The includer defines LS_X86(name) as the intrinsic of its width. */
#pragma once

typedef float lane __attribute__((vector_size(4 * LS_LANES)));
typedef uint32_t lane_word __attribute__((vector_size(4 * LS_LANES)));
typedef int32_t lane_signed __attribute__((vector_size(4 * LS_LANES)));

#define lane_of LS_X86(set1_ps)
#define lane_sqrt LS_X86(sqrt_ps)
#define lane_min LS_X86(min_ps)
#define lane_max LS_X86(max_ps)
#define lane_abs(value) ((lane)((lane_word)(value)&0x7fffffffU))
#define lane_from_word(value) __builtin_convertvector((lane_signed)(value), lane)

/* Transposes the 4 by 4 block in each 128 bits. */
LS_KERNEL void lane_transpose(const lane in[4], lane out[4])
{
    const lane a = LS_X86(unpacklo_ps)(in[0], in[1]), b = LS_X86(unpacklo_ps)(in[2], in[3]);
    const lane c = LS_X86(unpackhi_ps)(in[0], in[1]), d = LS_X86(unpackhi_ps)(in[2], in[3]);
    out[0] = LS_X86(shuffle_ps)(a, b, 0x44);
    out[1] = LS_X86(shuffle_ps)(a, b, 0xee);
    out[2] = LS_X86(shuffle_ps)(c, d, 0x44);
    out[3] = LS_X86(shuffle_ps)(c, d, 0xee);
}

#if LS_LANES < 16
typedef lane lane_mask;

#define mask_and LS_X86(and_ps)
#define mask_or LS_X86(or_ps)
#define mask_not(mask) ((lane) ~(lane_word)(mask))
#define mask_bits(mask) ((uint32_t)LS_X86(movemask_ps)(mask))
#endif
