# A user's project in C alone, which links the importer. .ci/package copies it, with examples/gltf, and builds it.
cmake_minimum_required(VERSION 3.21)
project(game C)

find_package(lockstep 0.1 REQUIRED COMPONENTS lockstep shared gltf enet)
foreach(library IN ITEMS lockstep shared)
  add_executable(with_${library} place_level.c)
  target_link_libraries(with_${library} PRIVATE lockstep::gltf lockstep::${library})
endforeach()
