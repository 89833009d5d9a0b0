#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/platform.h"

#include <stdatomic.h>

/* Long enough to span the serial parts of a step, and short against a frame. */
#define NS_BEFORE_SLEEPING 300000U

struct ls_thread_pool {
    ls_allocator allocator;
    ls_monitor *monitor;
    ls_thread *threads[LS_MAX_THREADS];
    uint32_t started;
    /* Whoever clears a bit of `unclaimed` may read the job, which stays in place until `unfinished` is 0. */
    ls_job *job;
    void *argument;
    atomic_uint_least64_t unclaimed;
    atomic_uint numbered, unfinished, sleepers;
    atomic_uint busy, stopping; /* words, as gcc 12 on RISC-V needs a library to exchange a byte */
};

static bool is_unclaimed(ls_thread_pool *pool, uint32_t index)
{
    return atomic_load(&pool->unclaimed) >> index & 1;
}

static bool try_to_run(ls_thread_pool *pool, uint32_t index)
{
    const uint64_t bit = UINT64_C(1) << index;
    if (!is_unclaimed(pool, index) || !(atomic_fetch_and(&pool->unclaimed, ~bit) & bit)) return false;
    pool->job(pool->argument, index);
    atomic_fetch_sub(&pool->unfinished, 1);
    return true;
}

static bool has_news(ls_thread_pool *pool, uint32_t index)
{
    return is_unclaimed(pool, index) || atomic_load(&pool->stopping);
}

static void wait_for_news(ls_thread_pool *pool, uint32_t index)
{
    const uint64_t start = ls_clock_ns();
    for (uint32_t turns = 0; ls_clock_ns() - start < NS_BEFORE_SLEEPING; ls_wait_briefly(&turns))
        if (has_news(pool, index)) return;
    ls_monitor_lock(pool->monitor);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_news(pool, index)) ls_monitor_wait(pool->monitor);
    atomic_fetch_sub(&pool->sleepers, 1);
    ls_monitor_unlock(pool->monitor);
}

/* A thread always takes the same index, and so finds that index's data in its cache. */
static void serve(void *argument)
{
    ls_thread_pool *pool = argument;
    const uint32_t index = atomic_fetch_add(&pool->numbered, 1) + 1;
    while (!atomic_load(&pool->stopping))
        if (!try_to_run(pool, index)) wait_for_news(pool, index);
}

static void wake_sleepers(ls_thread_pool *pool)
{
    if (!atomic_load(&pool->sleepers)) return;
    ls_monitor_lock(pool->monitor);
    ls_monitor_wake_all(pool->monitor);
    ls_monitor_unlock(pool->monitor);
}

static void run(void *context, ls_job *job, void *argument, uint32_t count)
{
    ls_thread_pool *pool = context;
    if (count > LS_MAX_THREADS || atomic_exchange(&pool->busy, true)) {
        for (uint32_t i = 0; i < count; ++i) job(argument, i);
        return;
    }
    pool->job = job;
    pool->argument = argument;

    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < count; ++i) try_to_run(pool, i);
    for (uint32_t turns = 0; atomic_load(&pool->unfinished);) ls_wait_briefly(&turns);
    atomic_store(&pool->busy, false);
}

ls_result ls_thread_pool_create(uint32_t thread_count, const ls_allocator *allocator, ls_thread_pool **pool,
                                ls_error *error)
{
    if (!pool) return LS_FAIL(error, LS_ERROR_INVALID, "pool is NULL");
    *pool = NULL;
    if (thread_count < 1 || thread_count > LS_MAX_THREADS)
        return LS_FAIL(error, LS_ERROR_INVALID, "thread count is %u; it must be from 1 to %d", thread_count,
                       LS_MAX_THREADS);
    ls_thread_pool *made = ls_allocate_zeroed(allocator, 1, sizeof *made);
    if (!made) return LS_OUT_OF_MEMORY(error);
    made->allocator = ls_allocator_or_default(allocator);
    if (!LS_HAS_THREADS) {
        *pool = made;
        return LS_OK;
    }
    made->monitor = ls_monitor_create(allocator);
    for (; made->monitor && made->started + 1 < thread_count; ++made->started) {
        made->threads[made->started] = ls_thread_start(serve, made, allocator);
        if (!made->threads[made->started]) break;
    }
    if (!made->monitor || made->started + 1 < thread_count) {
        ls_thread_pool_destroy(made);
        return LS_FAIL(error, LS_ERROR_MEMORY, "out of memory or threads while starting %u threads", thread_count);
    }
    *pool = made;
    return LS_OK;
}

ls_job_system ls_thread_pool_jobs(ls_thread_pool *pool)
{
    const ls_job_system jobs = {pool, pool ? run : NULL, pool ? pool->started + 1 : 1};
    return jobs;
}

void ls_thread_pool_destroy(ls_thread_pool *pool)
{
    if (!pool) return;
    const ls_allocator allocator = pool->allocator;
    atomic_store(&pool->stopping, true);
    wake_sleepers(pool);
    for (uint32_t i = 0; i < pool->started; ++i) ls_thread_join(pool->threads[i], &allocator);
    if (pool->monitor) ls_monitor_destroy(pool->monitor, &allocator);
    ls_release(&allocator, pool, 1, sizeof *pool);
}
