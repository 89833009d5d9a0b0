include(${PROJECT_SOURCE_DIR}/tests/Variants.cmake)
lockstep_lane_probes(unit.base.lane)

# The negative control: the self-check, miscompiled on purpose.
if(sse2 IN_LIST LOCKSTEP_BACKENDS)
  set(fma_option -mfma)
endif()
lockstep_test_variant(unit.base.self_check fused_self_check ${PROJECT_SOURCE_DIR}/src/core/base/self_check.c
                      DEFINITIONS LS_LANES_SCALAR ls_self_check_scalar=ls_self_check_fused
                      OPTIONS -O2 -fno-sanitize=all -ffp-contract=fast ${fma_option})
