/* gcc's -fsanitize=kernel-address makes each load and store of the kernels call a function here. */
#include "parts.h"

#include <string.h>

enum { DEEPEST_STACK = 1 << 19 };

static _Thread_local struct {
    const arena *memory;
    uintptr_t stack_top;
    const char *kernel;
} fence;

void fence_in(const arena *memory, const void *stack_top, const char *kernel)
{
    fence.memory = memory;
    fence.stack_top = (uintptr_t)stack_top;
    fence.kernel = kernel;
}

bool fence_holds_on_stack(uintptr_t address)
{
    return fence.stack_top - address < DEEPEST_STACK;
}

#ifdef STAND_IN_FENCED
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names, and gcc's */
extern const char __executable_start[], __data_start[];

static inline void check(uintptr_t address, size_t size, bool writes)
{
    if (fence_holds_on_stack(address) || !size || arena_holds(fence.memory, address, size)) return;
    if (!writes && address >= (uintptr_t)__executable_start && address < (uintptr_t)__data_start) return;
    const bool on_device = address - (uintptr_t)fence.memory->start < fence.memory->used;
    stand_in_stop("the kernel %s %s %zu bytes at %#jx, which is %s", fence.kernel, writes ? "writes" : "reads", size,
                  (uintmax_t)address, on_device ? "outside any buffer" : "not the device's memory");
}

void fence_check(uintptr_t address, size_t size, bool writes)
{
    check(address, size, writes);
}

void *fenced_memcpy(void *to, const void *from, size_t size)
{
    check((uintptr_t)to, size, true);
    check((uintptr_t)from, size, false);
    return memcpy(to, from, size);
}

void *fenced_memset(void *to, int byte, size_t size)
{
    check((uintptr_t)to, size, true);
    return memset(to, byte, size);
}

#define CHECKER(name, parameters, size, writes) \
    void __asan_##name##_noabort parameters;    \
    void __asan_##name##_noabort parameters     \
    {                                           \
        check(address, size, writes);           \
    }
#define CHECKERS(size) \
    CHECKER(load##size, (uintptr_t address), size, false) CHECKER(store##size, (uintptr_t address), size, true)

CHECKERS(1)
CHECKERS(2)
CHECKERS(4)
CHECKERS(8)
CHECKERS(16)
CHECKER(loadN, (uintptr_t address, size_t size), size, false)
CHECKER(storeN, (uintptr_t address, size_t size), size, true)
/* NOLINTEND(bugprone-reserved-identifier) */
#endif
