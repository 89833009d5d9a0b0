add_executable(lockstep_verifier main.c arguments.c sample.c second_half.c)
add_executable(lockstep::verifier ALIAS lockstep_verifier)
lockstep_set_flags(lockstep_verifier)
target_link_libraries(lockstep_verifier PRIVATE lockstep)
set_target_properties(lockstep_verifier PROPERTIES OUTPUT_NAME lockstep-verify
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(MINGW)
  target_link_options(lockstep_verifier PRIVATE -municode)
endif()
