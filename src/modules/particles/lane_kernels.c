#include "modules/deformable/loops.h"
#include "modules/particles/kernels/forces.h"
#include "modules/particles/kernels/grains.h"
#include "modules/particles/kernels/listing.h"
#include "modules/particles/kernels/pressure.h"

LS_EACH_PARTICLE_LANE_KERNEL(LS_LANE_LOOP)
