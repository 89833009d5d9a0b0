/* The GPU's kernels, compiled for the host. */
#include "entry.h"

#include "gpu/kernels/all.h"

LS_EACH_KERNEL(DEFINE_ENTRY)

const kernel_entry stand_in_kernels[] = {LS_EACH_KERNEL(ENTRY)};
