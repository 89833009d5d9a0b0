lockstep_sources(active_set.c caps.c commands.c contacts.c coupling.c drives.c dynamics.c forest.c freedom.c
                 getters.c friction.c impacts.c manifold.c module.c motion.c pace.c posing.c record.c stages.c steadying.c ties.c)
