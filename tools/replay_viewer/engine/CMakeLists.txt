add_library(lockstep_engine_objects OBJECT cursor.c deformables.c frame.c growth.c overlays.c recording.c reply.c)
lockstep_set_flags(lockstep_engine_objects)
target_link_libraries(lockstep_engine_objects PUBLIC lockstep lockstep_internal)
target_link_options(lockstep_engine_objects INTERFACE -mexec-model=reactor LINKER:--strip-all)

add_executable(lockstep_engine)
target_link_libraries(lockstep_engine PRIVATE lockstep_engine_objects)
set_target_properties(lockstep_engine PROPERTIES OUTPUT_NAME engine RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# For the browser tests, which play this release's files as a later one would.
add_executable(later_engine EXCLUDE_FROM_ALL ../tests/later_revision.c)
target_link_libraries(later_engine PRIVATE lockstep_engine_objects)
target_link_options(later_engine PRIVATE LINKER:--wrap=ls_physics_revision)
set_target_properties(later_engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
