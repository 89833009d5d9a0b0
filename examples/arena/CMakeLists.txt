find_package(PkgConfig REQUIRED)
# SDL_RenderGeometry came with 2.0.18.
pkg_check_modules(SDL2 QUIET IMPORTED_TARGET GLOBAL sdl2>=2.0.18)
if(NOT SDL2_FOUND OR NOT TARGET lockstep::enet)
  message(STATUS "The arena game is left out: it needs SDL 2.0.18 and LOCKSTEP_BUILD_ENET")
  return()
endif()

add_executable(arena bot.c files.c level.c main.c options.c rules.c session.c
               view/effects.c view/font.c view/hud.c view/paint.c view/scene.c view/window.c)
lockstep_set_flags(arena)
set_target_properties(arena PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(arena PRIVATE lockstep::enet lockstep lockstep_popt PkgConfig::SDL2 $<$<BOOL:${UNIX}>:m>)
