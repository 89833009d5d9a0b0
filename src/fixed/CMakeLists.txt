lockstep_sources(arithmetic.c convert.c decimal.c random.c)
