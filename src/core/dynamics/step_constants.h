/* How a group's effort and the world's settings become substeps and stiffness. */
#pragma once
#include "core/dynamics/islands.h"
#include "core/dynamics/solver_work.h"

ls_step_constants ls_step_constants_for(const ls_tuning *tuning, ls_effort effort);
