#include "modules/deformable/kernels/skin_parting.h"
#include "modules/deformable/kernels/skin_search.h"
#include "modules/deformable/loops.h"

LS_EACH_SKIN_LANE_KERNEL(LS_LANE_LOOP)
