/* Sixteen lanes. See lane.h. */
#pragma once
#include <immintrin.h>

#define LS_LANES 16
#define LS_ON_BACKEND(name) name##_avx512
#define LS_X86(name) _mm512_##name
#include "core/base/lanes/x86.h"

typedef __mmask16 lane_mask;

#define lane_less(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)
#define lane_less_equal(a, b) _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)
#define lane_select(mask, a, b) _mm512_mask_blend_ps(mask, b, a)
#define mask_and(a, b) ((lane_mask)((a) & (b)))
#define mask_or(a, b) ((lane_mask)((a) | (b)))
#define mask_not(mask) ((lane_mask) ~(mask))
#define mask_bits(mask) ((uint32_t)(mask))

LS_KERNEL lane lane_load_two_rows(const void *low, const void *high, size_t offset)
{
    const __m256 first = _mm256_loadu_ps((const float *)((const char *)low + offset));
    return _mm512_insertf32x8(_mm512_castps256_ps512(first),
                              _mm256_loadu_ps((const float *)((const char *)high + offset)), 1);
}

LS_KERNEL void lane_store_two_rows(void *low, void *high, size_t offset, lane both)
{
    _mm256_storeu_ps((float *)((char *)low + offset), _mm512_castps512_ps256(both));
    _mm256_storeu_ps((float *)((char *)high + offset), _mm512_extractf32x8_ps(both, 1));
}

LS_KERNEL void lane_gather(const void *const rows[LS_LANES], size_t offset, lane lanes[8])
{
    LS_UNROLL for (int i = 0; i < 4; ++i)
    {
        const lane a = lane_load_two_rows(rows[i], rows[i + 4], offset);
        const lane b = lane_load_two_rows(rows[i + 8], rows[i + 12], offset);
        lanes[i] = _mm512_shuffle_f32x4(a, b, 0x88);
        lanes[i + 4] = _mm512_shuffle_f32x4(a, b, 0xdd);
    }
    lane_transpose(lanes, lanes);
    lane_transpose(lanes + 4, lanes + 4);
}

LS_KERNEL void lane_scatter(void *const rows[LS_LANES], size_t offset, const lane lanes[8])
{
    const __m512i front = _mm512_setr_epi32(0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23);
    const __m512i back = _mm512_add_epi32(front, _mm512_set1_epi32(8));
    lane first[4], second[4];
    lane_transpose(lanes, first);
    lane_transpose(lanes + 4, second);
    LS_UNROLL for (int i = 0; i < 4; ++i)
    {
        lane_store_two_rows(rows[i], rows[i + 4], offset, _mm512_permutex2var_ps(first[i], front, second[i]));
        lane_store_two_rows(rows[i + 8], rows[i + 12], offset, _mm512_permutex2var_ps(first[i], back, second[i]));
    }
}
