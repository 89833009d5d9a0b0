lockstep_sources(key_map.c names.c subjects.c walk.c words.c log.c dependence.c extract.c)
lockstep_sources(check.c check_crossings.c check_falls.c check_strain.c export.c export_csv.c export_gltf.c film.c)
