add_executable(lockstep_bench_idle idle.c)
lockstep_set_flags(lockstep_bench_idle)
target_compile_definitions(lockstep_bench_idle PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(lockstep_bench_idle PRIVATE lockstep)
set_target_properties(lockstep_bench_idle PROPERTIES OUTPUT_NAME idle)

if(LOCKSTEP_BUILD_TESTS)
  add_test(NAME bench.idle COMMAND lockstep_bench_idle)
  set_tests_properties(bench.idle PROPERTIES LABELS timing RUN_SERIAL ON)
endif()

add_custom_target(lockstep_benchmarks DEPENDS lockstep_cli lockstep_bench_idle)
add_subdirectory(peers)
