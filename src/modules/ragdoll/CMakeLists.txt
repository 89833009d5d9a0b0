lockstep_sources(animation.c creation.c humanoid.c impacts.c module.c)
