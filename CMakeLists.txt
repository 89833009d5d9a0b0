cmake_minimum_required(VERSION 3.21)
project(lockstep VERSION 0.1.0 LANGUAGES C DESCRIPTION "Deterministic 3D physics with rollback and replays")

option(LOCKSTEP_BUILD_SHARED "Build the shared library beside the static one" ON)
option(LOCKSTEP_BUILD_TOOLS "Build the lockstep program and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_WARNINGS_AS_ERRORS "Stop at the first warning" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_subdirectory(src/fixed)
add_subdirectory(src/core)
add_subdirectory(src/replay)

if(LOCKSTEP_BUILD_TOOLS OR LOCKSTEP_BUILD_TESTS)
  add_subdirectory(tools)
endif()
if(LOCKSTEP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
