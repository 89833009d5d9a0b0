# Adds to a test a source compiled with definitions and options of its own.
function(lockstep_test_variant test name source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINITIONS;OPTIONS")
  add_library(${name} OBJECT ${source})
  lockstep_set_flags(${name})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  target_link_libraries(${name} PRIVATE lockstep_internal)
  target_link_libraries(${test} PRIVATE ${name})
endfunction()

function(lockstep_lane_probes test)
  foreach(backend IN LISTS LOCKSTEP_BACKENDS)
    string(TOUPPER ${backend} upper)
    lockstep_test_variant(${test} lane_probe_${backend} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/unit/base/lane_probe.c
                          DEFINITIONS LS_LANES_${upper} OPTIONS ${LOCKSTEP_FLAGS_${backend}})
  endforeach()
endfunction()
