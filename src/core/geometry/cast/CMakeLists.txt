lockstep_sources(advance.c impact.c piece.c)
