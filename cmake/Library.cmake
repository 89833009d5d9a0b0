# The library is one set of objects, plus the kernel sources compiled once for each back end.

# What the library's own sources, and tests of its insides, compile with.
add_library(lockstep_internal INTERFACE)
target_include_directories(lockstep_internal INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lockstep_internal INTERFACE lockstep_xxhash lockstep_zstd ${LOCKSTEP_PLATFORM_LIBRARIES})

function(lockstep_add_objects target)
  add_library(${target} OBJECT)
  lockstep_set_flags(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  # On Windows, a program that linked marked objects would export them.
  if(LOCKSTEP_BUILD_SHARED OR NOT WIN32)
    target_compile_definitions(${target} PRIVATE LS_BUILDING_LIBRARY)
  endif()
  # gcc packs three-float vectors and lanes' addresses into registers and unpacks them again, at a loss.
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
  target_link_libraries(${target} PRIVATE lockstep_internal)
endfunction()

lockstep_add_objects(lockstep_objects)
set(LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_objects>)
foreach(backend IN LISTS LOCKSTEP_BACKENDS)
  string(TOUPPER ${backend} upper)
  lockstep_add_objects(lockstep_kernels_${backend})
  target_compile_definitions(lockstep_kernels_${backend} PRIVATE LS_LANES_${upper})
  target_compile_options(lockstep_kernels_${backend} PRIVATE ${LOCKSTEP_FLAGS_${backend}})
  target_compile_definitions(lockstep_internal INTERFACE LS_HAS_${upper})
  list(APPEND LOCKSTEP_OBJECTS $<TARGET_OBJECTS:lockstep_kernels_${backend}>)
endforeach()

function(lockstep_sources)
  target_sources(lockstep_objects PRIVATE ${ARGN})
endfunction()

function(lockstep_kernel_sources)
  foreach(backend IN LISTS LOCKSTEP_BACKENDS)
    target_sources(lockstep_kernels_${backend} PRIVATE ${ARGN})
  endforeach()
endfunction()

function(lockstep_add_library target kind)
  add_library(${target} ${kind} ${LOCKSTEP_OBJECTS})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:lockstep_zstd> $<INSTALL_INTERFACE:lockstep::zstd>
                        ${LOCKSTEP_PLATFORM_LIBRARIES})
endfunction()

# A parent project builds the target only if it uses or installs it.
function(lockstep_build_on_demand target)
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT LOCKSTEP_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

lockstep_add_library(lockstep STATIC)
add_library(lockstep::lockstep ALIAS lockstep)

if(LOCKSTEP_BUILD_SHARED)
  lockstep_add_library(lockstep_shared SHARED)
  add_library(lockstep::shared ALIAS lockstep_shared)
  # A program built for one release runs with every later one, so the SOVERSION never rises.
  set_target_properties(lockstep_shared PROPERTIES OUTPUT_NAME lockstep ARCHIVE_OUTPUT_NAME lockstep_import
                        VERSION ${PROJECT_VERSION} SOVERSION 0)
  lockstep_build_on_demand(lockstep_shared)
endif()
