# The tests here run the program through a shell, as a user does.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "(.*)_test\\.c$" "cli.\\1" name ${source})
  target_sources(${name} PRIVATE shell.c)
  target_compile_definitions(${name} PRIVATE _XOPEN_SOURCE=700
                             PROGRAM_PATH="$<TARGET_FILE_DIR:lockstep_cli>:$<TARGET_FILE_DIR:faulty-lockstep>"
                             SAMPLE_SCENE="${PROJECT_SOURCE_DIR}/examples/scenes/skittles.json")
  target_link_libraries(${name} PRIVATE lockstep_cjson)
  add_dependencies(${name} lockstep_cli)
endforeach()
target_link_options(cli.statuses PRIVATE LINKER:--wrap=ls_physics_revision)

add_executable(faulty-lockstep faulty_machine.c)
lockstep_set_flags(faulty-lockstep)
target_link_libraries(faulty-lockstep PRIVATE lockstep_cli_objects lockstep_internal)
target_link_options(faulty-lockstep PRIVATE LINKER:--wrap=ls_world_step)
add_dependencies(cli.artifacts faulty-lockstep)
add_dependencies(cli.verify_files faulty-lockstep)
