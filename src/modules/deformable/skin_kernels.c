#include "modules/deformable/kernels/skin_bounds.h"
#include "modules/deformable/kernels/skin_shapes.h"
#include "modules/deformable/loops.h"

LS_EACH_SKIN_KERNEL(LS_ITEM_LOOP)
