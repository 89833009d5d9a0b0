#include "modules/cloth/kernels/burden.h"
#include "modules/deformable/loops.h"

LS_EACH_CLOTH_ITEM_KERNEL(LS_ITEM_LOOP)
