lockstep_sources(animation.c creation.c getters.c humanoid.c impacts.c module.c)
