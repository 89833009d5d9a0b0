lockstep_sources(batches.c bookkeeping.c islands.c sleep.c solver.c)
lockstep_sources(joint_batches.c)
lockstep_kernel_sources(solver_kernels.c)
