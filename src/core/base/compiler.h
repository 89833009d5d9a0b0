/* What the library asks of the compiler. Every source that does float arithmetic includes this. */
#pragma once
#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "Lockstep cannot be compiled with fast-math: its results would differ between machines"
#endif
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Lockstep needs floats evaluated as floats: use -msse2 -mfpmath=sse on x86, -fexcess-precision=fast on s390x"
#endif
#if defined(__wasm_simd128__) && __clang_major__ <= 14
#error "clang 14 miscompiles WebAssembly SIMD (it moves a load past a store): use a later one, or leave out SIMD"
#endif

/* gcc's extensions, which clang-cl has without saying so. */
#if defined(__GNUC__) || defined(__clang__)
#define LS_GNU_C 1
#else
#define LS_GNU_C 0
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define LS_SANITIZED 1
#elif defined(__has_feature)
#define LS_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define LS_SANITIZED 0
#endif

/* Kernels are pure functions in the common subset of C and C++. LS_KERNEL is always inlined; LS_KERNEL_ROUTINE, for
 * the larger ones, is left to the compiler. */
#if defined(__CUDACC__)
#define LS_KERNEL static __host__ __device__ __forceinline__
#define LS_KERNEL_ROUTINE static __host__ __device__ __noinline__ inline
#elif LS_GNU_C && (!defined(__OPTIMIZE__) || LS_SANITIZED)
/* Inlining without optimising, or under a sanitizer, is slow to compile, and gives huge stack frames. */
#define LS_KERNEL static inline
#define LS_KERNEL_ROUTINE static inline
#elif LS_GNU_C
#define LS_KERNEL static inline __attribute__((always_inline))
#define LS_KERNEL_ROUTINE static inline
#else
#define LS_KERNEL static __forceinline
#define LS_KERNEL_ROUTINE static inline
#endif

#if LS_GNU_C
#define LS_NOINLINE __attribute__((noinline))
#define LS_FLATTEN __attribute__((flatten))
#define LS_ALIGNED(bytes) __attribute__((aligned(bytes)))
#else
#define LS_NOINLINE __declspec(noinline)
#define LS_FLATTEN
#define LS_ALIGNED(bytes) __declspec(align(bytes))
#endif

/* A kernel's rare case, which would slow the common one if it were inlined. */
#if defined(__CUDACC__)
#define LS_KERNEL_APART LS_KERNEL_ROUTINE
#elif LS_GNU_C
#define LS_KERNEL_APART static __attribute__((noinline, unused))
#else
#define LS_KERNEL_APART static LS_NOINLINE
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define LS_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif LS_GNU_C
#define LS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define LS_PRINTF(format_at, first_at)
#endif

#if LS_GNU_C && !defined(__CUDACC__)
#define LS_PREFETCH(address) __builtin_prefetch(address)
#define LS_UNROLL _Pragma("GCC unroll 16")
#else
#define LS_PREFETCH(address) ((void)(address))
#define LS_UNROLL
#endif

/* For memcpy, which a GPU does a byte at a time unless it is told this. UBSan checks that it is true. */
#if defined(__CUDA_ARCH__) || (LS_GNU_C && LS_SANITIZED)
#define LS_WORD_ALIGNED(address) __builtin_assume_aligned((const void *)(address), 4)
#else
#define LS_WORD_ALIGNED(address) (address)
#endif

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define LS_BIG_ENDIAN 1
#else
#define LS_BIG_ENDIAN 0
#endif

#define LS_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
