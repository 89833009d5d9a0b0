lockstep_sources(cast.c commands.c footing.c getters.c module.c record.c recovery.c riding.c slide.c step.c
                 surroundings.c touches.c walk.c)
