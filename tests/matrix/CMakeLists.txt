# What scripts/matrix builds for each target: the library, lockstep-verify and platform_tests.
cmake_minimum_required(VERSION 3.21)
project(lockstep_matrix C)

set(CONTROL_FLAGS "" CACHE STRING "For a negative control: flags that follow the library's own, and spoil its arithmetic")
set(LOCKSTEP_BUILD_SHARED OFF CACHE BOOL "")
set(LOCKSTEP_WARNINGS_AS_ERRORS ON CACHE BOOL "")
list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
get_filename_component(root ../.. ABSOLUTE)
add_subdirectory(${root} lockstep)
include(${root}/cmake/Platform.cmake)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set_target_properties(lockstep_verifier PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

if(TARGET lockstep_enet)
  add_subdirectory(${root}/tests/net/udp udp)
endif()

# One word a line, for the script.
list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR APPEND "\n" OUTPUT_VARIABLE words)
file(WRITE ${PROJECT_BINARY_DIR}/emulator.txt "" ${words})

# Little of a replay's time goes to zstd, and optimising it would take longer than the library does.
if(TARGET lockstep_zstd_built AND NOT MSVC)
  target_compile_options(lockstep_zstd_built PRIVATE -O0)
  target_compile_definitions(lockstep_zstd_built PRIVATE ZSTD_NO_INLINE XXH_NO_INLINE_HINTS DYNAMIC_BMI2=0
                             ZSTD_NO_INTRINSICS)
  if(simd128 IN_LIST LOCKSTEP_BACKENDS)
    # This build also gives the viewer's engine, which unpacks a trace at every step.
    FetchContent_GetProperties(lockstep_zstd)
    file(GLOB unpacking ${lockstep_zstd_SOURCE_DIR}/lib/decompress/*.c)
    set_source_files_properties(${unpacking} TARGET_DIRECTORY lockstep_zstd_built PROPERTIES COMPILE_OPTIONS -O2)
  endif()
endif()

if(CONTROL_FLAGS)
  separate_arguments(flags UNIX_COMMAND "${CONTROL_FLAGS}")
  target_compile_options(lockstep_objects PRIVATE ${flags})
  target_compile_options(lockstep_kernels_scalar PRIVATE ${flags})

  # The library has no switch for its self-check, so the linker swaps it.
  get_target_property(sources lockstep_verifier SOURCES)
  list(TRANSFORM sources PREPEND ${root}/tools/verifier/)
  add_executable(unchecked-verify ${sources} no_self_check.c)
  target_link_libraries(unchecked-verify PRIVATE lockstep lockstep_puppets)
  target_link_options(unchecked-verify PRIVATE LINKER:--wrap=ls_self_check_scalar)
  return()
endif()

# The unit tests of what differs between targets, in one program. Check itself does not build for them all.
add_executable(platform_tests platform_tests.c)
lockstep_set_flags(platform_tests)
target_link_libraries(platform_tests PRIVATE lockstep lockstep_internal)
target_include_directories(platform_tests PRIVATE check)
if(LOCKSTEP_PROCESSOR STREQUAL "wasm32")
  target_sources(platform_tests PRIVATE ${root}/tools/verifier/wasi_folder.c)
endif()

include(${root}/tests/Variants.cmake)
lockstep_lane_probes(platform_tests)
foreach(name float_mode lane math_bits platform)
  lockstep_test_variant(platform_tests ${name}_test ${root}/tests/unit/base/${name}_test.c
                        DEFINITIONS add_tests=run_${name}_tests OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR}/check)
endforeach()
lockstep_test_variant(platform_tests module_bits_test ${root}/tests/determinism/module_bits_test.c
                      DEFINITIONS add_tests=run_module_bits_tests OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR}/check)
lockstep_test_variant(platform_tests cooking_bits_test ${root}/tests/unit/geometry/cooking_bits_test.c
                      DEFINITIONS add_tests=run_cooking_tests OPTIONS -I${CMAKE_CURRENT_SOURCE_DIR}/check)
