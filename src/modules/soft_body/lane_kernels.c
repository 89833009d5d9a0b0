#include "modules/deformable/loops.h"
#include "modules/soft_body/kernels/calming.h"
#include "modules/soft_body/kernels/creases.h"
#include "modules/soft_body/kernels/stress.h"
#include "modules/soft_body/kernels/vertices.h"

LS_EACH_SOFT_LANE_KERNEL(LS_LANE_LOOP)
