# The tests here run the program through a shell, as a user does.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE "(.*)_test\\.c$" "cli.\\1" name ${source})
  if(NOT TARGET ${name})
    continue()
  endif()
  target_sources(${name} PRIVATE shell.c)
  target_compile_definitions(${name} PRIVATE _XOPEN_SOURCE=700
                             PROGRAM_PATH="$<TARGET_FILE_DIR:lockstep_cli>:$<TARGET_FILE_DIR:faulty-lockstep>"
                             SAMPLE_SCENE="${PROJECT_SOURCE_DIR}/examples/scenes/skittles.json")
  target_link_libraries(${name} PRIVATE lockstep_cjson)
  add_dependencies(${name} lockstep_cli)
endforeach()
target_compile_definitions(cli.inspect PRIVATE BRIDGE_SCENE="${PROJECT_SOURCE_DIR}/examples/scenes/bridge.json")
target_link_options(cli.statuses PRIVATE LINKER:--wrap=ls_physics_revision)

add_executable(faulty-lockstep faulty_machine.c)
lockstep_set_flags(faulty-lockstep)
target_link_libraries(faulty-lockstep PRIVATE lockstep_cli_objects lockstep_internal)
target_link_options(faulty-lockstep PRIVATE LINKER:--wrap=ls_world_step)
add_dependencies(cli.artifacts faulty-lockstep)
add_dependencies(cli.verify_files faulty-lockstep)

# One file built with the wrong flags, which the self-check cannot see. Its object takes the place of the library's.
add_executable(miscompiled-lockstep scalar_processor.c ${PROJECT_SOURCE_DIR}/src/core/dynamics/solver_kernels.c)
lockstep_set_flags(miscompiled-lockstep)
target_compile_definitions(miscompiled-lockstep PRIVATE LS_LANES_SCALAR)
target_compile_options(miscompiled-lockstep PRIVATE -O1 -g0 -fno-sanitize=all -fassociative-math -freciprocal-math
                       -fno-signed-zeros -fno-trapping-math)
target_link_libraries(miscompiled-lockstep PRIVATE lockstep_cli_objects lockstep_internal)
target_link_options(miscompiled-lockstep PRIVATE LINKER:--wrap=ls_processor_runs)
add_dependencies(cli.desync faulty-lockstep miscompiled-lockstep)

if(NOT TARGET cli.package)
  return()
endif()
target_compile_definitions(cli.package PRIVATE CMAKE="${CMAKE_COMMAND}" CTEST="${CMAKE_CTEST_COMMAND}"
                           GENERATOR="${CMAKE_GENERATOR}" COMPILER="${CMAKE_C_COMPILER}" FLAGS="${CMAKE_C_FLAGS}"
                           SOURCE="${PROJECT_SOURCE_DIR}" BUILD="${PROJECT_BINARY_DIR}"
                           HAS_SHARED=$<BOOL:${LOCKSTEP_BUILD_SHARED}> HAS_OWN_ZSTD=$<TARGET_EXISTS:lockstep_zstd_built>)
foreach(installed IN ITEMS lockstep_verifier lockstep_shared lockstep_enet lockstep_manual)
  if(TARGET ${installed})
    add_dependencies(cli.package ${installed})
  endif()
endforeach()
