#include "modules/deformable/kernels/skin_candidates.h"
#include "modules/deformable/loops.h"

LS_EACH_SKIN_LANE_KERNEL(LS_LANE_LOOP)
