lockstep_sources(asset.c geometry.c hull_cook.c hull_read.c mass.c quickhull.c)
lockstep_kernel_sources(collide.c)
