add_executable(lockstep_bench_measure
  measure/main.c measure/queries.c measure/rollback.c measure/seeking.c measure/steps.c measure/streaming.c
  measure/characters.c measure/support.c)
lockstep_set_flags(lockstep_bench_measure)
target_compile_definitions(lockstep_bench_measure PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lockstep_bench_measure PRIVATE lockstep_scenes)
set_target_properties(lockstep_bench_measure PROPERTIES OUTPUT_NAME measure)

if(LOCKSTEP_BUILD_TESTS)
  add_test(NAME bench.idle COMMAND lockstep_bench_measure idle arena)
  set_tests_properties(bench.idle PROPERTIES LABELS timing RUN_SERIAL ON)
endif()

add_custom_target(lockstep_benchmarks DEPENDS lockstep_cli lockstep_bench_measure)
add_subdirectory(peers)
