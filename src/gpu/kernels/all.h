/* The source of every kernel in kernel_list.h. */
#pragma once
#include "gpu/kernels/reductions.h"
