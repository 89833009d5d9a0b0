lockstep_sources(commands.c contacts.c coupling.c drives.c dynamics.c forest.c freedom.c getters.c impacts.c manifold.c module.c motion.c posing.c
                 record.c stages.c ties.c)
