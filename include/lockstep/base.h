/* Versions, results, errors and memory. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(LS_BUILDING_LIBRARY) && defined(_WIN32)
#define LS_VISIBLE __declspec(dllexport)
#elif defined(LS_BUILDING_LIBRARY) && defined(__GNUC__)
#define LS_VISIBLE __attribute__((visibility("default")))
#else
#define LS_VISIBLE
#endif

#ifdef __cplusplus
#define LS_API extern "C" LS_VISIBLE
#else
#define LS_API extern LS_VISIBLE
#endif

#define LS_VERSION "0.1.0"

/* The library's version, which may be later than the headers' LS_VERSION. */
LS_API const char *ls_version(void);

/* Rises whenever the simulated bits change. Peers, and a replay and its verifier, must agree on it. */
LS_API uint32_t ls_physics_revision(void);

typedef int32_t ls_result;
enum {
    LS_OK = 0,
    LS_ERROR_INVALID = 1,      /* a bad argument or value */
    LS_ERROR_NOT_FOUND = 2,    /* no object has that key */
    LS_ERROR_EXISTS = 3,       /* the key is taken */
    LS_ERROR_MEMORY = 4,       /* the allocator refused */
    LS_ERROR_LIMIT = 5,        /* past a limit of docs/limits.md */
    LS_ERROR_FAILED_WORLD = 6, /* a step ran out of memory: restore the world or destroy it */
    LS_ERROR_UNSUPPORTED = 7,  /* this machine or this release cannot do it */
    LS_ERROR_MISCOMPILED = 8,  /* the library's arithmetic is not exact binary32 */
    LS_ERROR_DAMAGED = 9,      /* bytes that are no valid replay, snapshot or asset */
    LS_ERROR_MISSING_ASSET = 10,
    LS_ERROR_IO = 11,
    LS_ERROR_DIVERGED = 12, /* a re-simulated step did not give the recorded hash */
    LS_ERROR_REVISION = 13, /* recorded under another physics revision */
    LS_ERROR_BUSY = 14,     /* not while a step is under way: see stepping.h */
    LS_ERROR_DEVICE = 15    /* the GPU or its driver failed: see docs/gpu.md */
};

/* A few words for a code; never NULL. The message of the call that failed says more. */
LS_API const char *ls_result_text(ls_result result);

/* Where a call with no world reports its failure. Such a parameter may always be NULL. */
typedef struct ls_error {
    ls_result code;
    char message[508];
} ls_error;

/* All zero, or a NULL pointer to one, means the C library's heap. `allocate` returns memory aligned to 64 bytes, or
 * NULL. Both are called only from threads that call into the library, never from a job. The exception is
 * between ls_world_step_begin and ls_world_step_end: the step's thread calls them too, even while the caller's does. */
typedef struct ls_allocator {
    void *context;
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory, size_t size);
} ls_allocator;
