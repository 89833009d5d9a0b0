#include "core/base/float_mode.h"

#include "core/base/compiler.h"

#if defined(__i386__) || (defined(__x86_64__) && !defined(_WIN32))
/* The x87 unit's control word counts too, and is the high half: glibc prints numbers by it, and on i386 unsigned and
 * 64-bit integers become floats there. */
#include <xmmintrin.h>
static uint32_t read_mode(void)
{
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (uint32_t)x87 << 16 | _mm_getcsr();
}

static void write_mode(uint32_t mode)
{
    const uint16_t x87 = (uint16_t)(mode >> 16);
    __asm__ volatile("fldcw %0" : : "m"(x87));
    _mm_setcsr(mode & 0xffffU);
}
#define STANDARD_MODE 0x037f1f80U
#define READ_MODE(mode) ((mode) = read_mode())
#define WRITE_MODE(mode) write_mode(mode)
#define STATUS_BITS 0x3fU
typedef uint32_t mode_register;
#elif defined(__SSE2__) || defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
/* All exceptions masked. The low six bits only report them, and writing the register is slow, so they are ignored. */
#define STANDARD_MODE 0x1f80U
#define READ_MODE(mode) ((mode) = _mm_getcsr())
#define WRITE_MODE(mode) _mm_setcsr(mode)
#define STATUS_BITS 0x3fU
typedef unsigned int mode_register;
#elif defined(_M_ARM64) && !LS_GNU_C
#include <intrin.h>
#define FPCR 0x5a20 /* ARM64_FPCR, without <windows.h> */
#define READ_MODE(mode) ((mode) = (mode_register)_ReadStatusReg(FPCR))
#define WRITE_MODE(mode) _WriteStatusReg(FPCR, (__int64)(mode))
typedef uint64_t mode_register;
#elif defined(__aarch64__)
#define READ_MODE(mode) __asm__ volatile("mrs %0, fpcr" : "=r"(mode))
#define WRITE_MODE(mode) __asm__ volatile("msr fpcr, %0" : : "r"(mode))
typedef uint64_t mode_register;
#elif defined(__arm__)
#define READ_MODE(mode) __asm__ volatile("vmrs %0, fpscr" : "=r"(mode))
#define WRITE_MODE(mode) __asm__ volatile("vmsr fpscr, %0" : : "r"(mode))
#define STATUS_BITS 0xf800009fU
typedef uint32_t mode_register;
#elif defined(__riscv)
#define READ_MODE(mode) __asm__ volatile("frrm %0" : "=r"(mode))
#define WRITE_MODE(mode) __asm__ volatile("fsrm %0" : : "r"(mode))
typedef unsigned long mode_register;
#elif defined(__s390x__)
#define READ_MODE(mode) __asm__ volatile("efpc %0" : "=d"(mode))
#define WRITE_MODE(mode) __asm__ volatile("sfpc %0" : : "d"(mode))
#define STATUS_BITS 0x00ffff00U
typedef uint32_t mode_register;
#elif defined(__wasm__)
#define READ_MODE(mode) ((mode) = 0)
#define WRITE_MODE(mode) ((void)(mode))
typedef uint32_t mode_register;
#else
#error "Say here how this processor's float mode is read and written"
#endif

#ifndef STANDARD_MODE
#define STANDARD_MODE 0U
#endif
#ifndef STATUS_BITS
#define STATUS_BITS 0U
#endif

static int is_standard(mode_register mode)
{
    return (mode | STATUS_BITS) == (STANDARD_MODE | STATUS_BITS);
}

LS_NOINLINE ls_float_mode ls_float_mode_enter(void)
{
    mode_register callers;
    READ_MODE(callers);
    if (!is_standard(callers)) WRITE_MODE((mode_register)STANDARD_MODE);
    return callers;
}

LS_NOINLINE void ls_float_mode_leave(ls_float_mode callers)
{
    if (!is_standard((mode_register)callers)) WRITE_MODE((mode_register)callers);
}
