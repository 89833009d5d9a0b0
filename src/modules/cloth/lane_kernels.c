#include "modules/cloth/kernels/air.h"
#include "modules/cloth/kernels/burden.h"
#include "modules/cloth/kernels/panels.h"
#include "modules/deformable/loops.h"

LS_EACH_CLOTH_LANE_KERNEL(LS_LANE_LOOP)
