/* Many worlds in one call, and what is particular to LS_BACKEND_CUDA. See docs/gpu.md.
 *
 * A world on that back end keeps its moving state on the device, and every function works as on any other. Those that
 * read fetch what they need, so they may wait for the device, and fail with LS_ERROR_FAILED_WORLD if it is lost. */
#pragma once
#include "body.h"

/* Steps each world once, to the same bits as ls_world_step would. Those on LS_BACKEND_CUDA share their launches, and
 * move to the GPU of the first of them; any others are stepped in turn. A world may be named only once.
 *
 * It returns the first result that is not LS_OK, and goes on with the other worlds, though a GPU that fails takes all
 * of its own with it. `results` may be NULL.
 * The first GPU world's threads share the host's work, so the worlds' allocators may be called from several at once.
 * Its allocator must outlive all the worlds. They may still be used on different threads afterwards, but take turns. */
LS_API ls_result ls_worlds_step(ls_world *const *worlds, uint32_t count, ls_result *results);

/* Totals since the device was opened, for all the worlds that share it. All are 0 before the first step. */
typedef struct ls_gpu_stats {
    uint32_t size;
    uint32_t worlds;
    uint64_t uploaded_bytes, downloaded_bytes;
    uint64_t launches, graphs;
    uint64_t waits, wait_ns; /* of the host, for the device */
} ls_gpu_stats;

/* `stats->size` must be set to sizeof *stats. LS_ERROR_UNSUPPORTED on another back end. */
LS_API ls_result ls_world_get_gpu_stats(const ls_world *world, ls_gpu_stats *stats);

/* A world's bodies where they lie, for the caller's own kernels to read. */
typedef struct ls_gpu_bodies {
    uint32_t size;
    uint32_t gpu;
    uint64_t address;                                  /* of row 0, in device memory */
    uint32_t count, stride;                            /* rows, and bytes from one to the next */
    uint32_t key_offset;                               /* of a uint64_t, which is 0 in a row with no body */
    uint32_t position_offset;                          /* of an ls_position */
    uint32_t rotation_offset;                          /* of an ls_quat */
    uint32_t velocity_offset, angular_velocity_offset; /* of an ls_vec3 each */
} ls_gpu_bodies;

/* Sends what commands have changed, and waits for it. The rows are good until the world is next changed or stepped, and
 * the caller's kernels must be done by then. `view->size` must be set. LS_ERROR_UNSUPPORTED on another back end. */
LS_API ls_result ls_world_get_gpu_bodies(ls_world *world, ls_gpu_bodies *view);
/* A body keeps its row until the world is restored or rebuilt. Rows are not state: they differ between peers. */
LS_API ls_result ls_body_get_gpu_row(const ls_world *world, ls_body body, uint32_t *row);
