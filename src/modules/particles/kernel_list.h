/* See deformable/kernel_list.h. */
#pragma once

#define LS_EACH_PARTICLE_LANE_KERNEL(X)
#define LS_EACH_PARTICLE_ITEM_KERNEL(X)
