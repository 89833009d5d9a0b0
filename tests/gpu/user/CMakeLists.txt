# A project in plain C that uses an installed library with the CUDA back end. .ci/cuda builds it.
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(lockstep REQUIRED)
add_executable(user ../../../examples/many_worlds.c)
target_link_libraries(user PRIVATE lockstep::lockstep)
