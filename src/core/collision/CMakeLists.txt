lockstep_sources(broad_phase.c contacts.c filter.c materials.c pairs.c pruning.c tree.c)
lockstep_kernel_sources(narrow_phase.c)
lockstep_sources(query.c query_hits.c tree_search.c)
lockstep_sources(seam_geometry.c seams.c)
