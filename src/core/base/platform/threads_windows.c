#include "core/base/memory.h"
#include "core/base/platform.h"

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

struct ls_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
};

struct ls_thread {
    HANDLE handle;
    void (*run)(void *argument);
    void *argument;
};

ls_monitor *ls_monitor_create(const ls_allocator *allocator)
{
    ls_monitor *monitor = ls_allocate(allocator, 1, sizeof *monitor);
    if (monitor) *monitor = (ls_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return monitor;
}

void ls_monitor_destroy(ls_monitor *monitor, const ls_allocator *allocator)
{
    ls_release(allocator, monitor, 1, sizeof *monitor);
}

void ls_monitor_lock(ls_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void ls_monitor_unlock(ls_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void ls_monitor_wait(ls_monitor *monitor)
{
    SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0);
}

void ls_monitor_wake_all(ls_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->condition);
}

static unsigned __stdcall thread_main(void *argument)
{
    const ls_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

ls_thread *ls_thread_start(void (*run)(void *argument), void *argument, const ls_allocator *allocator)
{
    ls_thread *thread = ls_allocate(allocator, 1, sizeof *thread);
    if (!thread) return NULL;
    *thread = (ls_thread){NULL, run, argument};
    const uintptr_t handle =
        _beginthreadex(NULL, LS_STACK_BYTES, thread_main, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->handle = (HANDLE)handle; /* NOLINT(performance-no-int-to-ptr): the system's way */
    if (handle) return thread;
    ls_release(allocator, thread, 1, sizeof *thread);
    return NULL;
}

void ls_thread_join(ls_thread *thread, const ls_allocator *allocator)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    ls_release(allocator, thread, 1, sizeof *thread);
}

void ls_thread_yield(void)
{
    SwitchToThread();
}

uint64_t ls_clock_ns(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)now.QuadPart, rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * 1000000000U + ticks % rate * 1000000000U / rate;
}
