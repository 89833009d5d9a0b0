/* What device.h asks of CUDA, or of the tests' stand-in. Each function is little more than one CUDA call, so that
 * all the logic lies above, where it can be tested with no GPU. */
#pragma once
#include "gpu/device.h"

/* A queue of work on one GPU, and a chain of launches for it. */
typedef struct ls_stream ls_stream;
typedef struct ls_graph ls_graph;

enum { LS_DEVICE_NAME_SIZE = 256 };

/* Pinned memory is the host's, and the only kind that a queued copy may name. */
typedef enum ls_memory_kind { LS_MEMORY_DEVICE, LS_MEMORY_PINNED } ls_memory_kind;
typedef enum ls_direction { LS_TO_DEVICE, LS_TO_HOST, LS_WITHIN_DEVICE } ls_direction;

typedef struct ls_launch {
    ls_kernel_id kernel;
    uint32_t count;
    const void *arguments; /* read before the call returns */
    size_t size;
} ls_launch;

/* With no `space`, a sort or a scan only sets `space_size` to what it needs. */
typedef struct ls_workspace {
    void *space;
    size_t space_size;
} ls_workspace;

typedef struct ls_sorting {
    const uint64_t *keys;
    const uint32_t *values;
    uint64_t *sorted_keys;
    uint32_t *sorted_values;
    uint32_t count, key_bits;
} ls_sorting;

/* No count or size is 0. A stream writes its failures to the `error` that it was opened with, which outlives it. */
typedef struct ls_driver {
    bool is_gpu;
    ls_result (*find)(uint32_t number, ls_error *error);
    ls_result (*open)(const ls_device_def *def, ls_error *error, ls_stream **stream, char name[LS_DEVICE_NAME_SIZE]);
    ls_result (*wait)(ls_stream *stream);
    /* LS_ERROR_MEMORY from `allocate` leaves the stream sound. */
    ls_result (*allocate)(ls_stream *stream, ls_memory_kind kind, size_t size, void **memory);

    /* These three come only after a wait. */
    ls_result (*release)(ls_stream *stream, ls_memory_kind kind, void *memory);
    ls_result (*destroy_graph)(ls_stream *stream, ls_graph *graph);
    void (*close)(ls_stream *stream);

    /* If it sets `*graph`, that must be destroyed, even after a failure. */
    ls_result (*create_graph)(ls_stream *stream, const ls_launch *launches, uint32_t count, ls_graph **graph);
    /* Keeps the kernel, and leaves alone the runs that are already queued. */
    ls_result (*update_graph)(ls_stream *stream, ls_graph *graph, uint32_t index, const ls_launch *launch);

    /* These queue work. */
    ls_result (*run_graph)(ls_stream *stream, ls_graph *graph);
    ls_result (*launch)(ls_stream *stream, const ls_launch *launch);
    ls_result (*copy)(ls_stream *stream, void *to, const void *from, size_t size, ls_direction direction);
    ls_result (*fill)(ls_stream *stream, void *to, unsigned char byte, size_t size);
    ls_result (*sort)(ls_stream *stream, ls_workspace *workspace, const ls_sorting *sorting);
    ls_result (*scan)(ls_stream *stream, ls_workspace *workspace, const uint32_t *items, uint32_t *sums,
                      uint32_t count);
} ls_driver;

/* NULL in a build without CUDA. A test program defines it ahead of the library, to get the stand-in. */
const ls_driver *ls_driver_linked(void);
