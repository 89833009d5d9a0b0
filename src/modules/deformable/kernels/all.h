/* The source of every kernel in kernel_list.h, for a device. */
#pragma once
#define LS_POINT_KERNELS_ON_DEVICE
#include "modules/deformable/kernels/blocks.h"
#include "modules/deformable/kernels/contacts.h"
#include "modules/deformable/kernels/grid.h"
#include "modules/deformable/kernels/proxies.h"
#include "modules/deformable/kernels/search.h"
#include "modules/deformable/kernels/tethers.h"
#include "modules/particles/kernels/forces.h"
#include "modules/particles/kernels/grains.h"
#include "modules/particles/kernels/pressure.h"
#include "modules/soft_body/kernels/calming.h"
#include "modules/soft_body/kernels/folds.h"
#include "modules/soft_body/kernels/stress.h"
