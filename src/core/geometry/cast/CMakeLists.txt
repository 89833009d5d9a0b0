lockstep_sources(advance.c impact.c piece.c probe.c probe_nearest.c probe_ray.c probe_sweep.c ray.c screen.c)
lockstep_sources(solid_impact.c)
