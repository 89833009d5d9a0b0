find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(lockstep_test_support STATIC ${support_sources})
lockstep_set_flags(lockstep_test_support)
target_include_directories(lockstep_test_support PUBLIC .)
target_link_libraries(lockstep_test_support PUBLIC lockstep lockstep_internal PkgConfig::CHECK m
                      $<TARGET_NAME_IF_EXISTS:lockstep_scenes>)

# Each *_test.c is one program and one CTest test, named by its path: unit/base/sort_test.c is unit.base.sort.
file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c)
if(NOT LOCKSTEP_INSTALL OR NOT LOCKSTEP_BUILD_VERIFIER)
  list(REMOVE_ITEM test_sources cli/package_test.c)
endif()
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "_test\\.c$" "" name ${source})
  string(REPLACE "/" "." name ${name})
  add_executable(${name} ${source})
  lockstep_set_flags(${name})
  # Check's macros pass floats through varargs and rely on a GNU comma rule.
  target_compile_options(${name} PRIVATE -Wno-double-promotion -Wno-pedantic)
  target_link_libraries(${name} PRIVATE lockstep_test_support)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
foreach(name IN ITEMS determinism.golden unit.replay.inspect.extract)
  target_compile_definitions(${name} PRIVATE GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/determinism/golden")
endforeach()
include(unit/base/Variants.cmake)

add_subdirectory(cli)
if(LOCKSTEP_BUILD_FUZZERS)
  add_subdirectory(fuzz)
endif()
