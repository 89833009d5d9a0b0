add_executable(example.gltf place_level.c)
lockstep_set_flags(example.gltf)
target_link_libraries(example.gltf PRIVATE lockstep::gltf $<IF:$<TARGET_EXISTS:lockstep_shared>,lockstep_shared,lockstep>)
add_test(NAME example.gltf COMMAND example.gltf ${CMAKE_CURRENT_SOURCE_DIR}/gate.gltf)
