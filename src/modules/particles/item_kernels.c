#include "modules/deformable/loops.h"
#include "modules/particles/kernels/order.h"

LS_EACH_PARTICLE_ITEM_KERNEL(LS_ITEM_LOOP)
