lockstep_sources(parallel.c phases.c thread_pool.c platform/processor.c ${LOCKSTEP_PLATFORM_SOURCES})
lockstep_sources(bytes.c error.c float_mode.c memory.c sized.c sort.c)
lockstep_kernel_sources(self_check.c)
lockstep_sources(math.c)
