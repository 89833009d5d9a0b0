/* For a system without threads, where LS_HAS_THREADS is 0: the library then starts none, and waits for none. */
#include "core/base/platform.h"

ls_monitor *ls_monitor_create(const ls_allocator *allocator)
{
    (void)allocator;
    return NULL;
}

void ls_monitor_destroy(ls_monitor *monitor, const ls_allocator *allocator)
{
    (void)monitor, (void)allocator;
}

void ls_monitor_lock(ls_monitor *monitor)
{
    (void)monitor;
}

void ls_monitor_unlock(ls_monitor *monitor)
{
    (void)monitor;
}

void ls_monitor_wait(ls_monitor *monitor)
{
    (void)monitor;
}

void ls_monitor_wake_all(ls_monitor *monitor)
{
    (void)monitor;
}

ls_thread *ls_thread_start(void (*run)(void *argument), void *argument, const ls_allocator *allocator)
{
    (void)run, (void)argument, (void)allocator;
    return NULL;
}

void ls_thread_join(ls_thread *thread, const ls_allocator *allocator)
{
    (void)thread, (void)allocator;
}

void ls_thread_yield(void)
{
}
