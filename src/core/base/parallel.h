/* Running work on a job system. Each job sets the float mode for itself. */
#pragma once
#include <lockstep/jobs.h>

/* `worker` is below the job system's thread count, and no two calls at the same time share one. */
typedef void ls_worker_fn(void *context, uint32_t worker);
typedef void ls_range_fn(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* Calls `work` once for each worker below `count`. The calls may not run at the same time, so one may wait only for
 * work that another has already begun. */
void ls_run_workers(const ls_job_system *jobs, uint32_t count, ls_worker_fn *work, void *context);

/* Covers 0 to `count` in ranges that begin at multiples of `grain`. The caller has set the float mode. */
void ls_parallel_for(const ls_job_system *jobs, uint32_t count, uint32_t grain, ls_range_fn *work, void *context);

/* One turn of a busy wait; `turns` starts at 0. It soon gives up the processor, as the thread being waited for may need
 * it. */
void ls_wait_briefly(uint32_t *turns);
