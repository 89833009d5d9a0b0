/* The deformables' kernels, each as points_<name>(arguments, thread). A thread does one item. */
#pragma once
#include "gpu/kernel_list.h"
#include "gpu/kernels/atomics.h"

#define LS_TALLY_ADD(word, value) shared_add_64(word, value)
#include "modules/deformable/kernels/all.h"

#define LS_FOR_ONE_THREAD(name, tag, grain)                             \
    LS_KERNEL void points_##name(const tag *arguments, uint32_t thread) \
    {                                                                   \
        name(arguments, thread, thread % LS_DEVICE_WORKERS);            \
    }
LS_EACH_POINT_KERNEL(LS_FOR_ONE_THREAD)
#undef LS_FOR_ONE_THREAD
