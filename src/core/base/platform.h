/* Threads, the clock and processor detection. With file.h, this is all that a port has to write; see platform/. */
#pragma once
#include <lockstep/world.h>

#if defined(__wasm__) || defined(LS_NO_SYSTEM)
#define LS_HAS_THREADS 0
#else
#define LS_HAS_THREADS 1
#endif

/* For each thread that the library starts. Some systems would give as little as 128 KB. */
#define LS_STACK_BYTES (1 << 20)

/* A lock with one condition to wait on. */
typedef struct ls_monitor ls_monitor;

/* NULL if the system or the allocator refuses. */
ls_monitor *ls_monitor_create(const ls_allocator *allocator);
void ls_monitor_destroy(ls_monitor *monitor, const ls_allocator *allocator);
void ls_monitor_lock(ls_monitor *monitor);
void ls_monitor_unlock(ls_monitor *monitor);
/* With the lock held. It may return early. */
void ls_monitor_wait(ls_monitor *monitor);
void ls_monitor_wake_all(ls_monitor *monitor);

typedef struct ls_thread ls_thread;

/* NULL if the system or the allocator refuses. */
ls_thread *ls_thread_start(void (*run)(void *argument), void *argument, const ls_allocator *allocator);
void ls_thread_join(ls_thread *thread, const ls_allocator *allocator);
void ls_thread_yield(void);

/* Nanoseconds from any start. For statistics and idle waits only. */
uint64_t ls_clock_ns(void);

/* Whether the processor and the system can run a back end that this build has. */
bool ls_processor_runs(ls_backend backend);

/* Such as "x86_64-linux gcc 12.2.0", for replay headers. */
const char *ls_platform_name(void);
