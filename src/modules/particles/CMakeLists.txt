lockstep_sources(item_kernels.c population.c records.c settings.c step.c substeps.c)
lockstep_kernel_sources(lane_kernels.c)
