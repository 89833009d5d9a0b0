add_library(lockstep_puppets STATIC arrays.c pairs.c step.c verify.c)
lockstep_set_flags(lockstep_puppets)
# Users include "puppets/puppets.h".
target_include_directories(lockstep_puppets PUBLIC ..)
target_link_libraries(lockstep_puppets PUBLIC lockstep)
