lockstep_sources(actives.c batches.c bookkeeping.c islands.c joint_batches.c sleep.c solver.c)
lockstep_kernel_sources(solver_kernels.c)
