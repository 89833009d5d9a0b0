/* Runs a launch's threads in a shuffled order, and under ThreadSanitizer on real threads. */
#include "parts.h"

#include "core/base/float_mode.h"

#include <lockstep/fixed.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#ifdef STAND_IN_THREADED
enum { MEMBERS = 3 };
#else
enum { MEMBERS = 1 };
#endif

typedef struct member {
    crew *threads;
    uint32_t number;
    pthread_t thread;
} member;

struct crew {
    const arena *memory;
    ls_random random;
    const ls_launch *launch; /* NULL tells the members to leave */
    uint64_t first, stride;
    /* With one barrier for both, ThreadSanitizer would take a member that woke late to follow those that were done. */
    pthread_barrier_t start, end;
    member members[MEMBERS];
};

/* A member has its own threads of the launch, and so cannot hide a race by taking them all. */
static LS_NOINLINE void run_share(const crew *threads, uint32_t number, uint32_t sharers)
{
    const ls_launch *launch = threads->launch;
    const kernel_entry *kernel = kernel_of(launch->kernel);
    _Alignas(16) unsigned char arguments[LS_MAX_KERNEL_ARGUMENTS];
    memcpy(arguments, launch->arguments, launch->size);
    fence_in(threads->memory, arguments + launch->size, kernel->name);
    const ls_float_mode mode = ls_float_mode_enter();
    for (uint64_t turn = number; turn < launch->count; turn += sharers)
        kernel->run(arguments, (uint32_t)((threads->first + turn * threads->stride) % launch->count));
    ls_float_mode_leave(mode);
    if (memcmp(arguments, launch->arguments, launch->size) != 0)
        stand_in_stop("the kernel %s writes to its arguments", kernel->name);
}

static void *serve(void *argument)
{
    const member *self = argument;
    for (;;) {
        pthread_barrier_wait(&self->threads->start);
        if (!self->threads->launch) return NULL;
        run_share(self->threads, self->number, MEMBERS);
        pthread_barrier_wait(&self->threads->end);
    }
}

crew *crew_start(const arena *memory, uint64_t seed)
{
    crew *threads = calloc(1, sizeof *threads);
    if (!threads || pthread_barrier_init(&threads->start, NULL, MEMBERS) != 0 ||
        pthread_barrier_init(&threads->end, NULL, MEMBERS) != 0)
        stand_in_stop("out of memory");
    threads->memory = memory;
    threads->random = ls_random_from_seed(seed);
    for (uint32_t number = 1; number < MEMBERS; ++number) {
        member *helper = &threads->members[number];
        *helper = (member){.threads = threads, .number = number};
        if (pthread_create(&helper->thread, NULL, serve, helper) != 0) stand_in_stop("a thread cannot be started");
    }
    return threads;
}

static uint64_t common_factor(uint64_t a, uint64_t b)
{
    while (b) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

void crew_run(crew *threads, const ls_launch *launch)
{
    threads->launch = launch;
    threads->first = ls_random_below(&threads->random, launch->count);
    threads->stride = 1 + ls_random_below(&threads->random, launch->count);
    while (common_factor(threads->stride, launch->count) != 1) ++threads->stride;
    const uint32_t sharers = launch->count > 1 ? MEMBERS : 1;
    if (sharers > 1) pthread_barrier_wait(&threads->start);
    run_share(threads, 0, sharers);
    if (sharers > 1) pthread_barrier_wait(&threads->end);
}

void crew_stop(crew *threads)
{
    threads->launch = NULL;
    pthread_barrier_wait(&threads->start);
    for (uint32_t number = 1; number < MEMBERS; ++number) pthread_join(threads->members[number].thread, NULL);
    pthread_barrier_destroy(&threads->start);
    pthread_barrier_destroy(&threads->end);
    free(threads);
}
