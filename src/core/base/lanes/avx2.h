/* Eight lanes. See lane.h. */
#pragma once
#include <immintrin.h>

#define LS_LANES 8
#define LS_ON_BACKEND(name) name##_avx2
#define LS_X86(name) _mm256_##name
#include "core/base/lanes/x86.h"

#define lane_less(a, b) _mm256_cmp_ps(a, b, _CMP_LT_OQ)
#define lane_less_equal(a, b) _mm256_cmp_ps(a, b, _CMP_LE_OQ)
#define lane_select(mask, a, b) _mm256_blendv_ps(b, a, mask)

/* Loading by halves lets the load ports do the step of the transpose that crosses 128 bits. */
LS_KERNEL void lane_gather(const void *const rows[LS_LANES], size_t offset, lane lanes[8])
{
    LS_EACH_LANE (i) {
        const size_t at = offset + (size_t)(i / 4) * 16;
        lanes[i] = _mm256_loadu2_m128((const float *)((const char *)rows[i % 4 + 4] + at),
                                      (const float *)((const char *)rows[i % 4] + at));
    }
    lane_transpose(lanes, lanes);
    lane_transpose(lanes + 4, lanes + 4);
}

LS_KERNEL void lane_scatter(void *const rows[LS_LANES], size_t offset, const lane lanes[8])
{
    lane turned[8];
    lane_transpose(lanes, turned);
    lane_transpose(lanes + 4, turned + 4);
    LS_EACH_LANE (i) {
        const size_t at = offset + (size_t)(i / 4) * 16;
        _mm256_storeu2_m128((float *)((char *)rows[i % 4 + 4] + at), (float *)((char *)rows[i % 4] + at), turned[i]);
    }
}
