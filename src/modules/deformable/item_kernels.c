#include "modules/deformable/kernels/blocks.h"
#include "modules/deformable/kernels/grid.h"
#include "modules/deformable/kernels/nearest.h"
#include "modules/deformable/kernels/proxies.h"
#include "modules/deformable/kernels/search.h"
#include "modules/deformable/kernels/tethers.h"
#include "modules/deformable/loops.h"

LS_EACH_SHARED_ITEM_KERNEL(LS_ITEM_LOOP)

void ls_meet_collider(const ls_point_work *work, const ls_collider *collider, uint32_t point, float reach)
{
    meet_collider(work, collider, point, reach);
}
