# Objects, so that a test can link the program again with a fault in it.
add_library(lockstep_cli_objects OBJECT
  main.c bodies.c desync_report.c events.c inputs.c options.c output_file.c print.c progress.c
  backends.c bench.c copy.c diff.c dump.c info.c run.c
  inspect/check.c inspect/export.c inspect/extract.c inspect/log.c inspect/session.c
  verify/check.c verify/files.c verify/junit.c verify/queue.c verify/results.c verify/verify.c)
target_sources(lockstep_cli_objects PRIVATE cook.c cook_report.c)
target_sources(lockstep_cli_objects PRIVATE view/games.c view/live.c view/page.c view/view.c)
target_link_libraries(lockstep_cli_objects PUBLIC lockstep_civetweb lockstep_b64)
lockstep_set_flags(lockstep_cli_objects)
target_compile_definitions(lockstep_cli_objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(lockstep_cli_objects PUBLIC lockstep_scenes lockstep_popt Threads::Threads)

# The library's target already has the name that the program takes.
add_executable(lockstep_cli)
add_executable(lockstep::program ALIAS lockstep_cli)
target_link_libraries(lockstep_cli PRIVATE lockstep_cli_objects)
set_target_properties(lockstep_cli PROPERTIES OUTPUT_NAME lockstep RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

target_sources(lockstep_cli_objects PRIVATE gltf_scene.c)
if(TARGET lockstep_gltf)
  target_compile_definitions(lockstep_cli_objects PRIVATE LOCKSTEP_HAS_GLTF)
  target_link_libraries(lockstep_cli_objects PUBLIC lockstep_gltf)
endif()
