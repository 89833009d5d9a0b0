lockstep_sources(burden.c cook.c item_kernels.c leashes.c settings.c step.c substeps.c)
lockstep_kernel_sources(lane_kernels.c)
