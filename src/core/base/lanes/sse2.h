/* Four lanes on x86. See lane.h. */
#pragma once
#include <emmintrin.h>

#define LS_LANES 4
#define LS_ON_BACKEND(name) name##_sse2
#define LS_X86(name) _mm_##name
#include "core/base/lanes/x86.h"

#define lane_less _mm_cmplt_ps
#define lane_less_equal _mm_cmple_ps

LS_KERNEL lane lane_select(lane_mask mask, lane a, lane b)
{
    return _mm_or_ps(_mm_and_ps(mask, a), _mm_andnot_ps(mask, b));
}

#include "core/base/lanes/rows_of_four.h"
