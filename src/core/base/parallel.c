#include "core/base/parallel.h"

#include "core/base/float_mode.h"
#include "core/base/platform.h"
#include "core/base/scalar.h"

#include <stdatomic.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { TURNS_BEFORE_YIELDING = 256, RANGES_FOR_EACH_WORKER = 8 };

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
    ls_range_fn *work;
    void *context;
    uint32_t count, length;
    atomic_uint next;
} range_loop;

static void take_ranges(void *context, uint32_t worker)
{
    range_loop *loop = context;
    for (;;) {
        const uint32_t begin = atomic_fetch_add_explicit(&loop->next, loop->length, memory_order_relaxed);
        if (begin >= loop->count) return;
        loop->work(loop->context, begin, u32_min(begin + loop->length, loop->count), worker);
    }
}

void ls_parallel_for(const ls_job_system *jobs, uint32_t count, uint32_t grain, ls_range_fn *work, void *context)
{
    const uint32_t grains = count / grain, workers = u32_min(grains, jobs->thread_count);
    if (workers <= 1) {
        if (count) work(context, 0, count, 0);
        return;
    }
    range_loop loop = {work, context, count, grain * u32_divide_up(grains, workers * RANGES_FOR_EACH_WORKER), 0};
    ls_run_workers(jobs, workers, take_ranges, &loop);
}
