/* What the stand-in's sources share. */
#pragma once
#include "gpu/driver.h"

/* Prints the reason and aborts. */
_Noreturn void stand_in_stop(const char *format, ...) LS_PRINTF(1, 2);

/* A device's memory. Each buffer starts on a page, with a spare page after it, and no address is used twice. */
typedef struct arena {
    unsigned char *start;
    size_t used;
    uint16_t *page_use; /* how many of each page's bytes are in a buffer */
    uint32_t buffers;
} arena;

enum { ARENA_PAGE = 4096 };

bool arena_open(arena *memory);
void arena_close(arena *memory);
void *arena_allocate(arena *memory, size_t size);
void arena_release(arena *memory, void *buffer);
/* It is locked except while queued work runs. */
void arena_unlock(const arena *memory, bool unlocked);

static inline bool arena_has_byte(const arena *memory, size_t at)
{
    return at < memory->used && at % ARENA_PAGE < memory->page_use[at / ARENA_PAGE];
}

/* Whether all those bytes are in one buffer. */
static inline bool arena_holds(const arena *memory, uintptr_t address, size_t size)
{
    const size_t first = address - (uintptr_t)memory->start, last = first + size - 1;
    if (!arena_has_byte(memory, first) || !arena_has_byte(memory, last)) return false;
    for (size_t page = first / ARENA_PAGE; page < last / ARENA_PAGE; ++page)
        if (memory->page_use[page] < ARENA_PAGE) return false;
    return true;
}

typedef struct kernel_entry {
    const char *name;
    size_t arguments_size;
    void (*run)(const void *arguments, uint32_t thread);
} kernel_entry;

extern const kernel_entry stand_in_kernels[LS_FIRST_POINT_KERNEL], stand_in_point_kernels[LS_POINT_KERNEL_COUNT];

static inline const kernel_entry *kernel_of(ls_kernel_id id)
{
    return id < LS_FIRST_POINT_KERNEL ? &stand_in_kernels[id] : &stand_in_point_kernels[id - LS_FIRST_POINT_KERNEL];
}

/* The threads that run a device's launches. */
typedef struct crew crew;

crew *crew_start(const arena *memory, uint64_t seed);
void crew_run(crew *threads, const ls_launch *launch);
void crew_stop(crew *threads);

/* Until the next call, this thread's kernel may touch only `memory`, constants, and the stack below `stack_top`. */
void fence_in(const arena *memory, const void *stack_top, const char *kernel);
bool fence_holds_on_stack(uintptr_t address);
void fence_check(uintptr_t address, size_t size, bool writes);
void *fenced_memcpy(void *to, const void *from, size_t size);
void *fenced_memset(void *to, int byte, size_t size);

/* Work that waits in a stream. */
typedef struct task {
    enum { TASK_LAUNCH, TASK_COPY, TASK_FILL, TASK_SORT, TASK_SCAN } kind;
    ls_launch launch; /* with its own copy of the arguments */
    ls_sorting sorting;
    ls_workspace workspace;
    void *to;
    const void *from;
    size_t size; /* bytes, or the items of a scan */
    unsigned char byte;
} task;

void task_run(const task *work, crew *threads);
