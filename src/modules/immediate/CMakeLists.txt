lockstep_sources(bodies.c collide.c context.c joints.c layout.c solve.c)
