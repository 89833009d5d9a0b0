lockstep_sources(coupling.c creation.c getters.c host_executor.c item_kernels.c module.c point_commands.c props.c
                 records.c rest.c queries.c run.c step.c surroundings.c)
lockstep_sources(skin.c skin_kernels.c)
lockstep_kernel_sources(lane_kernels.c skin_lane_kernels.c)
