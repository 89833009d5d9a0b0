#include "core/base/platform.h"

#if defined(__x86_64__) || defined(_M_X64)
#define PROCESSOR "x86_64"
#elif defined(__i386__) || defined(_M_IX86)
#define PROCESSOR "i686"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PROCESSOR "aarch64"
#elif defined(__arm__)
#define PROCESSOR "arm"
#elif defined(__riscv)
#define PROCESSOR "riscv"
#elif defined(__s390x__)
#define PROCESSOR "s390x"
#elif defined(__wasm__)
#define PROCESSOR "wasm"
#else
#define PROCESSOR "unknown"
#endif

#if defined(_WIN32)
#define SYSTEM "windows"
#elif defined(__APPLE__)
#define SYSTEM "apple"
#elif defined(__linux__)
#define SYSTEM "linux"
#elif defined(__wasi__)
#define SYSTEM "wasi"
#else
#define SYSTEM "unknown"
#endif

#define QUOTED(text) #text
#define TEXT_OF(macro) QUOTED(macro)
#if defined(__clang__)
#define COMPILER "clang " TEXT_OF(__clang_major__) "." TEXT_OF(__clang_minor__) "." TEXT_OF(__clang_patchlevel__)
#elif defined(__GNUC__)
#define COMPILER "gcc " TEXT_OF(__GNUC__) "." TEXT_OF(__GNUC_MINOR__) "." TEXT_OF(__GNUC_PATCHLEVEL__)
#elif defined(_MSC_VER)
#define COMPILER "msvc " TEXT_OF(_MSC_VER)
#else
#define COMPILER "unknown"
#endif

const char *ls_platform_name(void)
{
    return PROCESSOR "-" SYSTEM " " COMPILER;
}

#if defined(LS_HAS_AVX2) && defined(_WIN32)
/* Microsoft's run-time library lacks the tables behind __builtin_cpu_supports. */
#include <cpuid.h>

/* Whether the processor has those features, and the system saves those registers. */
static bool has_features(unsigned features, unsigned registers)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE)) return false;
    __asm__("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & registers) == registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & features) == features;
}
#endif

bool ls_processor_runs(ls_backend backend)
{
#if defined(LS_HAS_AVX2) && defined(_WIN32)
    if (backend == LS_BACKEND_AVX2) return has_features(bit_AVX2, 0x06);
    if (backend == LS_BACKEND_AVX512) return has_features(bit_AVX512F | bit_AVX512DQ | bit_AVX512VL, 0xe6);
#elif defined(LS_HAS_AVX2)
    __builtin_cpu_init();
    if (backend == LS_BACKEND_AVX2) return __builtin_cpu_supports("avx2");
    if (backend == LS_BACKEND_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#endif
    /* The other back ends are the least that their targets have. */
    (void)backend;
    return true;
}
