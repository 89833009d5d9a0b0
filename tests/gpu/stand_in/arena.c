#include "parts.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if LS_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

/* Addresses alone, until they are used. */
#define ARENA_SIZE ((size_t)1 << (sizeof(size_t) > 4 ? 33 : 28))

static size_t pages_for(size_t size)
{
    return (size + ARENA_PAGE - 1) / ARENA_PAGE;
}

static void *reserve(size_t size, int access)
{
    void *start = mmap(NULL, size, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return start == MAP_FAILED ? NULL : start; /* NOLINT(performance-no-int-to-ptr) */
}

static void protect(void *start, size_t size, bool unlocked)
{
    if (mprotect(start, size, unlocked ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) stand_in_stop("mprotect failed");
}

bool arena_open(arena *memory)
{
    *memory = (arena){.start = reserve(ARENA_SIZE, PROT_NONE),
                      .page_use = reserve(pages_for(ARENA_SIZE) * sizeof(uint16_t), PROT_READ | PROT_WRITE)};
    return memory->start && memory->page_use;
}

void arena_close(arena *memory)
{
    if (memory->buffers) stand_in_stop("%u buffers were not released before their device closed", memory->buffers);
    ASAN_UNPOISON_MEMORY_REGION(memory->start, memory->used);
    munmap(memory->start, ARENA_SIZE);
    munmap(memory->page_use, pages_for(ARENA_SIZE) * sizeof(uint16_t));
}

void *arena_allocate(arena *memory, size_t size)
{
    /* As floats: not a number, huge, and large and negative. */
    static const unsigned char rubbish[] = {0xff, 0x7e, 0xcd};
    const size_t span = (pages_for(size) + 1) * ARENA_PAGE, first = memory->used / ARENA_PAGE;
    if (span > ARENA_SIZE - memory->used) return NULL;
    unsigned char *buffer = memory->start + memory->used;
    protect(buffer, size, true);
    memset(buffer, rubbish[first % sizeof rubbish], size);
    protect(buffer, size, false);
    ASAN_POISON_MEMORY_REGION(buffer + size, span - size);
    for (size_t at = 0; at < size; at += ARENA_PAGE)
        memory->page_use[first + at / ARENA_PAGE] = (uint16_t)(size - at < ARENA_PAGE ? size - at : ARENA_PAGE);
    memory->used += span;
    ++memory->buffers;
    return buffer;
}

void arena_release(arena *memory, void *buffer)
{
    const size_t at = (uintptr_t)buffer - (uintptr_t)memory->start, first = at / ARENA_PAGE;
    if (!arena_has_byte(memory, at) || at % ARENA_PAGE || (first && memory->page_use[first - 1]))
        stand_in_stop("%p is released, and is no buffer of this device", buffer);
    size_t size = 0;
    for (uint16_t *use = &memory->page_use[first]; *use; size += ARENA_PAGE) *use++ = 0;
    madvise(buffer, size, MADV_DONTNEED);
    ASAN_POISON_MEMORY_REGION(buffer, size);
    --memory->buffers;
}

void arena_unlock(const arena *memory, bool unlocked)
{
    protect(memory->start, memory->used, unlocked);
}
