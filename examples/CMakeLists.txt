# Each example checks its own outcome, and so is a test too. They use the shared library, which tests its exports.
file(GLOB example_sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS example_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(example.${name} ${source})
  lockstep_set_flags(example.${name})
  target_link_libraries(example.${name} PRIVATE $<IF:$<TARGET_EXISTS:lockstep_shared>,lockstep_shared,lockstep>)
  add_test(NAME example.${name} COMMAND example.${name})
endforeach()

add_subdirectory(arena)
if(TARGET lockstep_gltf)
  add_subdirectory(gltf)
endif()
