/* Verifies replays side by side, so that their worlds share each step's launches on a GPU. */
#include "core/base/sized.h"
#include "replay/verify.h"

#include <lockstep/gpu.h>

typedef struct convoy {
    ls_verify_job *jobs;
    ls_verifier *verifiers;
    /* For each job that is not over. */
    uint32_t *running, count;
    ls_world **worlds;
    ls_result *results;
} convoy;

/* A job that is over frees its world at once. */
static void gather_worlds(convoy *all)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; ++i) {
        const uint32_t job = all->running[i];
        all->worlds[kept] = ls_verifier_next_world(&all->verifiers[job]);
        if (all->worlds[kept])
            all->running[kept++] = job;
        else
            all->jobs[job].error.code = ls_verifier_finish(&all->verifiers[job]);
    }
    all->count = kept;
}

static void run(convoy *all, ls_verify_def def)
{
    const ls_progress progress = def.progress;
    const uint32_t job_count = all->count;
    uint64_t total = 0;
    def.progress.report = NULL;
    for (uint32_t i = 0; i < job_count; ++i) {
        ls_verify_job *job = &all->jobs[i];
        job->error.message[0] = 0;
        all->verifiers[i] = (ls_verifier){job->replay, job->verification, job->difference, .error = &job->error};
        ls_verifier_start(&all->verifiers[i], &def);
        total += all->verifiers[i].to_simulate;
        all->running[i] = i;
    }
    for (gather_worlds(all); all->count;) {
        ls_worlds_step(all->worlds, all->count, all->results);
        for (uint32_t i = 0; i < all->count; ++i)
            ls_verifier_stepped(&all->verifiers[all->running[i]], all->results[i]);
        gather_worlds(all);
        uint64_t done = 0;
        for (uint32_t i = 0; i < job_count; ++i) done += all->verifiers[i].simulated;
        if (progress.report && done) progress.report(progress.context, done, total);
    }
}

/* One pool serves all the worlds. */
static ls_result run_on_threads(convoy *all, ls_verify_def def, const ls_allocator *allocator, ls_error *error)
{
    ls_thread_pool *pool = NULL;
    if (def.thread_count > 1 && !def.jobs.run) {
        LS_TRY(ls_thread_pool_create(def.thread_count, allocator, &pool, error));
        def.jobs = ls_thread_pool_jobs(pool);
    }
    run(all, def);
    ls_thread_pool_destroy(pool);
    return LS_OK;
}

ls_result ls_replays_verify(ls_verify_job *jobs, uint32_t count, const ls_verify_def *def, ls_error *error)
{
    ls_verify_def whole;
    LS_TRY(ls_read_verify_def(def, &whole, error));
    if (!count) return LS_OK;
    if (!jobs) return LS_FAIL(error, LS_ERROR_INVALID, "the jobs are NULL");
    for (uint32_t i = 0; i < count; ++i) LS_CHECK_RESERVED(jobs[i].reserved, "ls_verify_job", error);
    const ls_allocator *allocator = jobs->replay ? &jobs->replay->allocator : NULL;
    convoy all = {
        jobs,  ls_allocate(allocator, count, sizeof(ls_verifier)), ls_allocate(allocator, count, sizeof(uint32_t)),
        count, ls_allocate(allocator, count, sizeof(ls_world *)),  ls_allocate(allocator, count, sizeof(ls_result))};
    const ls_result result = all.verifiers && all.running && all.worlds && all.results
                                 ? run_on_threads(&all, whole, allocator, error)
                                 : LS_OUT_OF_MEMORY(error);
    ls_release(allocator, all.verifiers, count, sizeof(ls_verifier));
    ls_release(allocator, all.running, count, sizeof(uint32_t));
    ls_release(allocator, all.worlds, count, sizeof(ls_world *));
    ls_release(allocator, all.results, count, sizeof(ls_result));
    return result;
}
