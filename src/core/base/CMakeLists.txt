lockstep_sources(parallel.c thread_pool.c platform/file_posix.c platform/processor.c platform/threads_posix.c)
lockstep_sources(bytes.c error.c float_mode.c memory.c sort.c)
lockstep_kernel_sources(self_check.c)
lockstep_sources(math.c)
