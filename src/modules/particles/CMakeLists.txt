lockstep_sources(population.c records.c settings.c step.c)
