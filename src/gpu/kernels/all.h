/* The source of every kernel in kernel_list.h. */
#pragma once
#include "gpu/kernels/aftermath.h"
#include "gpu/kernels/freight.h"
#include "gpu/kernels/manifolds.h"
#include "gpu/kernels/new_pairs.h"
#include "gpu/kernels/reductions.h"
#include "gpu/kernels/solver.h"
#include "gpu/kernels/survey.h"
