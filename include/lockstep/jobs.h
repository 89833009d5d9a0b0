/* Threads. They change how long a step takes and nothing else. */
#pragma once
#include "base.h"

#define LS_MAX_THREADS 64

typedef void ls_job(void *argument, uint32_t index);

/* `run` calls job(argument, i) once for each i below `count`, in any order and on any threads, the calling one too, and
 * returns when all have returned. `count` is at most `thread_count`. The jobs need not run at the same time. */
typedef struct ls_job_system {
    void *context;
    void (*run)(void *context, ls_job *job, void *argument, uint32_t count);
    uint32_t thread_count;
} ls_job_system;

/* The library's own job system, for sharing among worlds. A world that finds it busy works alone meanwhile. */
typedef struct ls_thread_pool ls_thread_pool;

/* `thread_count`, from 1 to LS_MAX_THREADS, includes the thread that steps. On WebAssembly, which has no
 * threads, that is the only one whatever the count. */
LS_API ls_result ls_thread_pool_create(uint32_t thread_count, const ls_allocator *allocator, ls_thread_pool **pool,
                                       ls_error *error);
LS_API ls_job_system ls_thread_pool_jobs(ls_thread_pool *pool);
/* No world may use the pool afterwards. NULL is ignored. */
LS_API void ls_thread_pool_destroy(ls_thread_pool *pool);
