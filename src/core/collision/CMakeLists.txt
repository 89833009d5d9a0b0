lockstep_sources(broad_phase.c contacts.c pairs.c tree.c)
lockstep_kernel_sources(narrow_phase.c)
