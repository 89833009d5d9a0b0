add_executable(lockstep_bench_measure
  measure/main.c measure/queries.c measure/rollback.c measure/seeking.c measure/steps.c measure/streaming.c
  measure/characters.c measure/fluid.c measure/support.c)
lockstep_set_flags(lockstep_bench_measure)
target_compile_definitions(lockstep_bench_measure PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lockstep_bench_measure PRIVATE lockstep_scenes)
set_target_properties(lockstep_bench_measure PROPERTIES OUTPUT_NAME measure)

add_library(lockstep_bench_gpu_objects OBJECT measure/gpu.c measure/support.c)
lockstep_set_flags(lockstep_bench_gpu_objects)
target_compile_definitions(lockstep_bench_gpu_objects PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lockstep_bench_gpu_objects PUBLIC lockstep_scenes)
add_executable(lockstep_bench_gpu)
target_link_libraries(lockstep_bench_gpu PRIVATE lockstep_bench_gpu_objects)
set_target_properties(lockstep_bench_gpu PROPERTIES OUTPUT_NAME measure-gpu)

if(LOCKSTEP_BUILD_TESTS)
  add_executable(stand-in-measure-gpu)
  target_link_libraries(stand-in-measure-gpu PRIVATE lockstep_bench_gpu_objects lockstep_stand_in)
  add_test(NAME bench.gpu COMMAND stand-in-measure-gpu 2 0.0001)
  add_test(NAME bench.idle COMMAND lockstep_bench_measure idle arena)
  set_tests_properties(bench.idle PROPERTIES LABELS timing RUN_SERIAL ON)
endif()

add_custom_target(lockstep_benchmarks DEPENDS lockstep_cli lockstep_bench_measure)
add_subdirectory(peers)
