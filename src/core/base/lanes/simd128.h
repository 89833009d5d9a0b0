/* Four lanes in WebAssembly. See lane.h. */
#pragma once
#include <wasm_simd128.h>

#define LS_LANES 4
#define LS_ON_BACKEND(name) name##_simd128

typedef float lane __attribute__((vector_size(16)));
typedef uint32_t lane_word __attribute__((vector_size(16)));
typedef v128_t lane_mask;

#define lane_of(value) ((lane)wasm_f32x4_splat(value))
#define lane_sqrt(value) ((lane)wasm_f32x4_sqrt((v128_t)(value)))
#define lane_abs(value) ((lane)wasm_f32x4_abs((v128_t)(value)))
/* These two are compare-and-select, and keep their first operand when the comparison fails. */
#define lane_min(a, b) ((lane)wasm_f32x4_pmin((v128_t)(b), (v128_t)(a)))
#define lane_max(a, b) ((lane)wasm_f32x4_pmax((v128_t)(b), (v128_t)(a)))
#define lane_less(a, b) wasm_f32x4_lt((v128_t)(a), (v128_t)(b))
#define lane_less_equal(a, b) wasm_f32x4_le((v128_t)(a), (v128_t)(b))
#define lane_select(mask, a, b) ((lane)wasm_v128_bitselect((v128_t)(a), (v128_t)(b), mask))
#define lane_from_word(value) ((lane)wasm_f32x4_convert_i32x4((v128_t)(value)))
#define mask_and wasm_v128_and
#define mask_or wasm_v128_or
#define mask_not wasm_v128_not
#define mask_bits(mask) ((uint32_t)wasm_i32x4_bitmask(mask))

LS_KERNEL void lane_transpose(const lane in[4], lane out[4])
{
    const lane a = __builtin_shufflevector(in[0], in[1], 0, 4, 1, 5);
    const lane b = __builtin_shufflevector(in[2], in[3], 0, 4, 1, 5);
    const lane c = __builtin_shufflevector(in[0], in[1], 2, 6, 3, 7);
    const lane d = __builtin_shufflevector(in[2], in[3], 2, 6, 3, 7);
    out[0] = __builtin_shufflevector(a, b, 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(a, b, 2, 3, 6, 7);
    out[2] = __builtin_shufflevector(c, d, 0, 1, 4, 5);
    out[3] = __builtin_shufflevector(c, d, 2, 3, 6, 7);
}

#include "core/base/lanes/rows_of_four.h"
