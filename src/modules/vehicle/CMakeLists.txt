lockstep_sources(bearing.c commands.c definitions.c drivetrain.c getters.c ground.c module.c parking.c parts.c presets.c record.c
                 rig.c rotors.c setters.c solve.c steering.c step.c)
