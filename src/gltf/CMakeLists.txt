# The system's tinygltf, or else a fetched one, which model.cpp then compiles. See cmake/Dependencies.cmake.
lockstep_dependency(tinygltf HEADER tiny_gltf.h LIBRARY tinygltf REPOSITORY https://github.com/syoyo/tinygltf TAG v2.7.0
                    INCLUDE .)

add_library(lockstep_gltf STATIC
  accessors.c document.c json.c model.cpp nodes.c reader.c read_triangles.c transform.c triangles.c
  colliders.c cooked.c getters.c implicit.c import.c joint_limits.c joint_springs.c joints.c motions.c placement.c surfaces.c
  ${PROJECT_SOURCE_DIR}/src/core/base/float_mode.c)
add_library(lockstep::gltf ALIAS lockstep_gltf)
lockstep_set_flags(lockstep_gltf)
set_target_properties(lockstep_gltf PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(lockstep_gltf PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
# It calls only the library's public functions, so a game that links the shared one uses that alone. For the same reason it
# has its own copy of the float mode.
target_compile_definitions(lockstep_gltf PRIVATE ls_float_mode_enter=ls_gltf_float_mode_enter
                           ls_float_mode_leave=ls_gltf_float_mode_leave)

set(installed_libraries -lcjson)
if(TARGET lockstep_cjson_built)
  set(installed_libraries lockstep::cjson)
endif()
if(LOCKSTEP_SYSTEM_PACKAGES AND LOCKSTEP_TINYGLTF_INCLUDE_DIR AND LOCKSTEP_TINYGLTF_LIBRARY)
  list(APPEND installed_libraries -ltinygltf)
else()
  target_compile_definitions(lockstep_gltf PRIVATE TINYGLTF_IMPLEMENTATION TINYGLTF_NO_STB_IMAGE
                             TINYGLTF_NO_STB_IMAGE_WRITE)
endif()
# A game written in C is linked without the C++ library unless it is named.
set(cxx_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_libraries)
target_link_libraries(lockstep_gltf PRIVATE lockstep $<BUILD_INTERFACE:lockstep_tinygltf> $<BUILD_INTERFACE:lockstep_cjson>
                      "$<INSTALL_INTERFACE:${installed_libraries}>" ${cxx_libraries})
