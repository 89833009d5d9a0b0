# Edge counters go in all that a fuzzer runs, which leaves out the vector kernels. They cost the other tests little.
# Tracing comparisons costs much, so it is kept to the code that reads magic numbers and names.
foreach(target lockstep_objects lockstep_kernels_scalar lockstep_scenes)
  target_compile_options(${target} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()
set(parsers replay/header.c replay/index.c replay/timeline.c replay/player.c core/state/portable.c core/state/schema.c
            core/world/soundness.c core/geometry/asset.c core/geometry/hull_read.c core/geometry/surface/mesh_read.c
            net/play.c net/roster.c net/feed.c net/fetch.c)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/src/)
set_property(SOURCE ${parsers} TARGET_DIRECTORY lockstep_objects PROPERTY COMPILE_OPTIONS -fsanitize-coverage=trace-cmp)

add_library(lockstep_fuzz_harness STATIC harness.c wrap.c ../net/game.c ../support/tour.c)
lockstep_set_flags(lockstep_fuzz_harness)
target_include_directories(lockstep_fuzz_harness PUBLIC ..)
target_link_libraries(lockstep_fuzz_harness PUBLIC lockstep_scenes lockstep_internal m)

foreach(name seeds asset packet replay scene snapshot)
  add_executable(fuzz.${name} ${name}.c)
  lockstep_set_flags(fuzz.${name})
  target_link_libraries(fuzz.${name} PRIVATE lockstep_fuzz_harness)
  if(NOT name STREQUAL seeds)
    target_link_options(fuzz.${name} PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
