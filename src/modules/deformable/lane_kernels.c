#include "modules/deformable/kernels/contacts.h"
#include "modules/deformable/kernels/search.h"
#include "modules/deformable/loops.h"

LS_EACH_SHARED_LANE_KERNEL(LS_LANE_LOOP)
