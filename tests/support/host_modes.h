/* The float modes that a game, or a driver in its process, may leave set. Mode 0 is the standard one. */
#pragma once
#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
enum { HOST_MODES = 8 };

static inline void flush_subnormals(bool flush)
{
    const unsigned int bits = 0x8040;
    _mm_setcsr((_mm_getcsr() & ~bits) | (flush ? bits : 0));
}
#elif defined(__arm__)
enum { HOST_MODES = 8 };

static inline void flush_subnormals(bool flush)
{
    const uint32_t bit = UINT32_C(1) << 24;
    uint32_t control;
    __asm__ volatile("vmrs %0, fpscr" : "=r"(control));
    __asm__ volatile("vmsr fpscr, %0" : : "r"((control & ~bit) | (flush ? bit : 0)));
}
#elif defined(__aarch64__)
enum { HOST_MODES = 8 };

static inline void flush_subnormals(bool flush)
{
    const uint64_t bit = UINT64_C(1) << 24;
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"((control & ~bit) | (flush ? bit : 0)));
}
#elif defined(__wasm__)
enum { HOST_MODES = 1 };
#else
enum { HOST_MODES = 4 };
#define flush_subnormals(flush) ((void)0)
#endif

static inline void set_host_mode(int mode)
{
#ifdef __wasm__
    (void)mode;
#else
    const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)fesetround(roundings[mode % 4]);
    flush_subnormals(mode >= 4);
#endif
}

/* Equal for equal modes. */
static inline unsigned host_mode_bits(void)
{
#ifdef __SSE2__
    return _mm_getcsr() & ~0x3fU;
#else
    return (unsigned)fegetround();
#endif
}
