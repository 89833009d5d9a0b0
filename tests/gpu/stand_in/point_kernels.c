/* The deformables' kernels as the GPU has them, compiled for the host. */
#include "entry.h"

#include "gpu/kernels/points.h"

#define DEFINE_POINT_ENTRY(name, tag, grain) DEFINE_ENTRY(points_##name, tag)
LS_EACH_POINT_KERNEL(DEFINE_POINT_ENTRY)

#define POINT_ENTRY(name, tag, grain) ENTRY(points_##name, tag)
const kernel_entry stand_in_point_kernels[] = {LS_EACH_POINT_KERNEL(POINT_ENTRY)};
