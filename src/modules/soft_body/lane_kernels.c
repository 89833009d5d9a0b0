#include "modules/deformable/loops.h"
#include "modules/soft_body/kernels/calming.h"
#include "modules/soft_body/kernels/creases.h"
#include "modules/soft_body/kernels/pulls.h"
#include "modules/soft_body/kernels/stress.h"
#include "modules/soft_body/kernels/supports.h"

LS_EACH_SOFT_LANE_KERNEL(LS_LANE_LOOP)
