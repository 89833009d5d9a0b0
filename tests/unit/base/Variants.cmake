# Adds to a test a source compiled with definitions and options of its own.
function(lockstep_test_variant test name source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINITIONS;OPTIONS")
  add_library(${name} OBJECT ${source})
  lockstep_set_flags(${name})
  target_compile_definitions(${name} PRIVATE ${arg_DEFINITIONS})
  target_compile_options(${name} PRIVATE ${arg_OPTIONS})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE lockstep_internal)
  target_link_libraries(${test} PRIVATE ${name})
endfunction()

foreach(backend IN LISTS LOCKSTEP_BACKENDS)
  string(TOUPPER ${backend} upper)
  lockstep_test_variant(unit.base.lane lane_probe_${backend} unit/base/lane_probe.c
                        DEFINITIONS LS_LANES_${upper} OPTIONS ${LOCKSTEP_FLAGS_${backend}})
endforeach()

# The negative control: the self-check, miscompiled on purpose.
if(sse2 IN_LIST LOCKSTEP_BACKENDS)
  set(fma_option -mfma)
endif()
lockstep_test_variant(unit.base.self_check fused_self_check ${PROJECT_SOURCE_DIR}/src/core/base/self_check.c
                      DEFINITIONS LS_LANES_SCALAR ls_self_check_scalar=ls_self_check_fused
                      OPTIONS -O2 -fno-sanitize=all -ffp-contract=fast ${fma_option})
