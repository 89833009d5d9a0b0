#include "modules/cloth/kernels/air.h"
#include "modules/cloth/kernels/leashes.h"
#include "modules/deformable/loops.h"

LS_EACH_CLOTH_ITEM_KERNEL(LS_ITEM_LOOP)
