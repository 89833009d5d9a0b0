lockstep_sources(commands.c getters.c item_kernels.c records.c recovery.c skin.c step.c)
lockstep_kernel_sources(lane_kernels.c)
