#include "core/base/parallel.h"

#include "core/base/float_mode.h"
#include "core/base/memory.h"
#include "core/base/platform.h"
#include "core/base/scalar.h"

#include <stdatomic.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { TURNS_BEFORE_YIELDING = 256, RANGES_FOR_EACH_WORKER = 16 };

void ls_wait_briefly(uint32_t *turns)
{
    if (*turns >= TURNS_BEFORE_YIELDING) {
        ls_thread_yield();
        return;
    }
    ++*turns;
#if defined(__SSE2__)
    _mm_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

typedef struct worker_call {
    ls_worker_fn *work;
    void *context;
} worker_call;

static void run_worker(void *argument, uint32_t index)
{
    const worker_call *call = argument;
    const ls_float_mode mode = ls_float_mode_enter();
    call->work(call->context, index);
    ls_float_mode_leave(mode);
}

void ls_run_workers(const ls_job_system *jobs, uint32_t count, ls_worker_fn *work, void *context)
{
    worker_call call = {work, context};
    if (count <= 1) {
        run_worker(&call, 0);
        return;
    }
    const ls_float_mode mode = ls_float_mode_enter();
    jobs->run(jobs->context, run_worker, &call, count);
    ls_float_mode_resume(mode);
}

typedef struct range_loop {
    struct {
        _Alignas(LS_ALIGNMENT) atomic_uint next;
    } shares[LS_MAX_THREADS];
    ls_range_fn *work;
    void *context;
    uint32_t count, length, share_size, workers;
} range_loop;

/* A worker begins with the same share of every loop, so records tend to stay in one cache from stage to stage. */
static void take_ranges(void *context, uint32_t worker)
{
    range_loop *loop = context;
    for (uint32_t i = 0; i < loop->workers; ++i) {
        const uint32_t owner = (worker + i) % loop->workers;
        const uint32_t end = u32_min((owner + 1) * loop->share_size, loop->count);
        atomic_uint *next = &loop->shares[owner].next;
        while (atomic_load_explicit(next, memory_order_relaxed) < end) {
            const uint32_t begin = atomic_fetch_add_explicit(next, loop->length, memory_order_relaxed);
            if (begin < end) loop->work(loop->context, begin, u32_min(begin + loop->length, end), worker);
        }
    }
}

void ls_parallel_for(const ls_job_system *jobs, uint32_t count, uint32_t grain, ls_range_fn *work, void *context)
{
    const uint32_t grains = u32_divide_up(count, grain), workers = u32_min(count / grain, jobs->thread_count);
    if (workers <= 1) {
        if (count) work(context, 0, count, 0);
        return;
    }
    range_loop loop;
    loop.work = work;
    loop.context = context;
    loop.count = count;
    loop.length = grain * u32_divide_up(grains, workers * RANGES_FOR_EACH_WORKER);
    loop.share_size = grain * u32_divide_up(grains, workers);
    loop.workers = workers;
    for (uint32_t i = 0; i < workers; ++i) atomic_init(&loop.shares[i].next, i * loop.share_size);
    ls_run_workers(jobs, workers, take_ranges, &loop);
}
