# The library's target already has the name that the program takes.
add_executable(lockstep_cli
  main.c bodies.c events.c inputs.c options.c output_file.c print.c progress.c
  backends.c bench.c diff.c dump.c info.c run.c
  verify/verify.c verify/check.c verify/files.c verify/junit.c verify/queue.c verify/results.c)
lockstep_set_flags(lockstep_cli)
target_compile_definitions(lockstep_cli PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(lockstep_cli PRIVATE lockstep_scenes lockstep_popt Threads::Threads)
set_target_properties(lockstep_cli PROPERTIES OUTPUT_NAME lockstep RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
