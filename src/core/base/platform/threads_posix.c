#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#include "core/base/memory.h"
#include "core/base/platform.h"

#include <pthread.h>
#include <sched.h>

struct ls_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

struct ls_thread {
    pthread_t handle;
    void (*run)(void *argument);
    void *argument;
};

ls_monitor *ls_monitor_create(const ls_allocator *allocator)
{
    ls_monitor *monitor = ls_allocate(allocator, 1, sizeof *monitor);
    if (monitor && pthread_mutex_init(&monitor->mutex, NULL) == 0) {
        if (pthread_cond_init(&monitor->condition, NULL) == 0) return monitor;
        pthread_mutex_destroy(&monitor->mutex);
    }
    ls_release(allocator, monitor, 1, sizeof *monitor);
    return NULL;
}

void ls_monitor_destroy(ls_monitor *monitor, const ls_allocator *allocator)
{
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    ls_release(allocator, monitor, 1, sizeof *monitor);
}

void ls_monitor_lock(ls_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void ls_monitor_unlock(ls_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void ls_monitor_wait(ls_monitor *monitor)
{
    pthread_cond_wait(&monitor->condition, &monitor->mutex);
}

void ls_monitor_wake_all(ls_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}

static void *thread_main(void *argument)
{
    const ls_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

ls_thread *ls_thread_start(void (*run)(void *argument), void *argument, const ls_allocator *allocator)
{
    ls_thread *thread = ls_allocate(allocator, 1, sizeof *thread);
    pthread_attr_t attributes;
    if (thread && pthread_attr_init(&attributes) == 0) {
        thread->run = run;
        thread->argument = argument;
        pthread_attr_setstacksize(&attributes, LS_STACK_BYTES);
        const bool started = pthread_create(&thread->handle, &attributes, thread_main, thread) == 0;
        pthread_attr_destroy(&attributes);
        if (started) return thread;
    }
    ls_release(allocator, thread, 1, sizeof *thread);
    return NULL;
}

void ls_thread_join(ls_thread *thread, const ls_allocator *allocator)
{
    pthread_join(thread->handle, NULL);
    ls_release(allocator, thread, 1, sizeof *thread);
}

void ls_thread_yield(void)
{
    sched_yield();
}
