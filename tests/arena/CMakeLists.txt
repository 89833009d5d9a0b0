if(NOT TARGET arena)
  return()
endif()

set(game ${PROJECT_SOURCE_DIR}/examples/arena)
add_executable(arena.goal goal_cases.c ${game}/level.c ${game}/rules.c ${game}/view/effects.c)
lockstep_set_flags(arena.goal)
target_compile_options(arena.goal PRIVATE -Wno-pedantic)
target_include_directories(arena.goal PRIVATE ${game})
target_link_libraries(arena.goal PRIVATE lockstep_test_support PkgConfig::SDL2)
add_test(NAME arena.goal COMMAND arena.goal)

if(UNIX AND TARGET lockstep_cli)
  foreach(case IN ITEMS match self_test desync window options manual)
    add_test(NAME arena.${case}
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${case} $<TARGET_FILE:arena> $<TARGET_FILE:lockstep_cli>)
    set_tests_properties(arena.${case} PROPERTIES TIMEOUT 180)
  endforeach()
  # These play by the clock.
  set_tests_properties(arena.match arena.desync PROPERTIES RUN_SERIAL ON)
endif()
