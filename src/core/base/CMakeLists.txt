lockstep_sources(bytes.c error.c float_mode.c memory.c sort.c)
lockstep_kernel_sources(self_check.c)
lockstep_sources(math.c)
