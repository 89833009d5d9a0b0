/* A driver that runs the GPU's kernels on the host, and is as unforgiving as it can be:
 *
 * - Nothing runs before a wait, and a launch takes its threads in a shuffled order.
 * - Device memory starts as rubbish, and the host faults if it touches any.
 * - Built by gcc, a kernel stops the program if it touches the host's memory, or leaves its buffer. Under
 *   AddressSanitizer the gaps between buffers are poisoned, and under ThreadSanitizer launches run on real threads. */
#pragma once
#include "gpu/device.h"

/* For all the process's devices. */
typedef struct stand_in_faults {
    _Atomic uint64_t calls;       /* to the driver, so far */
    _Atomic uint64_t failing;     /* that call fails, counted from 1, and so does every later one on its device */
    _Atomic uint64_t allocations; /* so far */
    _Atomic uint64_t refused;     /* that allocation is refused, counted from 1 */
    _Atomic uint64_t graphs_made, nodes_updated;
    _Atomic uint64_t launches[LS_KERNEL_COUNT];
} stand_in_faults;

extern stand_in_faults stand_in;
