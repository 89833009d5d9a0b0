/* The back ends in this build, narrowest first, for declaring and listing what each compiles:
 * LS_EACH_BACKEND(X) expands X(suffix, id) for each. */
#pragma once
#include <lockstep/world.h>

#if defined(LS_HAS_AVX512)
#define LS_EACH_VECTOR_BACKEND(X) X(sse2, LS_BACKEND_SSE2) X(avx2, LS_BACKEND_AVX2) X(avx512, LS_BACKEND_AVX512)
#elif defined(LS_HAS_SSE2)
#define LS_EACH_VECTOR_BACKEND(X) X(sse2, LS_BACKEND_SSE2) X(avx2, LS_BACKEND_AVX2)
#elif defined(LS_HAS_NEON)
#define LS_EACH_VECTOR_BACKEND(X) X(neon, LS_BACKEND_NEON)
#elif defined(LS_HAS_SIMD128)
#define LS_EACH_VECTOR_BACKEND(X) X(simd128, LS_BACKEND_SIMD128)
#else
#define LS_EACH_VECTOR_BACKEND(X)
#endif

#define LS_EACH_BACKEND(X) X(scalar, LS_BACKEND_SCALAR) LS_EACH_VECTOR_BACKEND(X)
