lockstep_sources(cell.c commands.c cook.c getters.c give_back.c impacts.c module.c records.c sites.c split.c)
