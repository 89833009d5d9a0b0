lockstep_sources(arithmetic.c convert.c decimal.c power.c quaternion.c random.c trigonometry.c vector.c)
